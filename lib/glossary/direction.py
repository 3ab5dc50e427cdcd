"""Whether a glossary's columns are the wrong way round, by the letters of the corpus's two languages."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

_WORD = re.compile(r"[^\W\d_]+")
_LENGTHS = (2, 3, 4)
_MOST_PER_ENTRY = 12.0  # In nats. One odd name must not decide.
_SURE = 9.0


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
