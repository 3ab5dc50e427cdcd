"""MentionFinder's answers for many pairs at once, as columns.

Columns settle a pair in which no two names compete for a place. Each step marks the others in `for_finder`, and the
finder takes those one by one. So it does all pairs whose source is known only by its names' stems.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from entaug.lib.languages.tokenizing import TokenRules
from entaug.lib.matching.exact import IN_HOST
from entaug.lib.matching.mentions import MentionFinder, Offer
from entaug.lib.text.addresses import addresses
from entaug.lib.text.column import Column, Ints, Mask, Strings, runs, where


class Occurrences(NamedTuple):
    """The fields of an Occurrence, after its pair's row. They are in the order of the text."""

    row: Ints
    name: Strings
    start: Ints
    end: Ints
    translation: Strings
    target_start: Ints
    target_end: Ints
    # Whether another name or translation might stand here, if the dictionary lacked this one.
    contested: Mask

    def only(self, rows: Mask | Ints) -> "Occurrences":
        return Occurrences._make(column[rows] for column in self)


class Matches(NamedTuple):
    """Where the patterns stand in some sources, as whole words or not. Of two that start together, the longer first."""

    named: Ints  # The rows that may hold a name.
    is_segmented: Mask  # For each of those.
    pattern: Ints
    row: Ints  # Among the named.
    start: Ints
    end: Ints


class ColumnFinder:
    def __init__(self, finder: MentionFinder) -> None:
        self._finder = finder
        names = pa.array(finder.names.by_pattern, pa.string()).dictionary_encode()
        self._numbers = names.indices.to_numpy()  # By pattern: one for all the spellings of a name.
        self._names = np.array(finder.names.by_pattern, object)
        self._has_several = np.array([len(finder.translations[name]) > 1 for name in self._names], bool)
        self._is_shared = np.array([name in finder.names.shared for name in self._names], bool)
        self._offers: Callable[[str], list[Offer]] = lru_cache(1 << 16)(finder.offers)

    def matches(self, sources: Column) -> Matches:
        found = self._finder.names.search(sources.text, True)
        spans = np.fromiter(chain.from_iterable(found), np.int64, 3 * len(found)).reshape(-1, 3)
        pattern, start, end = spans[np.lexsort((-spans[:, 2], spans[:, 1]))].T
        rows, is_segmented = sources.rows_of(start), self._finder.languages[0].are_segmented(sources)
        named = np.union1d(rows, np.flatnonzero(is_segmented))
        return Matches(named, is_segmented[named], pattern, np.searchsorted(named, rows), start, end)

    def find(self, sources: Column, matches: Matches, targets: Column) -> Occurrences:
        """`targets` has a line for each of the named rows. The result's rows count those."""
        source, target = self._finder.languages
        named, is_segmented, pattern, row, start, end = matches
        for_finder = is_segmented | target.are_segmented(targets) | bool(self._finder.names.exact)
        # The longest are asked first, since what lies inside a whole name need not be.
        is_whole, is_longest = np.zeros(len(row), bool), _reach_farther(end, end)

        def ask(some: Mask) -> None:
            placed = _placed(sources, source, row[some], start[some], end[some], for_finder)
            is_whole[np.flatnonzero(some)[placed]] = True

        ask(is_longest)
        ask(~is_longest & _reach_farther(end, end * is_whole))
        kept = is_whole & _reach_farther(end, end * is_whole)
        holds_another = _hold_another(end)
        pattern, row, start, end = pattern[kept], row[kept], start[kept], end[kept]
        for_finder[row[_overlaps(start, end)]] = True

        first = sources.starts[named[row]]
        *across, has_choice = self._translations(pattern, row, targets, for_finder)
        contested = holds_another[kept] | has_choice | self._is_shared[pattern]
        columns = row, self._names[pattern], start - first, end - first, *across, contested
        found = Occurrences(*columns).only(~for_finder[row])
        others = [
            (at, *one, True)
            for at in np.flatnonzero(for_finder).tolist()
            for one in self._finder.find_in_views(sources.line(named[at]), targets.line(at))
        ]
        if not others:
            return found
        both = zip(found, zip(*others, strict=True), strict=True)
        found = Occurrences(*(np.concatenate([own, np.array(more, own.dtype)]) for own, more in both))
        return found.only(np.lexsort((found.start, found.row)))

    def _translations(
        self, pattern: Ints, row: Ints, targets: Column, for_finder: Mask
    ) -> tuple[Strings, Ints, Ints, Mask]:
        """Each one's translation, its span, and whether the line may have another of its translations too.

        A name's second occurrence in a line takes its second best place, or else the best once more.
        """
        language = self._finder.languages[1]
        _, first, group, times = np.unique(
            row * len(self._numbers) + self._numbers[pattern], True, True, True
        )
        by_group = list(map(self._offers, self._names[pattern[first]]))
        offers = np.array([*chain.from_iterable(chain.from_iterable(by_group))], object).reshape(-1, 3)
        owner = np.repeat(np.arange(len(first)), list(map(len, by_group)))
        offer, start, end = _all_places(targets, row[first][owner], offers[:, 1])
        rows = row[first][owner[offer]]
        kept = _placed(targets, language, rows, start, end, for_finder)
        kept = kept[np.argsort(start[kept])]
        for_finder[rows[kept][_overlaps(start[kept], end[kept])]] = True
        kept = kept[np.lexsort((offers[offer[kept], 2].astype(np.int64), owner[offer[kept]]))]

        places = np.bincount(owner[offer[kept]], minlength=len(first))
        is_found = places[group] > 0
        if not language.knows_grammar:  # A translation that is missing may yet be found by its stem.
            for_finder[row[~is_found | self._has_several[pattern]]] = True
        turn = np.empty(len(row), np.int64)
        turn[np.argsort(group, kind="stable")] = runs(np.zeros_like(times), times)
        best = kept[((places.cumsum() - places)[group] + turn * (turn < places[group]))[is_found]]
        translation, spans = np.full(len(row), "", object), np.zeros((2, len(row)), np.int64)
        translation[is_found] = offers[offer[best], 0]
        spans[:, is_found] = np.stack([start[best], end[best]]) - targets.starts[rows[best]]
        return translation, spans[0], spans[1], self._has_several[pattern] & (places[group] > 1)


