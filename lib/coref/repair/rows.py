"""Repairing a document that is one row of a table. A faulty row is passed on as it is, with its problem."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from entaug.lib.coref.analysis.analyser import Analyser
from entaug.lib.coref.files.nbest import Hypothesis
from entaug.lib.coref.repair.document import Draft, Method, repair
from entaug.lib.errors import EntaugError
from entaug.lib.formats.readers import MAX_CHARACTERS

Cell = str | Sequence[Any] | None  # A text with a sentence a line, sentences, or for each an n-best list.


class RepairedRow(NamedTuple):
    repaired: str | list[str] | None
    edits: list[dict[str, Any]]
    problem: str | None


def repair_row(source: Cell, target: Cell, analyser: Analyser, method: Method) -> RepairedRow:
    """`repaired` is one text if `target` is."""
    lists = [_hypotheses(sentence) for sentence in _sentences(target)]
    translation, edits, problem = [own[0].text if own else "" for own in lists], [], None
    try:
        draft = _draft([sentence or "" for sentence in _sentences(source)], lists)
        result = next(repair([draft], analyser, method))
        edits = result.edits
        for line, sentence in zip(draft.lines, result.translation, strict=True):
            translation[line] = sentence
    except EntaugError as error:
        problem = str(error)
    repaired = None if target is None else "\n".join(translation) if isinstance(target, str) else translation
    return RepairedRow(repaired, edits, problem)


def _sentences(cell: Cell) -> Sequence[Any]:
    return cell.split("\n") if isinstance(cell, str) else cell or []


def _hypotheses(sentence: Any) -> list[Hypothesis]:
    if sentence is None or isinstance(sentence, str):
        return [Hypothesis(sentence or "")]
    found = [
        Hypothesis(one["text"] or "", math.nan if one["score"] is None else one["score"])
        for one in sentence
        if one
    ]
    return sorted(found, key=lambda one: -one.score)


def _draft(source: list[str], lists: list[list[Hypothesis]]) -> Draft:
    lines = [line for line, text in enumerate(source) if text.strip()]
    if not lines:
        raise EntaugError("The document is empty.")
    translated = max((line for line, own in enumerate(lists, 1) if own and own[0].text.strip()), default=0)
    if len(lists) <= lines[-1] or translated > len(source) or not all(lists[line] for line in lines):
        size = min(translated, sum(map(bool, lists)))
        raise EntaugError(f"The source has {lines[-1] + 1} sentences, and the translation has {size}.")
    for line, (text, own) in enumerate(zip(source, lists, strict=False), 1):
        if not text.strip() and own and own[0].text.strip():
            raise EntaugError(f"Sentence {line} is blank in the source, and not in the translation.")
    if not all(math.isfinite(one.score) for own in lists for one in own):
        raise EntaugError("A hypothesis has no score.")
    if max(map(len, [*source, *(one.text for own in lists for one in own)])) > MAX_CHARACTERS:
        raise EntaugError(
            f"A sentence is past the limit of {MAX_CHARACTERS:,} characters. Give one sentence a line."
        )
    return Draft("", [source[line] for line in lines], [lists[line] for line in lines], lines)
