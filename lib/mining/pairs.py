"""Sampled pairs as the miner sees them: their tokens, and the links between those."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from entaug.lib.formats.corpora.pharaoh import parse_links
from entaug.lib.languages.language import Language
from entaug.lib.models.aligners import Aligner, Links
from entaug.lib.text.column import Column, Ints, Spans
from entaug.lib.text.view import Span

_MAX_TOKENS = 150


@dataclass(eq=False, slots=True)
class SampledPair:
    """It has the anchor side, where candidates are found, and the other."""

    anchor: str
    other: str
    links: Links | None = None  # The user's own, as (anchor token, other token).


class Sentences:
    """One side of many pairs. Each array has a value for each token. An empty token stands around each sentence."""

    def __init__(self, lines: Column, spans: Spans) -> None:
        breaks = np.append(0, lines.ends)
        places = np.searchsorted(spans[0], breaks)
        starts, ends = (np.insert(edges, places, breaks) for edges in spans)
        self.firsts = places + np.arange(
            1, len(places) + 1
        )  # Of each sentence. Then one past the last empty token.
        self.word, words = pd.factorize(np.array(lines.cut_out(starts, ends).lines(), object))
        self.words: list[str] = words.tolist()  # The distinct tokens, of which the first is the empty one.
        self._offsets, self._starts, self._ends = lines.starts, starts, ends
        own = np.append(0, np.repeat(lines.starts, np.diff(self.firsts)))
        self.start = (starts - own) * (self.word > 0)  # In its sentence.

    @staticmethod
    def of(texts: Sequence[str], language: Language) -> "Sentences":
        if not language.spaced:
            return Sentences.cut(texts, map(language.spans, texts))
        return Sentences(lines := Column.of(texts), language.spans_in(lines))

    @staticmethod
    def cut(texts: Sequence[str], spans: Iterable[list[Span]]) -> "Sentences":
        lines = Column.of(texts)
        owner, starts, ends = _flat(list(spans))
        return Sentences(lines, (starts + lines.starts[owner], ends + lines.starts[owner]))

    def tokens(self) -> list[list[str]]:
        every = np.array(self.words, object)[self.word].tolist()
        return [every[first : following - 1] for first, following in pairwise(self.firsts.tolist())]

    def covering(self, sentence: Ints, starts: Ints, ends: Ints) -> Spans:
        """The tokens of each of many spans, which are counted in their own sentences."""
        first = np.searchsorted(self._ends, starts + self._offsets[sentence], "right")
        first = np.minimum(first, self.firsts[sentence + 1] - 1)
        last = np.searchsorted(self._starts, ends + self._offsets[sentence])
        return first, np.clip(last, first, self.firsts[sentence + 1] - 1)


class Alignment(NamedTuple):
    anchor: Sentences
    other: Sentences
    # For each link, in the order of the pairs: its pair, and its two tokens, counted in their own sentences.
    links: tuple[Ints, Ints, Ints]


def aligned(
    pairs: Sequence[SampledPair], aligner: Aligner | None, anchor: Language, other: Language
) -> Alignment:
    """With no aligner, the pairs have their own links."""
    texts = [pair.anchor for pair in pairs], [pair.other for pair in pairs]
    if not aligner:
        here, there = (Sentences.cut(own, map(_between_spaces, own)) for own in texts)
        return Alignment(here, there, _flat([pair.links or [] for pair in pairs]))
    here, there = Sentences.of(texts[0], anchor), Sentences.of(texts[1], other)
    fit = np.flatnonzero(np.maximum(np.diff(here.firsts), np.diff(there.firsts)) - 1 <= _MAX_TOKENS)
    tokens = list(zip(here.tokens(), there.tokens(), strict=True))
    owner, *links = _flat(aligner([tokens[at] for at in fit.tolist()]))
    return Alignment(here, there, (fit[owner], links[0], links[1]))


def with_given_links(source: str, target: str, links: str, line: int, side: int) -> SampledPair:
    """The user's own links count the tokens as they are stored."""
    given = parse_links(links, line + 1, len(_between_spaces(source)), len(_between_spaces(target)))
    return (
        SampledPair(target, source, [(j, i) for i, j in given])
        if side
        else SampledPair(source, target, given)
    )


def _flat(lists: Sequence[list[tuple[int, int]]]) -> tuple[Ints, Ints, Ints]:
    """For each item, the list that it is in, and its two numbers."""
    numbers = np.fromiter(chain.from_iterable(chain.from_iterable(lists)), np.int64)
    return np.repeat(np.arange(len(lists)), list(map(len, lists))), numbers[::2], numbers[1::2]


def _between_spaces(text: str) -> list[Span]:
    """Less the punctuation that raw text leaves at a token's ends."""
    return [
        token.span(1) if token[1] else token.span()
        for token in re.finditer(r"(?:[^\w\s]*(\w(?:\S*\w)?))?\S*(?<=\S)", text)
        if token[0]
    ]
