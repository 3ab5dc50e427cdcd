"""The default aligner: IBM Model 1, then an HMM, both directions trained to agree.

It learns from the pairs that it is given, and has no randomness. Counting a link only as far as both
directions believe in it keeps a rare word, such as a name, from collecting its sentence's other words
(Liang, Taskar and Klein's alignment by agreement).
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, filterfalse

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from entaug.lib.languages.language import Language
from entaug.lib.models.aligners import Aligner, Links, Tokens
from entaug.lib.models.files import ModelFiles
from entaug.lib.text.column import Ints

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]

MODEL1_ROUNDS, HMM_ROUNDS = 2, 2
_NULL = 0.15  # The chance that a word translates nothing.
_MAX_JUMP = 7  # Longer jumps share one probability.
_COGNATE = 20.0  # How much likelier a link is at first between words that start alike.
_BOTH_NAMES = 5.0  # How much likelier it stays between two words that look like names.
_THRESHOLD = 0.35
_CELLS_PER_BATCH = 250_000  # Fits the processor's cache.
_AT_ONCE = 1 << 16
_MOST_KEYS = 1 << 58  # Two words and a cell must fit one number, with room for padding.
_TINY = np.float32(1e-12)


@dataclass
class _Batch:
    rows: list[int]
    words: tuple[Ids, Ids]  # [pair, position] for each side; 0 is padding.
    cells: Ids  # [pair, source position, target position]: the number of that pair of words.


def align(
    pairs: Sequence[tuple[Tokens, Tokens]], languages: tuple[Language, Language] | None = None
) -> list[Links]:
    """Given the languages, names prefer names. In a name's one fixed phrase, counts cannot tell words apart."""
    links: list[Links] = [[] for _ in pairs]
    if not any(source and target for source, target in pairs):
        return links
    sides = [_Side([pair[at] for pair in pairs], languages and languages[at]) for at in (0, 1)]
    if len(sides[0].words) * len(sides[1].words) * int(sides[0].lengths @ sides[1].lengths) > _MOST_KEYS:
        return align(pairs[: len(pairs) // 2], languages) + align(pairs[len(pairs) // 2 :], languages)
    model = _Model(sides)
    for step in range(MODEL1_ROUNDS + HMM_ROUNDS):
        model.train(with_jumps=step >= MODEL1_ROUNDS)
    for batch in model.batches:
        forward, backward = model.posteriors(batch, with_jumps=True)
        pair, i, j = np.nonzero(forward + backward > 2 * _THRESHOLD)
        found = list(zip(i.tolist(), j.tolist(), strict=True))
        ends = np.searchsorted(pair, np.arange(len(batch.rows) + 1)).tolist()
        for row, start, end in zip(batch.rows, ends, ends[1:], strict=False):
            links[row] = found[start:end]
    return links


class _Side:
    """The sentences of one side, with a number for each word in any letter case. 0 is padding."""

    def __init__(self, sentences: Sequence[Tokens], language: Language | None) -> None:
        self.lengths = np.fromiter(map(len, sentences), np.int64, len(sentences))
        self._starts = self.lengths.cumsum() - self.lengths + 1
        token, written = pd.factorize(np.fromiter(chain([""], *sentences), object))
        word, self.words = pd.factorize(np.array([one.lower() for one in written], object))
        self._numbers = word.astype(np.int32)[token]
        # A name looks like one in every spelling that was seen.
        is_plain = [not (one and language and language.looks_like_name(one)) for one in written]
        self.is_name = np.bincount(word, is_plain) == 0

    def padded(self, rows: list[int]) -> Ids:
        positions = np.arange(self.lengths[rows].max())
        return self._numbers[(self._starts[rows, None] + positions) * (positions < self.lengths[rows, None])]


class _Model:
    def __init__(self, sides: list[_Side]) -> None:
        shapes = [
            (rows, sides[0].padded(rows), sides[1].padded(rows))
            for rows in _by_length(sides[0].lengths, sides[1].lengths)
        ]
        width = len(sides[1].words)
        cells, self._words = _numbered([shape[1:] for shape in shapes], width)
        self.batches = [
            _Batch(rows, (source, target), own)
            for (rows, source, target), own in zip(shapes, cells, strict=True)
        ]
        source, target = self._words

        stems = pd.factorize(np.array([_stem(word) for side in sides for word in side.words], object))[0]
        stems, real = stems.astype(np.int32), (source > 0) & (target > 0)
        self._alike = (stems[source] == stems[-width:][target]) & real
        self._affinity = real.astype(np.float32)
        self._affinity[sides[0].is_name[source] & sides[1].is_name[target]] *= _BOTH_NAMES
        # By direction: p(target word | source word), then the reverse. Likewise below.
        self._translation = np.repeat(self._affinity[:, None] / np.float32(width), 2, axis=1)
        self._translation[self._alike] *= _COGNATE
        self._counts = np.empty(len(source), np.float32)
        self._unaligned = [np.full(len(side.words), 1 / width, np.float32) for side in reversed(sides)]
        self._jumps = [np.exp(-0.3 * np.abs(np.arange(-_MAX_JUMP, _MAX_JUMP + 1) - 1.0))] * 2
        self._jump_counts = [np.zeros(2 * _MAX_JUMP + 1), np.zeros(2 * _MAX_JUMP + 1)]

    def posteriors(self, batch: _Batch, with_jumps: bool) -> tuple[Floats, Floats]:
        """Each direction's belief in each link, as [pair, source position, target position]."""
        both = np.take(self._translation, batch.cells, axis=0)
        beliefs = []
        for direction, axes in enumerate([(2, 0, 1), (1, 0, 2)]):
            given, produced = batch.words[direction], batch.words[1 - direction].T
            emission = np.ascontiguousarray(both[..., direction].transpose(axes))  # [produced, pair, given]
            null = np.where(
                produced > 0, self._unaligned[direction][produced] * np.float32(_NULL), np.float32(1)
            )
            if with_jumps:
                belief = self._forward_backward(emission, null, given > 0, direction)
            else:
                emission *= ((1 - _NULL) / (given > 0).sum(axis=1, keepdims=True)).astype(np.float32)
                belief = np.divide(
                    emission, (np.einsum("spg->sp", emission) + null)[:, :, None], out=emission
                )
            beliefs.append(belief.transpose(np.argsort(axes)))
        return beliefs[0], beliefs[1]

    def _forward_backward(
        self, emission: Floats, null: Floats, real: NDArray[np.bool_], direction: int
    ) -> Floats:
        """An unaligned word keeps the position of the word before it."""
        positions = np.arange(real.shape[1])
        jump = np.clip(positions[None, :] - positions[:, None], -_MAX_JUMP, _MAX_JUMP) + _MAX_JUMP
        far = np.abs(jump - _MAX_JUMP) == _MAX_JUMP
        spread = np.where(far, max(1, len(positions) / 4), 1)
        moves = (self._jumps[direction][jump] / spread).astype(np.float32)
        leave = np.float32(1 - _NULL) / (real.astype(np.float32) @ moves.T + _TINY)

        arrived, leaving = np.empty_like(emission), np.empty_like(emission)
        scale, ones = np.empty_like(null), np.ones(len(positions), np.float32)
        state = np.zeros(real.shape, np.float32)
        state[:] = np.exp(-0.5 * positions) * real
        for step in range(len(emission)):
            np.multiply(state, leave, out=leaving[step])
            np.multiply(leaving[step] @ moves, emission[step], out=arrived[step])
            state = arrived[step] + state * null[step][:, None]
            scale[step] = 1 / (state @ ones)
            state *= scale[step][:, None]

        ahead = np.ones_like(state)
        for step in reversed(range(len(emission))):
            ahead *= scale[step][:, None]
            arrived[step] *= ahead
            emission[step] *= ahead
            ahead = (emission[step] @ moves.T) * leave + ahead * null[step][:, None]

        made = leaving.reshape(-1, len(positions)).T @ emission.reshape(-1, len(positions)) * moves
        self._jump_counts[direction] += np.bincount(jump.ravel(), made.ravel(), 2 * _MAX_JUMP + 1)
        return arrived

    def train(self, with_jumps: bool) -> None:
        np.multiply(self._alike, np.float32(0.5), out=self._counts)
        unaligned = [np.zeros(len(table), np.float32) for table in self._unaligned]
        for batch in self.batches:
            forward, backward = self.posteriors(batch, with_jumps)
            np.add.at(self._counts, batch.cells.ravel(), np.multiply(forward, backward, order="C").ravel())
            for direction, belief in enumerate((forward, backward)):
                rest = np.maximum(1 - np.einsum(("pij->pj", "pij->pi")[direction], belief), 0)
                np.add.at(unaligned[direction], batch.words[1 - direction].ravel(), rest.ravel())
        for direction, words in enumerate(self._words):
            totals = np.full(len(unaligned[1 - direction]), 1e-3, np.float32)
            np.add.at(totals, words, self._counts)
            for first in range(0, len(words), _AT_ONCE):  # A whole table would not fit the cache.
                some = slice(first, first + _AT_ONCE)
                # The floor keeps clear of denormal floats, which are many times slower.
                chances = np.maximum(self._counts[some] / totals.take(words[some]), np.float32(1e-9))
                self._translation[some, direction] = chances * self._affinity[some]
            unaligned[direction][0] = 0
            self._unaligned[direction] = (
                unaligned[direction] / (unaligned[direction].sum() + 1) + 1e-7
            ).astype(np.float32)
            if with_jumps:
                self._jumps[direction] = (self._jump_counts[direction] + 1) / (
                    self._jump_counts[direction] + 1
                ).sum()
                self._jump_counts[direction][:] = 0


def _numbered(batches: list[tuple[Ids, Ids]], width: int) -> tuple[list[Ids], tuple[Ids, Ids]]:
    """Each cell's pair of words as a number, and the two words of each number. `width` counts the target words.

    It sorts numbers that hold both the words and the cell, which is several times as fast as hashing the words.
    """
    ends = np.cumsum([source.size * target.shape[1] for source, target in batches])
    bits, keys = int(ends[-1]).bit_length(), np.arange(ends[-1])
    for (source, target), part in zip(batches, np.split(keys, ends[:-1]), strict=True):
        part += (
            (source.astype(np.int64) * width << bits)[:, :, None] + (target.astype(np.int64) << bits)[:, None]
        ).ravel()
    keys.sort()
    cells, found, last = np.empty(len(keys), np.int32), list[Ids](), -1
    for first in range(0, len(keys), _AT_ONCE):
        words = (some := keys[first : first + _AT_ONCE]) >> bits
        is_new = np.diff(words, prepend=last) != 0
        cells[some & (1 << bits) - 1] = is_new.cumsum(dtype=np.int32) + (
            sum(own.shape[1] for own in found) - 1
        )
        found.append(np.array(np.divmod(words[is_new], width), np.int32))
        last = words[-1]
    source, target = np.concatenate(found, axis=1)
    parts = zip(np.split(cells, ends[:-1]), batches, strict=True)
    return [part.reshape(*own[0].shape, -1) for part, own in parts], (source, target)


def _by_length(sources: Ints, targets: Ints) -> Iterator[list[int]]:
    """Batches with little padding, from the pairs' lengths."""
    rows = np.flatnonzero(sources * targets)
    rows = rows[np.lexsort((targets[rows], sources[rows] // 4))]
    for band in np.split(rows, np.flatnonzero(np.diff(sources[rows] // 4)) + 1):
        batch = (sources[band] * targets[band]).cumsum() // _CELLS_PER_BATCH
        yield from (some.tolist() for some in np.split(band, np.flatnonzero(np.diff(batch)) + 1))


def _stem(word: str) -> str:
    word = unicodedata.normalize("NFKD", word)
    return (word if word.isascii() else "".join(filterfalse(unicodedata.combining, word)))[:4]


def load(
    files: ModelFiles, languages: tuple[Language, Language] | None, gpu: int | None, precision: str
) -> Aligner:
    return partial(align, languages=languages)
