"""Many aligned pairs as columns: one side's words, or its characters where no spaces show a word's edges."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from entaug.lib.languages.language import Language
from entaug.lib.text.column import Ints, Mask, spread
from entaug.lib.text.view import Span

_CHARACTER = re.compile(r"[0-9A-Za-zÀ-ɏ]+|\S")
_STEM, _VOWELS = 4, "aeiouyáéíóúůýěаеёийоуыьэюя"
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Units:
    """Each array has a value for each unit. An empty unit stands before and after every sentence."""

    words: list[str]  # The distinct tokens.
    word: Ints  # The one that a unit is, or is a part of.
    token: Ints  # That token's place among all.
    kind: Ints  # The same for units that count as the same: in any letter case, or with any ending.
    start: Ints  # In its sentence.
    end: Ints
    firsts: Ints  # For each sentence, its first unit. Then one past the last empty unit.
    first_tokens: Ints  # Likewise, its first token.

    @staticmethod
    def of(texts: Sequence[str], tokens: Sequence[list[Span]], language: Language, cut: bool) -> "Units":
        """With `cut`, the units are those in which a translation is sought, and else the tokens themselves."""
        spans = [(0, 0), *(span for own in tokens for span in (*own, (0, 0)))]
        written = [
            "",
            *(text[a:b] for text, own in zip(texts, tokens, strict=True) for a, b in (*own, (0, 0))),
        ]
        word, distinct = pd.factorize(np.array(written, object))
        words, first_tokens = distinct.tolist(), np.cumsum([1, *(len(own) + 1 for own in tokens)])
        pieces = [_pieces(one, language) if cut else [(one.lower(), 0, len(one))] for one in words]
        keys, starts, ends = zip(*(piece for own in pieces for piece in own), strict=True)
        sizes = np.array(list(map(len, pieces)))
        piece, token = spread((np.cumsum(sizes) - sizes)[word], sizes[word])
        offset = np.fromiter((start for start, _ in spans), np.int64, len(spans))[token]
        return Units(
            words,
            word[token],
            token,
            pd.factorize(np.array(keys, object))[0][piece],
            offset + np.array(starts)[piece],
            offset + np.array(ends)[piece],
            np.searchsorted(token, first_tokens),
            first_tokens,
        )

    def where(self, holds: Callable[[str], object]) -> Mask:
        """The units whose token it holds for."""
        return np.array([bool(word and holds(word)) for word in self.words])[self.word]

    @cached_property
    def is_word(self) -> Mask:
        return self.where(lambda word: word[0].isalnum())

    def times_seen(self, first: Ints, length: Ints) -> Ints:
        """How often all the sentences have each of these stretches of units."""
        found = np.zeros(len(first), np.int64)
        hashes = kinds = self.kind.astype(np.uint64)
        for size in range(1, int(length.max(initial=0)) + 1):
            if (own := length == size).any():
                wanted, distinct = pd.factorize(hashes[first[own]])
                places = pd.Index(distinct).get_indexer(hashes)
                found[own] = np.bincount(places[places >= 0])[wanted]
            hashes = (hashes[:-1] + np.uint64(1)) * _MIXER + kinds[size:]
        return found


def _pieces(word: str, language: Language) -> list[tuple[str, int, int]]:
    if not language.spaced and word.strip():
        return [(piece[0].lower(), *piece.span()) for piece in _CHARACTER.finditer(word)]
    key = word.lower()
    if language.inflects and len(key) >= _STEM and key.isalpha():
        key = key[: _STEM - 1] + key[_STEM - 1].strip(_VOWELS)
    return [(key, 0, len(word))]
