"""From the sampled pairs of some candidates to entries that await their tags."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from entaug.lib.alignment import Aligner
from entaug.lib.alignment.pharaoh import parse_links
from entaug.lib.languages.language import Language, Span
from entaug.lib.mining.tagging import EVIDENCE, MAX_VOTES
from entaug.lib.mining.translations import AlignedPair, translations_of
from entaug.lib.rows import rows_of, table_of

SAMPLES = pa.schema(
    [
        ("group", pa.int64()),
        ("name", pa.string()),
        ("pair", pa.int64()),
        ("line", pa.int64()),
        ("source", pa.string()),
        ("target", pa.string()),
        ("links", pa.string()),  # The user's own, if any.
    ]
)
_MAX_TOKENS = 150


@dataclass
class Miner:
    languages: tuple[Language, Language]
    side: int  # The anchor.
    aligner: Aligner | None  # None reads the samples' own links.
    dropped: Counter[str] = field(default_factory=Counter)

    def mine(self, samples: pa.Table) -> pa.Table:
        samples = samples.sort_by([("pair", "ascending"), ("name", "ascending")])
        pairs = self._aligned(samples)
        anchor, other = self.languages[self.side], self.languages[1 - self.side]
        words = Counter(word for pair in pairs.values() for word in _inner_words(pair))
        sample_of = defaultdict(list)
        for name, pair in rows_of(samples, "name", "pair"):
            sample_of[name] += [pairs[pair]] if pair in pairs else []

        rows = []
        for name, sample in sorted(sample_of.items()):
            if name.istitle() and words[name.lower()] > words[name]:
                self.dropped["common_word"] += 1
                continue
            translations = [
                t for t in translations_of(name, sample, anchor, other) if _may_be_name(t.text, other)
            ]
            self.dropped["no_steady_translation"] += not translations
            for text, _, supporters in translations:
                entry = (text, name) if self.side else (name, text)
                certainty = len(supporters) / (len(sample) + 1)
                for pair in supporters[: 2 * MAX_VOTES]:
                    sentences = (pair.other, pair.anchor) if self.side else (pair.anchor, pair.other)
                    rows.append((*entry, certainty, *sentences))
        return table_of(rows, EVIDENCE)

    def _aligned(self, samples: pa.Table) -> dict[int, AlignedPair]:
        pairs: dict[int, AlignedPair] = {}
        for key, line, source, target, links in rows_of(samples, "pair", "line", "source", "target", "links"):
            if key in pairs:
                continue
            texts = source, target
            spans = [
                language.spans(text) if self.aligner else _between_spaces(text)
                for language, text in zip(self.languages, texts, strict=True)
            ]
            if self.aligner and max(map(len, spans)) > _MAX_TOKENS:
                continue
            pair = pairs[key] = AlignedPair(
                texts[self.side], texts[1 - self.side], spans[self.side], spans[1 - self.side]
            )
            if not self.aligner:
                given = parse_links(links, line + 1, *map(len, spans))
                pair.links = [(j, i) for i, j in given] if self.side else given
        if self.aligner:
            tokens = [
                (_tokens(p.anchor, p.anchor_spans), _tokens(p.other, p.other_spans)) for p in pairs.values()
            ]
            for pair, found in zip(pairs.values(), self.aligner(tokens), strict=True):
                pair.links = found
        return pairs


def _tokens(text: str, spans: list[Span]) -> list[str]:
    return [text[start:end] for start, end in spans]


def _between_spaces(text: str) -> list[Span]:
    """Less the punctuation that raw text leaves at a token's ends."""
    return [
        token.span(1) if token[1] else token.span()
        for token in re.finditer(r"(?:[^\w\s]*(\w(?:\S*\w)?))?\S*(?<=\S)", text)
        if token[0]
    ]


def _inner_words(pair: AlignedPair) -> Iterator[str]:
    """The words whose capital means something."""
    return (pair.anchor[start:end] for start, end in pair.anchor_spans if start > 1)


def _may_be_name(text: str, language: Language) -> bool:
    if "\t" in text or len(text) < 2:
        return False
    return not language.cased or not text.split()[0].islower()
