"""The JSON lines of XC-Translate and of SemEval-2025's task 2: questions about entities, and their translations."""

import codecs
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding, read_head, read_lines
from entaug.lib.storage.location import Location


class MarkedQuestion(NamedTuple):
    id: str
    translations: list[str]
    mentions: list[str]  # The entity's name in each translation.
    types: list[str]
    source: str = ""


def holds_questions(file: Location) -> bool:
    head = read_head(file) if file.info().is_file else b""  # As bytes: it may be a zip, or XML in UTF-16.
    first = head.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")[0]
    return first.startswith(b"{") and b'"targets"' in first


def read_questions(file: Location) -> list[MarkedQuestion]:
    questions = []
    for where, row in _rows(file):
        try:
            translations, mentions = (
                [str(one[key]) for one in row["targets"]] for key in ("translation", "mention")
            )
            questions.append(
                MarkedQuestion(
                    str(row["id"]),
                    translations,
                    mentions,
                    list(row.get("entity_types") or ()),
                    row.get("source", ""),
                )
            )
        except (KeyError, TypeError):
            raise EntaugError(
                f"{where}: a reference needs `id`, and `targets` with `translation` and `mention`."
            ) from None
    return questions


def read_predictions(file: Location, questions: list[MarkedQuestion]) -> dict[str, str]:
    """By id; of an id that is repeated, the last. Plain text must have a line for each question."""
    lines = list(read_lines(file, Encoding(setting="")))
    if not next(filter(str.strip, lines), "").lstrip().startswith("{"):
        if len(lines) != len(questions):
            raise EntaugError(
                f"{file} has {len(lines)} lines for {len(questions)} references. Give one for each."
            )
        return {question.id: line for question, line in zip(questions, lines, strict=True)}
    predictions: dict[str, str] = {}
    for where, row in _rows(file):
        if not row.keys() >= {"id", "prediction"}:
            raise EntaugError(f"{where}: an output needs `id` and `prediction`.")
        predictions[str(row["id"])] = str(row["prediction"] or "")
    return predictions


def _rows(file: Location) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, line in enumerate(read_lines(file, Encoding(setting="")), 1):
        if line.strip():
            try:
                row = dict(json.loads(line).items())
            except (ValueError, AttributeError):
                raise EntaugError(f"{file}, line {number}: not a JSON object. Write one a line.") from None
            yield f"{file}, line {number}", row
