"""The context of each of many mentions: a hash of the tokens on both sides of it."""

import numpy as np
from numpy.typing import NDArray

from entaug.lib.hashing import mix
from entaug.lib.languages.language import Language
from entaug.lib.text.column import Column, Ints, Spans, runs, tokens, where

REACH = 300  # Characters on each side of a name. No cue and no usual context lies farther away.


def context_hashes(lines: Column, starts: Ints, ends: Ints, language: Language, window: int) -> Ints:
    """Only the text near a name is cut into tokens. Where that gives too few, twice as much is."""
    rows = np.tile(lines.rows_of(starts), 2)
    edges, is_before = np.concatenate([starts, ends]), np.repeat([True, False], len(starts))
    hashes, is_segmented = np.zeros(len(rows), np.uint64), language.are_segmented(lines)[rows]
    room = np.where(is_before, edges - lines.starts[rows], lines.ends[rows] - edges)
    room = np.minimum(room, max(REACH, 30 * window))
    for cut, own in ((language.spans_in, ~is_segmented), (_between_spaces, is_segmented)):
        left, reach = np.flatnonzero(own), language.long_token * window
        while len(left):
            size = np.minimum(room[left], reach)
            first = edges[left] - size * is_before[left]
            near = language.in_one_script(lines.cut_out(first, first + size))
            hashes[left], count = _nearest(near, cut(near), is_before[left], window)
            # With a token to spare, since the farthest may be a fragment.
            left, reach = left[(count <= window) & (room[left] > reach)], 2 * reach
    return (hashes.reshape(2, -1).sum(axis=0) >> np.uint64(1)).view(np.int64)


def _between_spaces(lines: Column) -> Spans:
    inside = ~where(str.isspace, lines.codes)
    return tokens(inside, inside & np.roll(inside, 1))


def _nearest(
    near: Column, spans: Spans, is_before: NDArray[np.bool_], window: int
) -> tuple[NDArray[np.uint64], Ints]:
    """For each line, a hash of its `window` tokens nearest to the name, and how many it has in all."""
    first, last = np.searchsorted(spans[0], near.starts), np.searchsorted(spans[0], near.ends)
    sizes = np.minimum(last - first, window)
    taken = runs(np.where(is_before, last - sizes, first), sizes)
    places = runs(-sizes * is_before, sizes)
    words = mix(near.hashes(spans[0][taken], spans[1][taken]), 0).view(np.int64)
    sums = np.concatenate([np.zeros(1, np.uint64), mix(words + places, 0).cumsum()])
    return np.diff(sums[sizes.cumsum()], prepend=np.uint64(0)), last - first
