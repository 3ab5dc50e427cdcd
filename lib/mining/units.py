"""Many aligned pairs as columns: one side's words, or its characters where no spaces show a word's edges."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from entaug.lib.languages.language import Language
from entaug.lib.mining.pairs import Sentences
from entaug.lib.text.column import Ints, Mask, spread

_CHARACTER = re.compile(r"[0-9A-Za-zÀ-ɏ]+|\S")
_STEM, _VOWELS = 4, "aeiouyáéíóúůýěаеёийоуыьэюя"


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
    _counts: list[NDArray[np.int32]] = field(default_factory=list)

    @staticmethod
    def of(tokens: Sentences, language: Language, cut: bool) -> "Units":
        """With `cut`, the units are those in which a translation is sought, and else the tokens themselves."""
        words, word = tokens.words, tokens.word
        pieces = [_pieces(one, language) if cut else [(one.lower(), 0, len(one))] for one in words]
        keys, starts, ends = zip(*(piece for own in pieces for piece in own), strict=True)
        sizes = np.array(list(map(len, pieces)))
        piece, token = spread((np.cumsum(sizes) - sizes)[word], sizes[word])
        offset = tokens.start[token]
        return Units(
            words,
            word[token],
            token,
            pd.factorize(np.array(keys, object))[0][piece],
            offset + np.array(starts)[piece],
            offset + np.array(ends)[piece],
            np.searchsorted(token, tokens.firsts),
            tokens.firsts,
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
        for size in np.unique(length[length > 0]).tolist():
            while len(self._counts) < size:
                self._counts.append(next(self._counting))
            found[length == size] = self._counts[size - 1][first[length == size]]
        return found

    @cached_property
    def _counting(self) -> Iterator[NDArray[np.int32]]:
        return _counts_by_length(self.kind)


def _counts_by_length(kind: Ints) -> Iterator[NDArray[np.int32]]:
    """For one unit, then two and so on: how often the stretch that starts at each unit occurs."""
    places, string, kinds = np.arange(len(kind)), np.zeros(len(kind), np.int64), kind.max() + 1
    for step in itertools.count():
        string = pd.factorize(string * kinds + kind.take(places + step, mode="clip"))[0]
        counts, own = np.ones(len(kind), np.int32), np.bincount(string)[string]
        counts[places] = own
        yield counts
        places, string = places[own > 1], string[own > 1]  # What starts in a way of its own stays alone.


def _pieces(word: str, language: Language) -> list[tuple[str, int, int]]:
    if not language.spaced and word.strip():
        return [(piece[0].lower(), *piece.span()) for piece in _CHARACTER.finditer(word)]
    key = word.lower()
    if language.inflects and len(key) >= _STEM and key.isalpha():
        key = key[: _STEM - 1] + key[_STEM - 1].strip(_VOWELS)
    return [(key, 0, len(word))]
