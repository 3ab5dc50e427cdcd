"""Parsing and aligning documents: all the slow work, which every coref command starts with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from entaug.lib.coref.analysis.projection import Pair
from entaug.lib.coref.chains.external import place_chains
from entaug.lib.coref.files.annotations import Annotation
from entaug.lib.coref.mentions import spanish
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.syntax import Parse, Parser
from entaug.lib.models.aligners import Aligner


class Text(NamedTuple):
    """A source document and its translations: each of those has a sentence for each source sentence."""

    id: str
    source: Sequence[str]
    translations: Sequence[Sequence[str]]
    chains: Annotation | None = None


class Analysis(NamedTuple):
    sentences: list[Parse]
    mentions: list[Mention]
    given: dict[Mention, str] | None
    translations: list[list[Pair]]


@dataclass(frozen=True)
class Analyser:
    spanish: Parser
    english: Parser
    align: Aligner
    # Whether the aligner learns from what it aligns, and so should see every document at once.
    learns: bool = False
    neural: Callable[[str, Sequence[list[str]]], Annotation] | None = None

    def __call__(self, texts: Iterable[Text]) -> Iterator[Analysis]:
        """A model's floats change with its batch. One document a batch makes each independent of the others."""
        for batch in [list(texts)] if self.learns else ([text] for text in texts):
            sources = [self.spanish(text.source) for text in batch]
            pairs = self._pairs(batch, sources)
            for text, sentences in zip(batch, sources, strict=True):
                translations = [
                    [pairs[both] for both in zip(text.source, own, strict=True)] for own in text.translations
                ]
                yield Analysis(sentences, *self._mentions(text, sentences), translations)

    def _pairs(self, texts: Sequence[Text], sources: Sequence[list[Parse]]) -> dict[tuple[str, str], Pair]:
        """Systems share most sentences, and each is aligned once."""
        distinct = {
            (source.text, target): source
            for text, sentences in zip(texts, sources, strict=True)
            for translation in text.translations
            for source, target in zip(sentences, translation, strict=True)
        }
        parsed = list(zip(distinct.values(), self.english([target for _, target in distinct]), strict=True))
        links = self.align([(source.tokens, target.tokens) for source, target in parsed])
        return {key: Pair(*both, own) for key, both, own in zip(distinct, parsed, links, strict=True)}

    def _mentions(
        self, text: Text, sentences: list[Parse]
    ) -> tuple[list[Mention], dict[Mention, str] | None]:
        found = [
            mention for number, own in enumerate(sentences) for mention in spanish.find_mentions(own, number)
        ]
        chains = text.chains or (self.neural and self.neural(text.id, [own.tokens for own in sentences]))
        if not chains:
            return found, None
        given = place_chains(chains, sentences, found)
        return sorted(dict.fromkeys([*found, *given]), key=lambda mention: mention.place), given
