"""Whether a glossary's columns are the wrong way round, by a corpus's letters or by what a text holds of it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.matching.terms import TermMatcher, matcher_of

_WORD = re.compile(r"[^\W\d_]+")
_LENGTHS = (2, 3, 4)
_MOST_PER_ENTRY = 12.0  # In nats. One odd name must not decide.
_SURE = 9.0
_LINES_ASKED = 5000
_FEWEST_BACKWARDS, _SHARE_BACKWARDS = 2, 0.05  # A few targets may be words of the source's language too.


def _pieces(word: str) -> list[str]:
    marked = f" {word} "
    return [marked, *(marked[at : at + n] for n in _LENGTHS for at in range(len(marked) - n + 1))]


def _counted(sentences: Iterable[str]) -> Counter[str]:
    words = {word for sentence in sentences for word in _WORD.findall(sentence.lower())}
    return Counter(piece for word in words for piece in _pieces(word))


def is_backwards(entries: Iterable[tuple[str, str]], pairs: Sequence[tuple[str, str]]) -> bool:
    return _evidence(entries, *(_counted(pair[side] for pair in pairs) for side in (0, 1))) < -_SURE


def _evidence(entries: Iterable[tuple[str, str]], source: Counter[str], target: Counter[str]) -> float:
    """The log odds that the columns are as stated, from the words in which an entry's two sides differ."""
    sizes = math.log((source.total() + 1) / (target.total() + 1))

    def like_source(words: set[str]) -> float:
        known = (piece for word in words for piece in _pieces(word) if source[piece] or target[piece])
        return sum(math.log((source[one] + 0.5) / (target[one] + 0.5)) - sizes for one in known) / len(
            _LENGTHS
        )

    odds = []
    for entry in entries:
        first, second = (set(_WORD.findall(name.lower())) for name in entry)
        sides = like_source(first - second), like_source(second - first)
        own = (
            sides[0] - sides[1] if sides[0] * sides[1] <= 0 else 0
        )  # A brand may be English in both columns.
        odds.append(max(-_MOST_PER_ENTRY, min(own, _MOST_PER_ENTRY)))
    # A long list of names that tell nothing must not add up to a verdict by chance.
    return sum(odds) if abs(sum(odds)) > sum(map(abs, odds)) / 2 else 0.0


class DirectionCheck:
    """With its columns swapped a glossary would match nothing, and so pass every check."""

    def __init__(self, entries: Sequence[Entry], langs: tuple[str, str], matcher: TermMatcher | None) -> None:
        self._differing = [one for one in entries if one.source != one.target]
        self._langs, self._matcher, self._is_settled = langs, matcher, not self._differing

    @cached_property
    def _swapped(self) -> TermMatcher | None:
        return matcher_of([Entry(one.target, one.source, one.tag) for one in self._differing], self._langs)

    def check(self, sources: Iterable[str]) -> None:
        """Once a text has had one of its sources, no later text is asked."""
        if self._is_settled:
            return
        lines = list(islice(sources, _LINES_ASKED))

        def found(matcher: TermMatcher | None) -> Iterator[Entry]:
            return (one for line in lines if matcher for use in matcher.uses(line) for one in use.entries)

        self._is_settled = any(one.source != one.target for one in found(self._matcher))
        targets = [] if self._is_settled else sorted({one.source for one in found(self._swapped)})
        if len(targets) >= max(_FEWEST_BACKWARDS, _SHARE_BACKWARDS * len(self._differing)):
            raise EntaugError(
                "The glossary's source and target look swapped: the text has none of its sources, but "
                f"{len(targets):,} of its targets, such as {targets[0]}. Swap its columns."
            )


def refuse_backwards(entries: Sequence[Entry], langs: tuple[str, str], sources: Iterable[str]) -> None:
    DirectionCheck(entries, langs, matcher_of(entries, langs)).check(sources)
