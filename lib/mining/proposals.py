"""What a candidate's translation may be: the strings that recur in its pairs, and that its words are aligned to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from entaug.lib.languages.language import Language
from entaug.lib.languages.morphology import morphology
from entaug.lib.mining.pairs import Alignment, SampledPair
from entaug.lib.mining.samples import SAMPLE_PAIRS
from entaug.lib.mining.units import Units
from entaug.lib.text.column import Ints, Mask, spread

Floats = NDArray[np.float64]
_MOST_UNITS, _MOST_PROPOSALS = 20, 8
_CELLS_AT_ONCE = 50_000  # Where pairs are nearly alike every string recurs, and a cell takes 1 KB.
_NEAR_THE_BEST = 0.3  # A proposal with less of the best one's merit is not worth its features.
_BITS = np.array([number.bit_count() for number in range(1 << SAMPLE_PAIRS)])


class SampledName(NamedTuple):
    name: str
    seen: int
    sample: list[SampledPair]  # At most SAMPLE_PAIRS.


class Readings:
    """Each candidate in each of its pairs. A cell is one unit of the other side, in one reading."""

    def __init__(
        self,
        candidates: Sequence[SampledName],
        pairs: Sequence[SampledPair],
        alignment: Alignment,
        anchor: Language,
        other: Language,
    ) -> None:
        """`pairs` has all of theirs, and perhaps more."""
        self.candidates, self.anchor, self.other = candidates, anchor, other
        self.here, self.there = (
            Units.of(alignment.anchor, anchor, cut=False),
            Units.of(alignment.other, other, cut=True),
        )
        number = {pair: at for at, pair in enumerate(pairs)}
        self.pairs = [pair for one in candidates for pair in one.sample]
        self.sizes = np.array([len(one.sample) for one in candidates])
        self.slot, self.candidate = spread(np.zeros(len(candidates), np.int64), self.sizes)
        pair = np.array([number[one] for one in self.pairs])
        places = np.array([_place(one.name, own, anchor) for one in candidates for own in one.sample])
        self.first, self.last = alignment.anchor.covering(pair, places[:, 0], places[:, 1])
        self.in_a_longer_name = places[:, 2]
        self.is_label = (self.here.word[self.first - 1] == 0) & (self.here.word[self.last] == 0)

        starts, self.lengths = self.there.firsts[pair], np.diff(self.there.firsts)[pair] - 1
        self.unit, self.reading = spread(starts, self.lengths + 1)  # With the empty unit at its end.
        self.kind, self.is_word = self.there.kind[self.unit], self.there.is_word[self.unit]
        self.may_end = self.is_word | self.there.where(lambda word: word in ".!?)")[self.unit]
        self.name_seen = self.here.times_seen(self.first, self.last - self.first)
        self._read_links(alignment, pair)

    def weights(self, first: Ints, last: Ints) -> Iterator[Floats]:
        """Of each range of cells: what is aligned to the name, what to another word, and the whole."""
        return (sums[last] - sums[first] for sums in self._sums)

    def _read_links(self, alignment: Alignment, pair: Ints) -> None:
        owner, here, there = alignment.links
        counts = np.bincount(owner, minlength=len(self.here.firsts))
        here, there = here + self.here.firsts[owner], there + self.there.first_tokens[owner]
        link, reading = spread((np.cumsum(counts) - counts)[pair], counts[pair])
        is_own = (self.first[reading] <= here[link]) & (here[link] < self.last[reading])
        width, tokens = len(self.there.token), self.there.token[self.unit]
        self.inside = pd.Index(self.reading * width + tokens).isin((reading * width + there[link])[is_own])
        self.claimed = np.isin(tokens, there) & ~self.inside  # By another word.
        self.is_linked = np.isin(np.arange(len(self.here.word)), here)
        weight = np.where(self.is_word, 1, 0.2)
        self.linked_weight = np.bincount(self.reading, self.inside * weight)
        self._sums = [np.append(0, np.cumsum(weight * own)) for own in (self.inside, self.claimed, True)]


def _place(name: str, pair: SampledPair, language: Language) -> tuple[int, int, bool]:
    """The name's span, where it stands alone if it does anywhere, and whether it is part of a longer name."""
    text = pair.anchor if name in pair.anchor else morphology(language).lower(pair.anchor)
    best, start = (2, max(text.find(name), 0)), text.find(name)
    while start >= 0 and best[0]:
        if language.is_whole(text, start, start + len(name)):
            best = min(best, (bool(language.longer_name(text, start, start + len(name))), start))
        start = text.find(name, start + 1)
    return best[1], best[1] + len(name), bool(best[0])


def summed(values: Floats | Mask, first: Ints, last: Ints) -> Floats:
    """Over each of many ranges."""
    sums = np.concatenate([[0], np.cumsum(values)])
    return sums[last] - sums[first]


@dataclass(frozen=True)
class Proposals:
    """They are in the order of their candidates, and by merit."""

    candidate: Ints
    length: Ints  # In units.
    pairs: Ints  # A bit for each pair of the sample that has it.
    further_left: Ints  # The most of those that have the same unit before it.
    further_right: Ints
    times_seen: Ints  # In all the pairs that were read together.
    name_seen: Ints  # Likewise, of its candidate.
    merit: Floats
    # Its best place in each of those pairs: the proposal, its first cell, and how well the links agree with it.
    owner: Ints
    cell: Ints
    agreement: Floats

    @property
    def support(self) -> Ints:
        return _BITS[self.pairs]


