"""The flags of `entaug coref`. Each step imports its job only when it runs."""

import argparse
import json
from typing import Any

from entaug.conf.settings import Settings
from entaug.jobs.cli.evaluation import add_command, add_files
from entaug.lib.errors import EntaugError

_JSON: dict[str, Any] = {"action": "store_true", "help": "print JSON instead of a table"}
_FOR_FILES = ("source", "hypothesis", "nbest", "model", "model_prefix", "beam", "documents", "chains")


def add_commands(commands: Any) -> None:
    parser = add_command(
        commands, "coref", "keep entities consistent across a document, from Spanish to English"
    )
    steps = parser.add_subparsers(required=True, metavar="STEP")
    _add_repair(add_command(steps, "repair", "correct the pronouns and nouns of translated documents"))

    evaluate = add_command(steps, "evaluate", "score translated documents: APT, ANT, BLEU and similarity")
    add_files(evaluate, "--hypothesis", "each system's output; the first is the baseline")
    evaluate.add_argument(
        "--reference", metavar="F", help="the reference; without it, only similarity is scored"
    )
    _add_source(evaluate, required=True)
    _add_analysis(evaluate)
    evaluate.add_argument("--seed", metavar="N", help="the seed of the test (default: 1)")
    evaluate.add_argument("--json", **_JSON)
    evaluate.set_defaults(run=_evaluate)

    resolve = add_command(steps, "resolve", "find the chains of documents")
    _add_source(resolve, required=True)
    resolve.add_argument("--source-lang", choices=("es", "en"), help="their language (default: es)")
    resolve.add_argument("--output", metavar="F", required=True, help="the chains, as JSON lines")
    resolve.set_defaults(run=_resolve)

    score = add_command(steps, "score", "score chains against gold ones: MUC, B³ and CEAF")
    score.add_argument(
        "--key", metavar="F", required=True, help="gold chains: CoNLL-2012, CorefUD or JSON lines"
    )
    score.add_argument(
        "--response", metavar="F", required=True, help="a resolver's chains, on the same tokens"
    )
    score.add_argument("--json", **_JSON)
    score.set_defaults(run=_score)


def _add_source(parser: argparse.ArgumentParser, required: bool) -> None:
    add = parser.add_argument
    add("--source", metavar="F", required=required, help="the documents: a sentence a line, or SGM")
    add("--documents", metavar="F", help="a document id for each line; else a blank line ends a document")
    add("--resolver", choices=("builtin", "stanza"), help="what finds the chains (default: builtin)")


def _add_analysis(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--chains",
        metavar="F",
        help="the source's chains, if you have them: CoNLL-2012, CorefUD or JSON lines",
    )
    add(
        "--aligner",
        metavar="NAME",
        help="bert, a Hugging Face encoder, or hmm for no download (default: bert)",
    )


def _add_repair(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_source(parser, required=False)
    add("--hypothesis", metavar="F", help="the translation, line for line")
    add("--nbest", metavar="F", help="or n-best lists, from Moses, Marian or fairseq")
    add("--model", metavar="NAME|PATH", help="or a Hugging Face translation model, to make the lists")
    add(
        "--model-prefix",
        metavar="TEXT",
        help="put before each sentence, such as 'translate Spanish to English: '",
    )
    add("--beam", metavar="N", type=int, help="the length of those lists (default: 4)")
    add("--input", metavar="F", help="or, on Spark: Parquet or JSON lines with a document in each row")
    add("--master", metavar="URL", help="the Spark master, for --input (default: local[*])")
    add(
        "--output",
        metavar="DIR",
        required=True,
        help="the folder for the translation, the edits and the report",
    )
    _add_analysis(parser)
    add(
        "--method",
        choices=("edit", "rerank", "both"),
        help="post-edit, re-rank, or both in turn (default: edit)",
    )
    add(
        "--weights",
        metavar="C,E,T",
        help="the exponents of the cluster score, which sum to 1 (default: equal)",
    )
    add(
        "--model-weight",
        metavar="X",
        type=float,
        help="of the model's score in re-ranking; 0 ignores it (default: 0.3)",
    )
    parser.set_defaults(run=_repair)


def _repair(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.runtime.progress import show_progress
    from entaug.lib.coref.repair.document import Method

    chosen = {
        "name": given.pop("method", None),
        "weights": given.pop("weights", None),
        "model_weight": given.pop("model_weight", None),
    }
    method = Method.checked(**{name: value for name, value in chosen.items() if value is not None})
    show_progress()
    if "input" in given:
        if stray := [name for name in _FOR_FILES if name in given]:
            raise EntaugError(
                f"--input has whole documents in its rows. Leave out --{stray[0].replace('_', '-')}."
            )
        from entaug.jobs.coref_corpus import run

        return run(method, **given)
    if "source" not in given or sum(name in given for name in ("hypothesis", "nbest", "model")) != 1:
        raise EntaugError("Give --source with one of --hypothesis, --nbest and --model; or give --input.")
    for name, needed in (("master", "input"), ("beam", "model"), ("model_prefix", "model")):
        if name in given and needed not in given:
            raise EntaugError(f"--{name.replace('_', '-')} goes with --{needed}. Leave it out.")
    if given.get("beam", 2) < 2:
        raise EntaugError(f"--beam must be 2 or more, not {given['beam']}.")
    if method.name != "edit" and "hypothesis" in given:
        raise EntaugError(
            f"--method {method.name} needs n-best lists. Give --nbest or --model, not --hypothesis."
        )
    from entaug.jobs.documents.files import repair_files

    return repair_files(method, **given)


def _evaluate(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.documents.files import evaluate_files
    from entaug.lib.coref.scoring.evaluation import as_text

    as_json, seed = given.pop("json", False), Settings.read({"seed": given.pop("seed", "")}).seed
    result = evaluate_files(**given, seed=seed)
    return json.dumps(result) if as_json else as_text(result)


def _resolve(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.documents.chains import resolve_file

    return resolve_file(**given)


def _score(_: str, given: dict[str, Any]) -> str:
    from entaug.jobs.documents.chains import score_files, scores_as_text

    result = score_files(given["key"], given["response"])
    return json.dumps(result) if given.get("json") else scores_as_text(result)
