"""Translating lines: the plain translation of each sentence first, and then the glossary where that misses it."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, groupby
from typing import NamedTuple

from entaug.lib.formats.sources import SourceLine
from entaug.lib.glossary.checking import MISSED, UNTRANSLATED, faults
from entaug.lib.languages import language
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.terms import TermMatcher, Use, uses_in_line
from entaug.lib.models.decoding import Decoder, Request
from entaug.lib.text.placeholders import filled
from entaug.lib.text.sentences import halves, sentences
from entaug.lib.text.view import ENTITY, Span
from entaug.lib.translating.capitals import in_capitals_like, in_small_letters
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.lossless import MOST_CUTS, Lossless, Piece, joined
from entaug.lib.translating.messages import Unwrapped
from entaug.lib.translating.placing import Placer
from entaug.lib.translating.steps import Work, carry_out, together
from entaug.lib.translating.terms import SPLIT, Terms, Won

# Of a name in one sentence. With more, a model loses count, and each attempt to fit them all is wasted.
_MOST_REPEATS = 4


class Revision(NamedTuple):
    """A change that the rest of its document made to a sentence."""

    kind: str
    old: str
    new: str
    reason: str


class Segment(NamedTuple):
    """Of a document, with its translation."""

    source: str
    text: str
    options: Sequence[str] = ()  # The beam's translations.
    uses: Sequence[Use] = ()  # Of the glossary.
    matcher: TermMatcher | None = None
    taken: Sequence[Span] = ()  # Where the translation has those.
    edits: tuple[Revision, ...] = ()
    strategy: str = ""  # The one that brought its terms in.

    def has_a_term_in(self, start: int, end: int) -> bool:
        return any(use.start < end and start < use.end for use in self.uses)

    def with_text(self, text: str) -> "Segment | None":
        """None if that text has fewer of the glossary's terms."""
        taken = [one[:2] for one in self.matcher.translations(self.uses, text) if one] if self.matcher else []
        return self._replace(text=text, taken=taken) if len(taken) >= len(self.taken) else None


Revise = Callable[[Sequence[Segment]], Work[list[Segment]]]


class TranslatedLine(NamedTuple):
    text: str
    terms: tuple[tuple[str, str], ...] = ()  # Each entry that the line holds and the translation has.
    is_changed: bool = False  # By the glossary.
    faults: tuple[tuple[str, str], ...] = ()  # Each kind, with the text that it is about.
    edits: tuple[Revision, ...] = ()
    strategies: tuple[str, ...] = ()  # For each sentence that missed a term, the one that brought it in.


class _Plain(NamedTuple):
    """A text's translation without the glossary."""

    source: str
    shown: str  # The source as the model sees it, at the same offsets.
    spans: list[Span]
    pieces: list[Piece]


_Uses = tuple[TermMatcher | None, list[Use]]
_Sentences = dict[Span, Segment]


def _inside(uses: Sequence[Use], span: Span) -> list[Use]:
    """With their places counted from the span's start."""
    start, end = span
    return [
        use._replace(start=use.start - start, end=use.end - start) for use in uses if start <= use.start < end
    ]


