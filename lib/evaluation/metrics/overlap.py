"""Window overlap: whether a translated entity stands among the right words."""

import string
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from entaug.lib.evaluation.metrics.matching import Match, ReferenceEntity, Sentence
from entaug.lib.languages.language import Span


@lru_cache(1 << 16)
def is_punctuation(token: str) -> bool:
    return all(c in string.punctuation or unicodedata.category(c)[0] == "P" for c in token)


def window(sentence: Sentence, span: Span, size: int) -> Counter[str]:
    """The `size` words on each side of a span. A token that the span cuts gives its outer part."""
    before = [sentence.text[start : min(end, span[0])] for start, end in sentence.spans if start < span[0]]
    after = [sentence.text[max(start, span[1]) : end] for start, end in sentence.spans if end > span[1]]
    before, after = ([word for word in side if not is_punctuation(word)] for side in (before, after))
    return Counter(before[-size:] + after[:size])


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
    offers = []
    for at, (entity, match) in enumerate(zip(entities, matches, strict=True)):
        if match.candidates:
            wanted = window(reference, (entity.start, entity.end), size)
            offers += [(overlap(wanted, window(output, span, size)), at, span) for span in match.candidates]
    scores: dict[int, float] = {}
    used = set()
    for score, at, span in sorted(offers, key=lambda offer: -offer[0]):
        if at not in scores and span not in used:
            scores[at] = score
            used.add(span)
    return sum(scores.values()) / len(scores) if scores else 0.0