def propose(readings: Readings) -> Proposals:
    cell = np.flatnonzero(readings.kind)
    candidate = readings.candidate[readings.reading[cell]]
    starts = np.unique(np.searchsorted(candidate, candidate[::_CELLS_AT_ONCE]))
    parts, count = [], 0
    for some in np.split(cell, starts[1:]):
        part = _propose(readings, some)
        parts.append(replace(part, owner=part.owner + count))
        count += len(part.candidate)
    return Proposals(
        *(np.concatenate([getattr(part, one.name) for part in parts]) for one in fields(Proposals))
    )


def _propose(readings: Readings, cell: Ints) -> Proposals:
    """For the candidates of those cells."""
    levels = list(_recurring(readings, cell))
    length = np.concatenate([np.full(len(level.further_left), at) for at, level in enumerate(levels, 1)])
    left, right = (np.concatenate([level[at] for level in levels]) for at in (2, 3))
    before = np.cumsum([0, *(len(level.further_left) for level in levels)])
    cell = np.concatenate([level.cell for level in levels])
    string = np.concatenate([level.string + first for level, first in zip(levels, before, strict=False)])
    fits = readings.is_word[cell] & readings.may_end[cell + length[string] - 1]
    cell, string = cell[fits], string[fits]

    agreement = _agreement(readings, cell, cell + length[string])
    # Each string's best place in each pair. Its places are in the order of the cells, and so of the pairs.
    order = np.argsort(string, kind="stable")
    cell, string, agreement = cell[order], string[order], agreement[order]
    is_new = np.diff(string * SAMPLE_PAIRS + readings.slot[readings.reading[cell]], prepend=-1) != 0
    group = is_new.cumsum() - 1
    best = np.flatnonzero(agreement == np.maximum.reduceat(agreement, np.flatnonzero(is_new))[group])
    best = best[np.diff(group[best], prepend=-1) != 0]
    cell, string, agreement = cell[best], string[best], agreement[best]

    is_new = np.diff(string, prepend=-1) != 0
    first, found, owner = np.flatnonzero(is_new), string[is_new], is_new.cumsum() - 1
    reading = readings.reading[cell[first]]
    candidate = readings.candidate[reading]
    times_seen = readings.there.times_seen(readings.unit[cell[first]], length[found])
    name_seen = readings.name_seen[reading]
    pairs = np.bincount(owner, 1 << readings.slot[readings.reading[cell]]).astype(np.int64)
    share = _BITS[pairs] / readings.sizes[candidate]
    keeps_to_it = np.minimum(share * name_seen / times_seen, 1)
    merit = np.sqrt(share) * (np.bincount(owner, agreement) / np.bincount(owner) + 0.4 * keeps_to_it)

    kept = _best(candidate, merit)
    number = np.full(len(found), -1)
    number[kept] = np.arange(len(kept))
    places = np.flatnonzero(number[owner] >= 0)
    places = places[np.argsort(number[owner[places]], kind="stable")]
    return Proposals(
        candidate[kept],
        length[found[kept]],
        pairs[kept],
        left[found[kept]],
        right[found[kept]],
        times_seen[kept],
        name_seen[kept],
        merit[kept],
        number[owner[places]],
        cell[places],
        agreement[places],
    )


class _Level(NamedTuple):
    """The strings of one length."""

    cell: Ints  # Where each stands,
    string: Ints  # and which it is.
    further_left: Ints  # For each string, as in Proposals.
    further_right: Ints


def _recurring(readings: Readings, cell: Ints) -> Iterator[_Level]:
    """A string is in two of its candidate's pairs, or in a label, whose other side is all translation."""
    kind, reading = readings.kind, readings.reading
    string, shorter = readings.candidate[reading[cell]], None
    for length in range(1, _MOST_UNITS + 1):
        goes_on = kind[cell + length - 1] > 0
        cell, start = cell[goes_on], string[goes_on]
        string, distinct = pd.factorize(start * len(readings.there.kind) + kind[cell + length - 1])
        pairs = np.zeros(len(distinct), np.int64)
        np.bitwise_or.at(pairs, string, 1 << readings.slot[reading[cell]])
        support = _BITS[pairs][string]
        if shorter:
            np.maximum.at(shorter.further_right, start, support)
            after = np.searchsorted(shorter.cell, cell + 1).clip(max=len(shorter.cell) - 1)
            is_there = shorter.cell[after] == cell + 1
            np.maximum.at(shorter.further_left, shorter.string[after[is_there]], support[is_there])
            yield shorter
        recurs = (support > 1) | readings.is_label[reading[cell]]
        cell, string = cell[recurs], string[recurs]
        shorter = _Level(cell, string, np.zeros_like(pairs), np.zeros_like(pairs))
        if not len(cell):
            break
    if shorter:
        yield shorter


def _agreement(readings: Readings, first: Ints, last: Ints) -> Floats:
    """The overlap with what the name is aligned to. A unit that is aligned to nothing counts half."""
    inside, claimed, whole = readings.weights(first, last)
    free, reading = whole - inside - claimed, readings.reading[first]
    overlap = (inside + 0.25 * free) / (readings.linked_weight[reading] + claimed + 0.5 * free)
    is_all = readings.is_label[reading] & (last - first == readings.lengths[reading])
    return np.where(is_all, 1.2, overlap)


def _best(candidate: Ints, merit: Floats) -> Ints:
    best = np.zeros(candidate.max(initial=0) + 1)
    np.maximum.at(best, candidate, merit)
    near = np.flatnonzero(merit >= _NEAR_THE_BEST * best[candidate])
    order = near[np.lexsort((-merit[near].round(9), candidate[near]))]
    return order[
        np.arange(len(order)) - np.searchsorted(candidate[order], candidate[order]) < _MOST_PROPOSALS
    ]
