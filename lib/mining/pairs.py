"""Sampled pairs as the miner sees them, and their word links."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field

from entaug.lib.formats.corpora.pharaoh import parse_links
from entaug.lib.languages.language import Language
from entaug.lib.models.aligners import Aligner, Links
from entaug.lib.text.view import Span

_MAX_TOKENS = 150


@dataclass(eq=False, slots=True)
class AlignedPair:
    """It has the anchor side, where candidates are found, and the other. It has no links until it is aligned."""

    anchor: str
    other: str
    anchor_spans: list[Span] = field(default_factory=list)
    other_spans: list[Span] = field(default_factory=list)
    links: Links = field(default_factory=list)  # (anchor token, other token)


def align(pairs: Sequence[AlignedPair], aligner: Aligner, anchor: Language, other: Language) -> None:
    seen: dict[Span, Span] = {}

    def shared(numbers: list[Span]) -> list[Span]:
        """Few pairs of numbers differ, and a copy of each in every sentence would take most of the memory."""
        return list(map(seen.setdefault, numbers, numbers))

    for pair in pairs:
        if not pair.anchor_spans:
            pair.anchor_spans, pair.other_spans = (
                shared(anchor.spans(pair.anchor)),
                shared(other.spans(pair.other)),
            )
    fit = [pair for pair in pairs if max(len(pair.anchor_spans), len(pair.other_spans)) <= _MAX_TOKENS]
    tokens = [
        (_tokens(pair.anchor, pair.anchor_spans), _tokens(pair.other, pair.other_spans)) for pair in fit
    ]
    for pair, links in zip(fit, aligner(tokens), strict=True):
        pair.links = shared(links)


def with_given_links(source: str, target: str, links: str, line: int, side: int) -> AlignedPair:
    """The user's own links count the tokens as they are stored."""
    texts, spans = (source, target), (_between_spaces(source), _between_spaces(target))
    given = parse_links(links, line + 1, *map(len, spans))
    turned = [(j, i) for i, j in given] if side else given
    return AlignedPair(texts[side], texts[1 - side], spans[side], spans[1 - side], turned)


def _tokens(text: str, spans: list[Span]) -> list[str]:
    return [sys.intern(text[start:end]) for start, end in spans]


def _between_spaces(text: str) -> list[Span]:
    """Less the punctuation that raw text leaves at a token's ends."""
    return [
        token.span(1) if token[1] else token.span()
        for token in re.finditer(r"(?:[^\w\s]*(\w(?:\S*\w)?))?\S*(?<=\S)", text)
        if token[0]
    ]
