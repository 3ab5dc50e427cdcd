"""The default aligner: IBM Model 1, then an HMM, both directions trained to agree.

It learns from the pairs that it is given, and has no randomness. Counting a link only as far as both
directions believe in it keeps a rare word, such as a name, from collecting its sentence's other words
(Liang, Taskar and Klein's alignment by agreement).
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from entaug.lib.languages.language import Language
from entaug.lib.models.aligners import Aligner, Links, Tokens
from entaug.lib.models.files import ModelFiles

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]

MODEL1_ROUNDS, HMM_ROUNDS = 3, 3
_NULL = 0.15  # The chance that a word translates nothing.
_MAX_JUMP = 7  # Longer jumps share one probability.
_COGNATE = 20.0  # How much likelier a link is at first between words that start alike.
_BOTH_NAMES = 5.0  # How much likelier it stays between two words that look like names.
_THRESHOLD = 0.35
_CELLS_PER_BATCH = 150_000  # Fits the processor's cache.
_CELLS_SUMMED = 1 << 23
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
    model = _Model(pairs, languages)
    for step in range(MODEL1_ROUNDS + HMM_ROUNDS):
        model.train(with_jumps=step >= MODEL1_ROUNDS)
    for batch in model.batches:
        forward, backward = model.posteriors(batch, with_jumps=True)
        for at, i, j in np.argwhere((forward + backward) / 2 > _THRESHOLD).tolist():
            links[batch.rows[at]].append((i, j))
    return links


class _Model:
    def __init__(
        self, pairs: Sequence[tuple[Tokens, Tokens]], languages: tuple[Language, Language] | None
    ) -> None:
        vocabularies: tuple[dict[str, int], ...] = ({"": 0}, {"": 0})
        numbered = [
            [
                [words.setdefault(token.lower(), len(words)) for token in side]
                for side, words in zip(pair, vocabularies, strict=True)
            ]
            for pair in pairs
        ]
        shapes = [
            (rows, _padded([numbered[row][0] for row in rows]), _padded([numbered[row][1] for row in rows]))
            for rows in _by_length(pairs)
        ]
        width = len(vocabularies[1])
        ends = np.cumsum([source.size * target.shape[1] for _, source, target in shapes])
        keys = np.empty(ends[-1], np.int64 if len(vocabularies[0]) * width >= 2**31 else np.int32)
        for (_, source, target), part in zip(shapes, np.split(keys, ends[:-1]), strict=True):
            part[:] = (source[:, :, None].astype(np.int64) * width + target[:, None, :]).ravel()
        self._cells, distinct = pd.factorize(keys)
        del keys, part
        self._cells = self._cells.astype(np.int32)
        parts = np.split(self._cells, ends[:-1])
        self.batches = [
            _Batch(rows, (source, target), part.reshape(*source.shape, -1))
            for (rows, source, target), part in zip(shapes, parts, strict=True)
        ]
        self._words = (distinct // width).astype(np.int32), (distinct % width).astype(np.int32)
        self._real = (self._words[0] > 0) & (self._words[1] > 0)

        stems: dict[str, int] = {}
        source_stems, target_stems = (
            np.array([stems.setdefault(_stem(word), len(stems)) for word in words]) for words in vocabularies
        )
        alike = source_stems[self._words[0]] == target_stems[self._words[1]]
        self._affinity = self._real.astype(np.float32)
        if languages:
            source_names, target_names = (
                _names(
                    vocabularies[side], {token for pair in pairs for token in pair[side]}, languages[side]
                )[self._words[side]]
                for side in (0, 1)
            )
            self._affinity[source_names & target_names] *= _BOTH_NAMES
        first = (np.where(alike, _COGNATE, 1.0) * self._affinity / width).astype(np.float32)
        self._prior = (alike * 0.5 * self._real).astype(np.float32)
        # By direction: p(target word | source word), then the reverse. Likewise below.
        self._translation = np.stack([first, first], axis=1)
        self._unaligned = [np.full(len(words), 1 / width, np.float32) for words in reversed(vocabularies)]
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
                belief = emission / (emission.sum(axis=2) + null)[:, :, None]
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
        scale = np.empty_like(null)
        state = np.zeros(real.shape, np.float32)
        state[:] = np.exp(-0.5 * positions) * real
        for step in range(len(emission)):
            np.multiply(state, leave, out=leaving[step])
            np.multiply(leaving[step] @ moves, emission[step], out=arrived[step])
            state = arrived[step] + state * null[step][:, None]
            scale[step] = 1 / state.sum(axis=1)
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
        agreed = np.empty(len(self._cells), np.float32)
        unaligned = [np.zeros(len(table)) for table in self._unaligned]
        at = 0
        for batch in self.batches:
            forward, backward = self.posteriors(batch, with_jumps)
            both = agreed[at : at + forward.size].reshape(forward.shape)
            np.multiply(forward, backward, out=both)
            at += forward.size
            for direction, belief in enumerate((forward, backward)):
                rest = np.maximum(1 - belief.sum(axis=1 + direction), 0)
                words = batch.words[1 - direction]
                unaligned[direction] += np.bincount(words.ravel(), rest.ravel(), len(unaligned[direction]))
        counts = self._prior.astype(np.float64)
        # bincount copies both arguments, at twice their size.
        for first in range(0, len(agreed), _CELLS_SUMMED):
            some = slice(first, first + _CELLS_SUMMED)
            counts += np.bincount(self._cells[some], agreed[some], len(counts))
        for direction, words in enumerate(self._words):
            totals = np.bincount(words, counts) + 1e-3
            # The floor keeps clear of denormal floats, which are many times slower.
            self._translation[:, direction] = np.maximum(counts / totals[words], 1e-9) * self._affinity
            unaligned[direction][0] = 0
            self._unaligned[direction] = (
                unaligned[direction] / (unaligned[direction].sum() + 1) + 1e-7
            ).astype(np.float32)
            if with_jumps:
                self._jumps[direction] = (self._jump_counts[direction] + 1) / (
                    self._jump_counts[direction] + 1
                ).sum()
                self._jump_counts[direction][:] = 0


def _by_length(pairs: Sequence[tuple[Tokens, Tokens]]) -> Iterator[list[int]]:
    """Batches with little padding."""
    rows = [row for row, (source, target) in enumerate(pairs) if source and target]
    batch: list[int] = []
    for row in sorted(rows, key=lambda row: (len(pairs[row][0]) // 4, len(pairs[row][1]))):
        source, target = pairs[row]
        new_band = batch and len(source) // 4 != len(pairs[batch[0]][0]) // 4
        if batch and (new_band or len(batch) * len(source) * len(target) > _CELLS_PER_BATCH):
            yield batch
            batch = []
        batch.append(row)
    yield batch


def _padded(rows: list[list[int]]) -> Ids:
    width = max(map(len, rows))
    return np.array([row + [0] * (width - len(row)) for row in rows], np.int32)


def _names(vocabulary: dict[str, int], tokens: set[str], language: Language) -> NDArray[np.bool_]:
    """Which words look like names in every spelling that was seen."""
    plain = {"", *(token.lower() for token in tokens if not language.looks_like_name(token))}
    return np.array([word not in plain for word in vocabulary])


def _stem(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))[:4]


def load(
    files: ModelFiles, languages: tuple[Language, Language] | None, gpu: int | None, precision: str
) -> Aligner:
    return partial(align, languages=languages)
