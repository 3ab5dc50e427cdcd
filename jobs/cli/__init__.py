"""The `entaug` command."""

import argparse
import difflib
import sys
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NoReturn

from entaug.conf.settings import Settings, SettingsError, TrainingSettings, flag
from entaug.jobs.cli import coref as coref_cli
from entaug.jobs.cli import evaluation as evaluate_cli
from entaug.jobs.runtime.failures import plain_errors
from entaug.jobs.runtime.progress import show_progress
from entaug.lib.errors import EntaugError, need_spark

_JOB = [setting.name for setting in fields(Settings)]
_CORPUS = "source target input table source_column target_column order_by source_lang target_lang encoding"
_DICTIONARY = "dictionary dictionary_encoding mine min_count tagger aligner"
_TRAINING = "output seed master subwords preset steps fairseq fairseq_args"
# The commands that take settings, each with its own.
_COMMANDS = {
    "augment": ("write a corpus in which hard and narrowly seen names have more contexts", _JOB),
    "prepare": ("only find the names and their mentions, for `score`", _JOB),
    "score": ("only score the names with --model, for `augment`; the one part that needs a GPU", _JOB),
    "train": ("train a fairseq model on a corpus", f"{_CORPUS} {_TRAINING} method {_DICTIONARY}".split()),
    "translate": ("translate with a model from `train`", ["model", "source", "output", "beam", "fairseq"]),
    "experiment": (
        "train with and without augmentation, and compare the results",
        [
            s.name
            for s in fields(TrainingSettings)
            if s.name not in ("method", "shards", "max_shrink", "keep")
        ],
    ),
}
_OWN_HELP = {
    ("train", "output"): ("DIR", "the model's folder; a rerun goes on where it stopped"),
    ("train", "subwords"): ("F", "a SentencePiece model to use; else one is learned"),
    ("train", "dictionary"): ("F", "the names for a rival --method; else mined"),
    ("translate", "model"): ("DIR", "the --output of `entaug train`"),
    ("translate", "source"): ("F", "a sentence a line, or SGM"),
    ("translate", "output"): ("F", "the file for the translations"),
    ("experiment", "output"): ("DIR", "the experiment's folder; a rerun goes on where it stopped"),
    ("experiment", "model"): ("NAME|PATH", "the model that scores difficulty, if not the baseline"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise EntaugError(f"{message}. See `{self.prog} --help`.")


def _add_settings(parser: argparse.ArgumentParser, command: str) -> None:
    parser.add_argument(
        "--config", metavar="F", help="a YAML file of these settings, or a preset: paper, small"
    )
    for setting in fields(TrainingSettings):
        if setting.name not in _COMMANDS[command][1]:
            continue
        usual = setting.metadata["metavar"], setting.metadata["help"]
        default, (metavar, text) = setting.default, _OWN_HELP.get((command, setting.name), usual)
        options: dict[str, Any] = {"metavar": metavar}
        if isinstance(default, bool):
            options = {"nargs": "?", "const": "true", "metavar": "true|false"}
        elif isinstance(default, tuple):
            options |= {"action": "extend", "nargs": "+"}
            default = " ".join(default)
        shown = f" (default: {default:.4g})" if isinstance(default, float) else f" (default: {default})"
        parser.add_argument(flag(setting.name), help=text + (shown if default else ""), **options)
        if "_" in setting.name:  # A Databricks job passes its parameters under their own names.
            parser.add_argument(f"--{setting.name}", help=argparse.SUPPRESS, **options)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="entaug", description="Repairs the names in machine translation's training data.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (text, settings) in _COMMANDS.items():
        command = commands.add_parser(
            name, help=text, description=text, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        _add_settings(command, name)
        command.set_defaults(run=_run_on_spark if settings is _JOB else _run_fairseq)
    evaluate_cli.add_commands(commands)
    coref_cli.add_commands(commands)
    return parser


def _run_on_spark(command: str, given: dict[str, Any]) -> str:
    settings = Settings.read(given)
    need_spark()

    from entaug.jobs import augment, score
    from entaug.jobs.runtime.inputs import check_inputs
    from entaug.jobs.runtime.job import Job
    from entaug.jobs.runtime.session import session
    from entaug.jobs.stages.publishing import summary

    show_progress()
    inputs = check_inputs(settings, command)
    with session(settings.master) as spark, (job := Job(spark, inputs)).at_work():
        if command != "augment":
            return score.prepare(job) if command == "prepare" else score.score(job)
        outcome = augment.run(job)
        return summary(outcome.manifest, job.output, outcome.is_new)


def _run_fairseq(command: str, given: dict[str, Any]) -> str:
    settings = TrainingSettings.read(given)
    if command != "translate":
        need_spark()
    show_progress()
    if command == "experiment":
        from entaug.jobs.training import experiment

        return experiment.run(settings)
    from entaug.jobs.training import train

    return train.train(settings) if command == "train" else train.translate(settings)


def main(arguments: Sequence[str] | None = None) -> None:
    """Returns on success: a Databricks wheel task fails on any exit, even with 0."""
    try:
        with plain_errors():
            parsed, unknown = _parser().parse_known_args(arguments)
            given = vars(parsed)
            command, run = given.pop("command"), given.pop("run")
            if unknown:
                _refuse(command, unknown[0])
            print(run(command, given))
    except EntaugError as error:
        print(f"entaug: {error}", file=sys.stderr)
        raise SystemExit(1) from None
    except KeyboardInterrupt:
        print(
            "entaug: interrupted. What was finished is untouched, and a rerun reuses it.",
            file=sys.stderr,
        )
        raise SystemExit(130) from None


def _refuse(command: str, argument: str) -> NoReturn:
    if not argument.startswith("-"):
        raise SettingsError(
            f"Unexpected argument: {argument}. Put a glob in quotes, so that the shell leaves it."
        )
    if command in _COMMANDS:
        name = argument.lstrip("-").partition("=")[0].replace("-", "_")
        if near := difflib.get_close_matches(name, _COMMANDS[command][1], n=1):
            raise SettingsError(f"Unknown setting: {name}. Did you mean {near[0]}?")
    raise SettingsError(f"Unknown setting: {argument}. See `entaug {command} --help`.")
