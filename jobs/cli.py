"""The `entaug` command."""

import argparse
import importlib.util
import sys
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NoReturn

from entaug.conf.settings import Settings, SettingsError, flag
from entaug.jobs import evaluate_cli
from entaug.jobs.failures import plain_errors
from entaug.lib.errors import EntaugError

_SPARK_COMMANDS = {
    "augment": "write a corpus in which hard and narrowly seen names have more contexts",
    "prepare": "only find the names and their mentions, for `score`",
    "score": "only score the names with --model, for `augment`; the one part that needs a GPU",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise EntaugError(f"{message}. See `{self.prog} --help`.")


def _add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="F", help="a YAML file of these settings, or the preset `paper`")
    for setting in fields(Settings):
        default = setting.default
        shown = f" (default: {default:.4g})" if isinstance(default, float) else f" (default: {default})"
        options: dict[str, Any] = {"metavar": setting.metadata["metavar"]}
        if isinstance(default, bool):
            options = {"nargs": "?", "const": "true", "metavar": "true|false"}
        elif isinstance(default, tuple):
            options |= {"action": "extend", "nargs": "+"}
        name, text = flag(setting.name), setting.metadata["help"] + (shown if default else "")
        parser.add_argument(name, help=text, **options)
        if "_" in setting.name:  # A Databricks job passes its parameters under their own names.
            parser.add_argument(f"--{setting.name}", help=argparse.SUPPRESS, **options)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="entaug", description="Repairs the names in machine translation's training data.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, text in _SPARK_COMMANDS.items():
        command = commands.add_parser(
            name, help=text, description=text, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        _add_settings(command)
        command.set_defaults(run=_run_on_spark)
    evaluate_cli.add_commands(commands)
    return parser


def _run_on_spark(command: str, given: dict[str, Any]) -> str:
    settings = Settings.read(given)
    if not importlib.util.find_spec("pyspark"):
        raise EntaugError("pyspark is missing. Install entaug with its extra: entaug[spark].")

    from entaug.jobs import augment, score
    from entaug.jobs.inputs import check_inputs
    from entaug.jobs.job import Job
    from entaug.jobs.progress import show_progress
    from entaug.jobs.publishing import summary
    from entaug.jobs.session import session

    show_progress()
    inputs = check_inputs(settings, command)
    with session(settings.master) as spark, (job := Job(spark, inputs)).at_work():
        if command != "augment":
            return score.prepare(job) if command == "prepare" else score.score(job)
        outcome = augment.run(job)
        return summary(outcome.manifest, job.output, outcome.is_new)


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
            "entaug: interrupted. The last version is untouched, and a rerun reuses the finished stages.",
            file=sys.stderr,
        )
        raise SystemExit(130) from None


def _refuse(command: str, argument: str) -> NoReturn:
    if not argument.startswith("-"):
        raise SettingsError(
            f"Unexpected argument: {argument}. Put a glob in quotes, so that the shell leaves it."
        )
    if command in _SPARK_COMMANDS:
        Settings.read({argument.lstrip("-").partition("=")[0]: "?"})  # Names the nearest setting.
    raise SettingsError(f"Unknown setting: {argument}. See `entaug {command} --help`.")
