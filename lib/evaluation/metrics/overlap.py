"""Window overlap: whether a translated entity stands among the right words."""

import string
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from entaug.lib.evaluation.metrics.matching import Match, ReferenceEntity, Sentence
from entaug.lib.text.view import Span


@lru_cache(1 << 16)
def is_punctuation(token: str) -> bool:
    return all(c in string.punctuation or unicodedata.category(c)[0] == "P" for c in token)


class _Windows:
    """The `size` words on each side of a span. A token that the span cuts gives its outer part."""

    def __init__(self, sentence: Sentence, size: int) -> None:
        self._text, self._size = sentence.text, size
        self._spans = [
            span
            for span, word in zip(sentence.spans, sentence.words, strict=True)
            if not is_punctuation(word)
        ]
        self._known: dict[Span, Counter[str]] = {}

    def around(self, span: Span) -> Counter[str]:
        if span not in self._known:
            text, spans, size = self._text, self._spans, self._size
            first, last = bisect_left(spans, (span[0],)), bisect_right(spans, span[1], key=lambda own: own[1])
            # One to spare, since what is left of a cut token may be punctuation.
            before = [
                text[start : min(end, span[0])] for start, end in spans[max(first - size - 1, 0) : first]
            ]
            after = [text[max(start, span[1]) : end] for start, end in spans[last : last + size + 1]]
            before, after = ([word for word in side if not is_punctuation(word)] for side in (before, after))
            self._known[span] = Counter(before[-size:] + after[:size])
        return self._known[span]


def overlap(wanted: Counter[str], found: Counter[str]) -> float:
    return (wanted & found).total() / wanted.total() if wanted else float(not found)


def window_overlap(
    entities: Sequence[ReferenceEntity],
    matches: Sequence[Match],
    reference: Sentence,
    output: Sentence,
    size: int,
) -> float:
    """The mean over the entities that the output has, paired with their places best first. Else 0."""
    if not any(match.candidates for match in matches):
        return 0.0
    offers, theirs, own = [], _Windows(reference, size), _Windows(output, size)
    for at, (entity, match) in enumerate(zip(entities, matches, strict=True)):
        if match.candidates:
            wanted = theirs.around((entity.start, entity.end))
            offers += [(overlap(wanted, own.around(span)), at, span) for span in match.candidates]
    scores: dict[int, float] = {}
    used = set()
    for score, at, span in sorted(offers, key=lambda offer: -offer[0]):
        if at not in scores and span not in used:
            scores[at] = score
            used.add(span)
    return sum(scores.values()) / len(scores)
