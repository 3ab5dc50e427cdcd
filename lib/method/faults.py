"""Pairs that are no translations, and so no hosts: copies, wrong lengths, and sides that slip apart."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from entaug.lib.languages.language import Language

COPY, LENGTH, SLIPPED = "copy_of_its_source", "far_off_in_length", "sides_slipped_apart"
ALONE = "only_a_name"

_NO_LETTER = re.compile(r"[\W_]+")
_CHARACTERS_PER_UNSPACED = 3  # A Chinese character says about as much as three letters.
_RUN = 12
_LEAST_PAIRS, _PAIRS_SAMPLED = 30, 1000
_MOST_RATIO, _SLACK = 2.2, 15  # Short sentences differ by more, so both sides get some characters added.

# The chance that a source name's translation is in the target, in a true pair and in a slipped one.
_FOUND_IF_TRUE, _FOUND_IF_SLIPPED = 0.75, 0.15
_SWITCH = 12.0  # In nats: the evidence that it takes to start a stretch, or to end it.
_LEAST_NAMED, _MOST_FOUND, _MOST_CORRELATION = 10, 0.45, 0.45
_LONG, _UNRELATED = (
    100,
    0.2,
)  # So many lines, whose lengths correlate so little, have slipped whatever their names.
MARGIN = 20  # Lines. A stretch's edges are estimates, so those near it count as slipped too.
MOST_LEFT_OUT = 0.25  # Of a corpus, for any one fault. With more, it is the corpus that needs mending.

Lengths = tuple[NDArray[np.int64], NDArray[np.int64]]
Stretch = tuple[int, int]  # Its first line, from 0, and the line after its last.


def lengths_of(sources: Sequence[str], targets: Sequence[str]) -> Lengths:
    return np.fromiter(map(len, sources), np.int64), np.fromiter(map(len, targets), np.int64)


def is_copy(source: str, target: str) -> bool:
    """Whether the source is left untranslated, perhaps with its translation beside it."""
    source, target = (side.replace(" ", "").lower() for side in (source, target))
    # Most translations have no such long run of characters in common.
    if min(len(source), len(target)) >= 4 * _RUN and not any(
        own[at : at + _RUN] in other
        for own, other in ((source, target), (target, source))
        for at in (_RUN, 2 * _RUN)
    ):
        return False
    shorter, longer = sorted((_NO_LETTER.sub("", side).casefold() for side in (source, target)), key=len)
    return shorter == longer or (len(shorter) >= 25 and shorter in longer)


def usual_ratio(lengths: Lengths, source: Language, target: Language) -> float:
    """Target characters for each of the source's: the median of some pairs, if there are enough."""
    step = len(lengths[0]) // _PAIRS_SAMPLED + 1
    # Each pair of lengths counts once, or the copies of one line would decide.
    sample = {
        pair
        for pair in zip(lengths[0][::step].tolist(), lengths[1][::step].tolist(), strict=True)
        if all(pair)
    }
    if len(sample) >= _LEAST_PAIRS:
        return float(np.median([target / source for source, target in sample]))
    return float(_CHARACTERS_PER_UNSPACED ** (target.spaced - source.spaced))


def is_far_off(lengths: Lengths, ratio: float) -> NDArray[np.bool_]:
    source, target = _log_lengths(lengths, ratio)
    return np.abs(target - source) > math.log(_MOST_RATIO)


def _log_lengths(lengths: Lengths, ratio: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Both in the units of the wordier side."""
    return np.log(lengths[0] * max(ratio, 1) + _SLACK), np.log(lengths[1] / min(ratio, 1) + _SLACK)


def slipped_stretches(
    lengths: Lengths, ratio: float, lines: NDArray[np.int32], found: NDArray[np.bool_]
) -> list[Stretch]:
    """`lines` has the line of each source name, and `found` whether its translation is in the target.

    Each line gives evidence by its names and its lengths. A short stretch counts only if both agree: names alone
    also go missing where a document spells them in its own way.
    """
    size = len(lengths[0])
    names, hits = np.bincount(lines, minlength=size), np.bincount(lines, found, size)
    # If no name is ever found, the dictionary is at fault.
    named, share = (names > 0) & found.any(), hits / np.maximum(names, 1)
    evidence = _length_evidence(lengths, ratio) + named * (
        share * math.log(_FOUND_IF_SLIPPED / _FOUND_IF_TRUE)
        + (1 - share) * math.log((1 - _FOUND_IF_SLIPPED) / (1 - _FOUND_IF_TRUE))
    )

    def has_slipped(start: int, end: int) -> bool:
        correlation, shares = (
            _correlation(lengths[0][start:end], lengths[1][start:end]),
            share[start:end][named[start:end]],
        )
        by_names = (
            len(shares) >= _LEAST_NAMED and shares.mean() <= _MOST_FOUND and correlation <= _MOST_CORRELATION
        )
        return bool(by_names or (end - start >= _LONG and correlation <= _UNRELATED))

    return [stretch for stretch in _likeliest_stretches(evidence) if has_slipped(*stretch)]


def _length_evidence(lengths: Lengths, ratio: float) -> NDArray[np.float64]:
    """For each line, the log odds that its lengths are those of two neighbours rather than of one pair."""
    source, target = _log_lengths(lengths, ratio)
    apart = np.abs(target - source)
    true = 0.14  # The mean of `apart` in real translations.
    slipped = max(true, float(np.abs(target - np.roll(source, 7)).mean()))
    return np.clip(apart / true - apart / slipped + math.log(true / slipped), None, 2)


def _likeliest_stretches(evidence: NDArray[np.float64]) -> Iterator[Stretch]:
    """The search is slow, so it is run only where the evidence has piled up high enough to start a stretch."""
    sums = np.concatenate([[0], evidence.cumsum()])
    piled = sums - np.minimum.accumulate(sums)
    bottoms = np.append(np.flatnonzero(piled == 0), len(evidence) + 1)
    for after in np.unique(np.searchsorted(bottoms, np.flatnonzero(piled >= _SWITCH))).tolist():
        first, last = bottoms[after - 1 : after + 1].tolist()
        yield from ((first + start, first + end) for start, end in _viterbi(evidence[first:last].tolist()))


def _viterbi(evidence: list[float]) -> list[Stretch]:
    """The best path through two states, of which "slipped" gains each line's evidence."""
    lead, leads = -_SWITCH, []  # Of the best path that ends slipped over the best that ends true.
    for gain in evidence:
        leads.append(lead := max(-_SWITCH, min(lead, _SWITCH)) + gain)
    slipped, states = leads[-1] > 0, []
    for lead in reversed(leads):
        slipped = lead > _SWITCH or (slipped and lead >= -_SWITCH)
        states.append(slipped)
    edges = np.flatnonzero(np.diff([False, *states[::-1], False])).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _correlation(source: NDArray[np.int64], target: NDArray[np.int64]) -> float:
    """Of the changes from line to line: a document's sentences are alike in length even when they slip."""
    first, second = (np.diff(np.log1p(side)) for side in (source, target))
    spread = math.sqrt((first @ first) * (second @ second))
    return float(first @ second) / spread if spread else 1.0