class LineTranslator:
    def __init__(
        self, decoder: Decoder, langs: tuple[str, str], beam: int, revise: Revise | None = None
    ) -> None:
        """`revise` is given the sentences of each document, once they are translated."""
        self._revise = revise
        self._decoder, self._langs, self._beam = decoder, langs, beam
        self._source, self._target = (language(code or "und") for code in langs)
        self._letters = Letters(decoder, morphology(self._source), morphology(self._target))
        self._lossless = Lossless(decoder, self._letters, self._target.spaced)

    def translate(
        self, lines: Sequence[SourceLine], glossary: TermMatcher | None = None
    ) -> list[TranslatedLine]:
        messages = [Unwrapped(line.text, self._langs[0] and self._source.code) for line in lines]
        # All of this pass ends before the next starts. Its batches, and so its floats, owe nothing to the glossary.
        first = together(together(map(self._plain, one.texts)) for one in messages)
        plain = carry_out(first, self._decoder, self._beam)
        uses = cache(partial(uses_in_line, glossary=glossary, source=self._source, target=self._target))
        second = together(
            together([self._with_terms(one, uses(one.source, tuple(line.terms))) for one in own])
            for line, own in zip(lines, plain, strict=True)
        )
        fitted = carry_out(second, self._decoder, self._beam)
        revised = self._revised(lines, fitted) if self._revise else fitted
        found = []
        for line, message, own, before, after in zip(lines, messages, plain, fitted, revised, strict=True):
            text = message.rebuilt(list(map(self._text, own, after)))
            one = self._checked(line.text, uses(line.text, tuple(line.terms)), text, own)
            is_changed = list(map(self._text, own, before)) != list(map(self._without_terms, own))
            segments = [sentence for part in after for sentence in part.values()]
            edits = tuple(edit for sentence in segments for edit in sentence.edits)
            strategies = tuple(sentence.strategy for sentence in segments if sentence.strategy)
            found.append(one._replace(is_changed=is_changed, edits=edits, strategies=strategies))
        return found

    def _revised(self, lines: Sequence[SourceLine], fitted: list[list[_Sentences]]) -> list[list[_Sentences]]:
        assert self._revise
        runs = groupby(
            enumerate(lines), lambda one: (one[0],) if one[1].document is None else one[1].document
        )
        documents = [
            [one for at, _ in run for part in fitted[at] for one in part.values()] for _, run in runs
        ]
        revised = chain.from_iterable(
            carry_out(together(map(self._revise, documents)), self._decoder, self._beam)
        )
        return [[{span: next(revised) for span in part} for part in own] for own in fitted]

    def _text(self, plain: _Plain, own: _Sentences) -> str:
        return self._finished(plain, list(own), [one.text for one in own.values()])

    def n_best(self, lines: Sequence[str]) -> list[list[tuple[str, float]]]:
        """Up to a beam of translations for each line, the best first, with their mean log-probabilities."""
        return carry_out(together(map(self._n_best, lines)), self._decoder, self._beam)

    def _plain(self, line: str) -> Work[_Plain]:
        spans = sentences(line, self._source.code)
        texts = [in_small_letters(line[start:end], self._letters.source) for start, end in spans]
        shown = list(line)
        for (start, end), text in zip(spans, texts, strict=True):
            shown[start:end] = text
        return _Plain(
            line, "".join(shown), spans, (yield from together(map(self._lossless.translate, texts)))
        )

    def _n_best(self, line: str) -> Work[list[tuple[str, float]]]:
        plain = yield from self._plain(line)
        best: list[tuple[list[str], list[float]]] = [([], [])]
        for (start, end), piece in zip(plain.spans, plain.pieces, strict=True):
            options = list(dict.fromkeys(piece.options))
            scores = yield [Request(plain.shown[start:end], target=text) for text in options]
            grown = [
                ([*texts, text], [*logs, *own.logs])
                for texts, logs in best
                for text, own in zip(options, scores, strict=True)
            ]
            best = sorted(grown, key=lambda one: -sum(one[1]) / len(one[1]))[: self._beam]
        return [
            (self._finished(plain, plain.spans, texts), sum(logs) / max(len(logs), 1)) for texts, logs in best
        ]

    def _joined(self, line: str, spans: Sequence[Span], texts: Sequence[str]) -> str:
        return joined(line, spans, texts, self._target.spaced)

    def _finished(self, plain: _Plain, spans: Sequence[Span], texts: Sequence[str]) -> str:
        cased = [
            in_capitals_like(plain.source[start:end], text, morphology(self._target))
            if plain.source[start:end] != plain.shown[start:end]
            else text
            for (start, end), text in zip(spans, texts, strict=True)
        ]
        return self._joined(plain.source, spans, cased)

    def _without_terms(self, plain: _Plain) -> str:
        return self._finished(plain, plain.spans, [piece.text for piece in plain.pieces])

    def _with_terms(self, plain: _Plain, found: _Uses) -> Work[_Sentences]:
        (matcher, uses), spans, texts = found, plain.spans, [piece.text for piece in plain.pieces]
        options = {span: piece.options for span, piece in zip(spans, plain.pieces, strict=True)}
        results = list(map(Won, texts))
        if matcher and not all(matcher.translations(uses, self._without_terms(plain))):
            spans, texts = self._around(uses, plain.shown, spans, texts)
            works = (
                self._part(plain.shown, span, own, uses, matcher)
                for span, own in zip(spans, texts, strict=True)
            )
            results = yield from together(works)
        own = {}
        for span, (text, strategy) in zip(spans, results, strict=True):
            source, inside = plain.shown[slice(*span)], _inside(uses, span)
            one = Segment(source, text, options.get(span, ()), inside, matcher, strategy=strategy)
            own[span] = (self._revise and one.with_text(text)) or one
        return own

    def _checked(self, line: str, found: _Uses, text: str, plain: Sequence[_Plain]) -> TranslatedLine:
        matcher, uses = found
        places = matcher.translations(uses, text) if matcher else []
        used = tuple((place.entry.source, place.entry.target) for place in places if place)
        listed = faults(line, text, self._langs, uses, places)
        if not any(kind == UNTRANSLATED for kind, _ in listed):
            copied = (one for own in plain for piece in own.pieces for one in piece.copied)
            listed += [(UNTRANSLATED, one) for one in copied if one.lower() in text.lower()]
        listed += [(MISSED, use.wanted) for use, place in zip(uses, places, strict=True) if not place]
        return TranslatedLine(text, used, faults=tuple(dict.fromkeys(listed)))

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
    ) -> Work[Won]:
        """A sentence with its terms or, where it will not take them all at once, its halves with theirs."""
        source = line[slice(*span)]
        plain = (yield from self._lossless.translate(source)).text if plain is None else plain
        own = _inside(uses, span)
        if all(matcher.translations(own, plain)):
            return Won(plain)
        first, last = core = self._lossless.core(source)
        lead, trail = source[:first], source[last:]
        if (
            (lead or trail)
            and all(first <= use.start and use.end <= last for use in own)
            and plain.startswith(lead)
            and plain.endswith(trail)
        ):
            inner = plain[len(lead) : len(plain) - len(trail)]
            best = yield from self._part(source, core, inner, own, matcher, cuts)
            return best._replace(text=lead + best.text + trail)
        is_escaped = "</" in line or bool(ENTITY.search(line))
        terms = Terms(plain, own, Placer(source, matcher, self._decoder, self._letters), is_escaped)
        is_crowded = max(Counter(use.name for use in own).values()) > _MOST_REPEATS
        uncut = filled(source, [(use.start, use.end) for use in own], "X")  # No cut falls inside a name.
        parts = halves(uncut, anywhere=is_crowded or not self._decoder.takes(source))
        is_cut_first = is_crowded and bool(parts) and not terms.is_label
        best = Won(plain) if is_cut_first else (yield from terms.translate())
        if not (terms.judge.missed(best.text) and parts and (is_cut_first or cuts < MOST_CUTS)):
            return best
        works = (self._part(source, one, None, own, matcher, cuts + (not is_cut_first)) for one in parts)
        text = self._joined(source, parts, [half.text for half in (yield from together(works))])
        return best if best.text in terms.judge.fewest_missed([best.text, text]) else Won(text, SPLIT)
