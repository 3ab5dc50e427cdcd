"""The flags of `entaug evaluate`, `holdout` and `judge`. Each command imports its job only when it runs."""

import argparse
import json
import sys
from dataclasses import fields
from typing import Any

from entaug.conf.settings import Settings, flag
from entaug.lib.errors import EntaugError, need_spark

# Those of `entaug augment` that say what the corpus and the dictionary are.
_HOLDOUT_SETTINGS = """source target input table source_column target_column order_by source_lang target_lang
encoding dictionary dictionary_encoding mine min_count tagger aligner seed master"""


def add_commands(commands: Any) -> None:
    _add_evaluate(
        add_command(commands, "evaluate", "score translations, and find the names that they get wrong")
    )
    _add_holdout(
        add_command(commands, "holdout", "split a corpus into five test sentences a name, and the rest")
    )
    _add_judge(add_command(commands, "judge", "have people compare two systems"))


def add_command(commands: Any, name: str, text: str) -> argparse.ArgumentParser:
    return commands.add_parser(
        name, help=text, description=text, argument_default=argparse.SUPPRESS, allow_abbrev=False
    )


def add_files(parser: argparse.ArgumentParser, name: str, text: str) -> None:
    parser.add_argument(name, metavar="F", nargs="+", action="extend", required=True, help=text)


def _add_evaluate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_files(parser, "--hypothesis", "each system's output, as text or SGM; the first is the baseline")
    add("--reference", metavar="F", help="the reference, as text or as SGM with or without <term> tags")
    add("--source", metavar="F", help="the source, so that only a name that it has counts")
    add("--target-lang", metavar="CODE", required=True, help="the language of the outputs, such as en")
    add("--source-lang", metavar="CODE", help="the language of the source; else only its script is used")
    add("--dictionary", metavar="F", help="the names to look for; entities.tsv also gives training counts")
    add("--dictionary-encoding", metavar="NAME", help="the dictionary's encoding (default: utf-8)")
    add("--holdout", metavar="DIR", help="the output of `entaug holdout`, as the test set")
    add("--tagger", metavar="NAME", help="find the reference's names with this Hugging Face NER model")
    add("--lemmas", action="store_true", help="retry a missed entity on lemmas")
    add("--comet", metavar="MODEL", help="add COMET, such as Unbabel/wmt22-comet-da")
    add("--bleurt", metavar="MODEL", help="add BLEURT, such as lucadiliello/BLEURT-20")
    add("--seed", metavar="N", help="the seed of the bootstrap (default: 1)")
    add("--json", action="store_true", help="print JSON instead of a table")
    add("--report", metavar="F.html", help="also write a page with the missed names and their sentences")
    parser.set_defaults(run=_evaluate)


def _evaluate(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.evaluation.evaluate import evaluate
    from entaug.lib.evaluation.results import as_text
    from entaug.lib.storage.location import Location

    as_json, report = given.pop("json", False), given.pop("report", "")
    if report and not report.lower().endswith((".html", ".htm")):
        raise EntaugError(f"--report {report} must end in .html.")
    checked = Settings.read({name: given.pop(name, "") for name in ("seed", "dictionary_encoding")})
    evaluation = evaluate(**given, seed=checked.seed, dictionary_encoding=checked.dictionary_encoding)
    result = evaluation.as_json()
    for warning in evaluation.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if report:
        from entaug.lib.report.evaluation import render_evaluation

        Location.of(report).write(render_evaluation(evaluation, result).encode())
    return json.dumps(result) if as_json else as_text(result)


def _add_holdout(parser: argparse.ArgumentParser) -> None:
    for setting in fields(Settings):
        if setting.name in _HOLDOUT_SETTINGS.split():
            switch = isinstance(setting.default, bool)
            options: Any = {"action": "store_true"} if switch else {"metavar": setting.metadata["metavar"]}
            parser.add_argument(flag(setting.name), help=setting.metadata["help"], **options)
    parser.add_argument("--output", metavar="DIR", help="a folder of its own for the training and test files")
    parser.set_defaults(run=_holdout)


def _holdout(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.runtime.inputs import check_inputs
    from entaug.lib.evaluation.heldout import check_folder
    from entaug.lib.storage.location import Location

    need_spark()
    inputs = check_inputs(Settings.read(given), "prepare")
    read = [file for files in inputs.files.values() for file in files]
    check_folder(Location.of(inputs.settings.output), inputs.langs, read)

    from entaug.jobs import holdout
    from entaug.jobs.runtime.job import Job
    from entaug.jobs.runtime.progress import show_progress
    from entaug.jobs.runtime.session import session

    show_progress()
    with session(inputs.settings.master) as spark:
        return holdout.run(Job(spark, inputs))


def _add_judge(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, metavar="STEP")
    export = add_command(steps, "export", "write a blind, shuffled sheet, and its key")
    add_files(export, "--hypothesis", "the outputs of the two systems")
    export.add_argument("--source", metavar="F", help="the source, to show to the judges")
    export.add_argument("--reference", metavar="F", help="the reference, to show to the judges")
    export.add_argument("--output", metavar="F", required=True, help="the sheet: a new .xlsx or .csv file")
    export.add_argument("--sentences", metavar="N", type=int, default=200, help="how many (default: 200)")
    export.add_argument("--seed", metavar="N", help="the seed of the draw (default: 1)")
    export.add_argument(
        "--mentions", action="store_true", help="rate Spanish mentions instead, for any number of systems"
    )
    export.add_argument("--documents", metavar="F", help="with --mentions, a document id for each line")
    export.set_defaults(run=_export)

    count = add_command(steps, "count", "count the answers of filled sheets, with Scott's pi")
    count.add_argument("--key", metavar="F", required=True, help="the key that `export` wrote")
    add_files(count, "--sheet", "each judge's sheet, as .xlsx or CSV")
    count.add_argument("--json", action="store_true", help="print JSON instead of a table")
    count.set_defaults(run=_count)


def _export(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.evaluation.judge import export, export_mentions

    if given["sentences"] < 1:
        raise EntaugError(f"--sentences must be 1 or more, not {given['sentences']}.")
    seed = Settings.read({"seed": given.pop("seed", "")}).seed
    if given.pop("mentions", False):
        return export_mentions(**given, seed=seed)
    if "documents" in given:
        raise EntaugError("--documents goes with --mentions. Leave it out.")
    return export(**given, seed=seed)


def _count(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.evaluation.judge import count

    result, table = count(given["key"], given["sheet"])
    return json.dumps(result) if given.get("json") else table
