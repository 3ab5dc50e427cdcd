"""What can be told to be wrong with a translation from its source alone."""

import math
import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from anyascii import anyascii
from rapidfuzz.fuzz import ratio

from entaug.lib.text.marks import LOST_LETTER
from entaug.lib.text.placeholders import blanked, broken
from entaug.lib.text.sentences import sentences
from entaug.lib.text.view import Span

MISSED, PLACEHOLDER, DROPPED, RUNAWAY = "missed name", "broken placeholder", "dropped text", "runaway"
UNTRANSLATED, LETTER = "left untranslated", "unknown letter"
_TOKEN = re.compile(r"\w+|[^\w\s]")
_WORD = re.compile(r"\w+")
_COPIED_WORDS = 5
_LETTER = re.compile(r"[^\W_]")
_SLACK = 12  # In letters. "You are welcome" is "Bitte".


def size(text: str) -> int:
    """Its letters and digits, spelt in Latin ones, so that scripts compare."""
    return sum(map(str.isalnum, anyascii("".join(_LETTER.findall(blanked(text))))))


def share_kept(source: str, output: str) -> float:
    """About 1 for a whole translation."""
    return (size(output) + _SLACK) / (size(source) + _SLACK)


def is_cut_short(source: str, output: str) -> bool:
    """So short that no pair of languages explains it."""
    return share_kept(source, output) < 0.45 or (size(source) > 0 and not size(output))


def runs_away(source: str, output: str) -> bool:
    return share_kept(source, output) > 2.5 or _repeats(output) > max(3, _repeats(source))


def _repeats(text: str) -> int:
    """The most times that up to six tokens stand in a row."""
    tokens, most = _TOKEN.findall(text.lower()), 1
    for length in range(1, 7):
        runs = groupby(one == other for one, other in zip(tokens, tokens[length:], strict=False))
        most = max([most, *(1 + len(list(run)) // length for is_same, run in runs if is_same)])
    return most


def copied(source: str, output: str) -> Span | None:
    """Where the output has a run of the source's words, with too many in lower case to be a name."""
    words = [list(_WORD.finditer(text)) for text in (source, output)]
    own, theirs = ([one[0] for one in side] for side in words)
    run = SequenceMatcher(None, own, theirs, autojunk=False).find_longest_match()
    same = words[1][run.b : run.b + run.size]
    return (
        (same[0].start(), same[-1].end()) if sum(one[0].islower() for one in same) >= _COPIED_WORDS else None
    )


def lost_sentences(source: str, output: str, langs: tuple[str, str], usual_share: float = 1) -> list[Span]:
    """Those of the source that the output lacks. `usual_share` is of the source's size, in this pair of languages.

    A translator may join sentences, so fewer of them count only where their text is missing too.
    """
    own, theirs = (
        [one for one in sentences(text, lang) if size(text[slice(*one)])]
        for text, lang in zip((source, output), langs, strict=True)
    )
    if len(own) <= len(theirs):
        return own if is_cut_short(source, output) else []
    kept = _likeliest_kept(
        [source[slice(*one)] for one in own], [output[slice(*one)] for one in theirs], usual_share
    )
    lost = [span for at, span in enumerate(own) if at not in kept]
    shortest = sorted(size(source[slice(*one)]) for one in own)[: len(lost)]
    expected = max(sum(shortest), sum(size(source[slice(*one)]) for one in lost) / 2)
    if expected < _SLACK and output.count(",") >= source.count(",") + len(lost):
        return []  # Too short to tell by size, and perhaps joined: "Yes. We do." as "Ja, das tun wir."
    return lost if size(source) - size(output) / usual_share > expected / 2 else []


def _likeliest_kept(sources: list[str], outputs: list[str], usual_share: float) -> tuple[int, ...]:
    """One source for each output, in order, alike in size and in spelling."""
    best: list[tuple[float, tuple[int, ...]]] = [(0, ())] * (
        len(sources) + 1
    )  # Among the first so many sources.
    sizes = list(map(size, sources))
    for output in outputs:
        length, grown = size(output) / usual_share, [(-math.inf, tuple[int, ...]())]
        for at, (source, own) in enumerate(zip(sources, sizes, strict=True)):
            likeness = min(own, length) / max(own, length) + ratio(source, output) / 50
            grown.append(max(grown[-1], (best[at][0] + likeness, (*best[at][1], at)), key=lambda one: one[0]))
        best = grown
    return best[-1][1]


def unbroken(text: str, names: Iterable[Sequence[Any] | None]) -> str:
    """With no sentence's end inside a name, as Mamma Mia! Here We Go Again has one. A name starts with its span."""
    for start, end, *_ in filter(None, names):
        if blanked(name := text[start:end]) == name:
            text = text[:start] + re.sub("[.!?]", " ", name) + text[end:]
    return text


def faults(source: str, output: str, langs: tuple[str, str], usual_share: float = 1) -> list[tuple[str, str]]:
    """Each with its kind, and the text that it is about."""
    found = [(PLACEHOLDER, one) for one in broken(source, output)]
    found += [(LETTER, word) for word in output.split() if LOST_LETTER in word and LOST_LETTER not in source]
    if span := copied(blanked(source), blanked(output)):
        found.append((UNTRANSLATED, output[slice(*span)]))
    if lost := lost_sentences(source, output, langs, usual_share):
        found.append((DROPPED, " ".join(source[start:end] for start, end in lost)))
    return [*found, (RUNAWAY, "")] if runs_away(source, output) else found
