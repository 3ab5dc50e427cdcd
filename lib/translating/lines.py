"""Translating lines: the plain translation of each sentence first, and then the glossary where that misses it."""

from collections.abc import Sequence
from typing import NamedTuple

from entaug.lib.entries import Entry
from entaug.lib.formats.sources import SourceLine
from entaug.lib.glossary.checking import MISSED, UNTRANSLATED, faults, unbroken
from entaug.lib.glossary.matching import TermMatcher, Use, uses_in_line
from entaug.lib.languages import language
from entaug.lib.languages.morphology import morphology
from entaug.lib.models.decoding import Decoder, Request
from entaug.lib.text.sentences import halves, sentences
from entaug.lib.text.view import Span
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.lossless import MOST_CUTS, Lossless, Piece, joined
from entaug.lib.translating.placing import Placer
from entaug.lib.translating.steps import Work, carry_out, together
from entaug.lib.translating.terms import Terms


class TranslatedLine(NamedTuple):
    text: str
    terms: tuple[tuple[str, str], ...] = ()  # Each entry that the line holds and the translation has.
    is_changed: bool = False  # By the glossary.
    faults: tuple[tuple[str, str], ...] = ()  # Each kind, with the text that it is about.


class LineTranslator:
    def __init__(self, decoder: Decoder, langs: tuple[str, str], beam: int) -> None:
        self._decoder, self._beam = decoder, beam
        self._source, self._target = (language(code or "und") for code in langs)
        self._letters = Letters(decoder, morphology(self._target))
        self._lossless = Lossless(decoder, self._letters, self._target.spaced)

    def translate(
        self, lines: Sequence[SourceLine], glossary: TermMatcher | None = None
    ) -> list[TranslatedLine]:
        # All of this pass ends before the next starts. Its batches, and so its floats, owe nothing to the glossary.
        plain = carry_out(together(self._plain(line.text) for line in lines), self._decoder, self._beam)
        works = (self._with_terms(*line, *own, glossary) for line, own in zip(lines, plain, strict=True))
        return carry_out(together(works), self._decoder, self._beam)

    def n_best(self, lines: Sequence[str]) -> list[list[tuple[str, float]]]:
        """Up to a beam of translations for each line, the best first, with their mean log-probabilities."""
        return carry_out(together(map(self._n_best, lines)), self._decoder, self._beam)

    def _plain(self, line: str) -> Work[tuple[list[Span], list[Piece]]]:
        spans = sentences(line, self._source.code)
        return spans, (yield from together(self._lossless.translate(line[start:end]) for start, end in spans))

    def _n_best(self, line: str) -> Work[list[tuple[str, float]]]:
        spans, pieces = yield from self._plain(line)
        best: list[tuple[list[str], list[float]]] = [([], [])]
        for (start, end), piece in zip(spans, pieces, strict=True):
            options = list(dict.fromkeys(piece.options))
            scores = yield [Request(line[start:end], target=text) for text in options]
            grown = [
                ([*texts, text], [*logs, *own.logs])
                for texts, logs in best
                for text, own in zip(options, scores, strict=True)
            ]
            best = sorted(grown, key=lambda one: -sum(one[1]) / len(one[1]))[: self._beam]
        return [(self._joined(line, spans, texts), sum(logs) / max(len(logs), 1)) for texts, logs in best]

    def _joined(self, line: str, spans: Sequence[Span], texts: Sequence[str]) -> str:
        return joined(line, spans, texts, self._target.spaced)

    def _with_terms(
        self,
        line: str,
        terms: Sequence[Entry],
        spans: list[Span],
        pieces: list[Piece],
        glossary: TermMatcher | None,
    ) -> Work[TranslatedLine]:
        texts = [piece.text for piece in pieces]
        text = plain = self._joined(line, spans, texts)
        matcher, uses = uses_in_line(line, terms, glossary, self._source, self._target)
        if matcher and not all(matcher.translations(uses, plain)):
            spans, texts = self._around(uses, line, spans, texts)
            works = (
                self._part(line, span, own, uses, matcher) for span, own in zip(spans, texts, strict=True)
            )
            text = self._joined(line, spans, (yield from together(works)))
        found = list(zip(uses, matcher.translations(uses, text) if matcher else (), strict=True))
        used = tuple((place.entry.source, place.entry.target) for _, place in found if place)
        listed = (
            *((UNTRANSLATED, one) for piece in pieces for one in piece.copied if one in text),
            *faults(
                unbroken(line, uses),
                unbroken(text, (place for _, place in found)),
                (self._source.code, self._target.code),
            ),
            *((MISSED, use.wanted) for use, place in found if not place),
        )
        return TranslatedLine(text, used, text != plain, tuple(dict.fromkeys(listed)))

    def _around(
        self, uses: Sequence[Use], line: str, spans: list[Span], texts: list[str]
    ) -> tuple[list[Span], list[str]]:
        """Joins the sentences that a name runs through: Mamma Mia! Here We Go Again."""
        for at in range(len(spans) - 1, 0, -1):
            if any(use.start < spans[at - 1][1] and spans[at][0] < use.end for use in uses):
                (start, middle), (second, end) = spans[at - 1 : at + 1]
                text = self._joined(
                    line[start:end],
                    [(0, middle - start), (second - start, end - start)],
                    texts[at - 1 : at + 1],
                )
                spans, texts = (
                    [*spans[: at - 1], (start, end), *spans[at + 1 :]],
                    [*texts[: at - 1], text, *texts[at + 1 :]],
                )
        return spans, texts

    def _part(
        self,
        line: str,
        span: Span,
        plain: str | None,
        uses: Sequence[Use],
        matcher: TermMatcher,
        cuts: int = 0,
    ) -> Work[str]:
        """A sentence with its terms or, where it will not take them all at once, its halves with theirs."""
        (start, end), source = span, line[slice(*span)]
        plain = (yield from self._lossless.translate(source)).text if plain is None else plain
        own = [
            use._replace(start=use.start - start, end=use.end - start)
            for use in uses
            if start <= use.start < end
        ]
        if all(matcher.translations(own, plain)):
            return plain
        first, last = core = self._lossless.core(source)
        lead, trail = source[:first], source[last:]
        if (lead or trail) and _are_inside(own, [core]) and plain.startswith(lead) and plain.endswith(trail):
            inner = plain[len(lead) : len(plain) - len(trail)]
            return lead + (yield from self._part(source, core, inner, own, matcher, cuts)) + trail
        terms = Terms(plain, own, Placer(source, matcher, self._decoder, self._letters), "</" in line)
        text = yield from terms.translate()
        if not terms.missed(text) or cuts == MOST_CUTS:
            return text
        if not _are_inside(own, parts := halves(source, anywhere=not self._decoder.takes(source))):
            return text
        texts = yield from together(self._part(source, one, None, own, matcher, cuts + 1) for one in parts)
        return terms.fewest_missed([text, self._joined(source, parts, texts)])[0]


def _are_inside(uses: Sequence[Use], spans: Sequence[Span]) -> bool:
    return all(any(start <= use.start and use.end <= end for start, end in spans) for use in uses)