def _all_places(lines: Column, rows: Ints, strings: Strings) -> tuple[Ints, Ints, Ints]:
    """Wherever each string stands in its row: the string's number, and its span."""
    left, start, found = np.arange(len(rows)), lines.starts[rows], [np.zeros((2, 0), np.int64)]
    while len(left):
        places = map(lines.text.find, strings[left], start.tolist(), lines.ends[rows[left]].tolist())
        start = np.fromiter(places, np.int64, len(left))
        left, start = left[start >= 0], start[start >= 0] + 1
        found.append(np.stack([left, start - 1]))
    number, start = np.concatenate(found, axis=1)
    return number, start, start + np.fromiter(map(len, strings[number]), np.int64, len(number))


def _placed(
    lines: Column, language: TokenRules, rows: Ints, start: Ints, end: Ints, for_finder: Mask
) -> Ints:
    """The spans that cut no word. A row in which one may be part of an address is marked `for_finder`."""
    kept = np.flatnonzero(~for_finder[rows])
    kept = kept[language.are_whole(lines, start[kept], end[kept])]
    own, codes = lines.rows_of(start[kept]), lines.codes
    in_doubt = (
        where(IN_HOST.__contains__, codes[start[kept] - 1])
        | (
            where(IN_HOST.__contains__, codes[end[kept]])
            & where(str.isalnum, codes.take(end[kept] + 1, mode="clip"))
        )
        | (lines.counts_of("/") + lines.counts_of("@") > 0)[own]
    )
    for row, line in dict(zip(rows[kept][in_doubt].tolist(), own[in_doubt].tolist(), strict=True)).items():
        for_finder[row] |= bool(addresses(lines.line(line)))
    return kept


def _overlaps(starts: Ints, ends: Ints) -> Ints:
    """Of spans in order of their starts, those that reach into the next."""
    return np.flatnonzero(ends[:-1] > starts[1:])


def _reach_farther(ends: Ints, others: Ints) -> Mask:
    """Of spans in order of their starts, those that end after all the `others` before them, so lie inside none."""
    return ends > np.maximum.accumulate(np.append(0, others))[:-1]


def _hold_another(ends: Ints) -> Mask:
    """Of spans in order of their starts, those in which a later one lies."""
    nearest = np.minimum.accumulate(np.append(ends, np.iinfo(np.int64).max)[::-1])[::-1]
    return nearest[1:] <= ends
