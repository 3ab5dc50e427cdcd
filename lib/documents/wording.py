"""One word for one thing: of the model's own renderings of a recurring name or noun phrase, one is used throughout."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from entaug.lib.coref.repair.edits import Weights
from entaug.lib.coref.repair.wording import word_scores
from entaug.lib.documents.reading import Phrase
from entaug.lib.entries import Entry
from entaug.lib.languages.language import Language
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.terms import TermMatcher, Use
from entaug.lib.models.decoding import Decoder
from entaug.lib.text.view import Span
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.lines import Segment
from entaug.lib.translating.placing import Placer
from entaug.lib.translating.steps import Work, together

_WORD = re.compile(r"[^\W_]+")


class Outlier(NamedTuple):
    """A mention that has another word than the one that was chosen."""

    place: Phrase
    entry: Entry
    rendering: str
    first: int  # The first sentence that has the chosen word.


def use_at(place: Phrase, entry: Entry) -> Use:
    return Use(place.start, place.end, (entry,), place.is_plural)


def base_form(words: str, target: Language) -> str:
    """Without its articles, and with a lone word as the lexicon lists it."""
    spans = [word.span() for word in _WORD.finditer(words) if not target.is_function_word(word[0])]
    words, rules = words[spans[0][0] : spans[-1][1]] if spans else "", morphology(target)
    lemmas = [lemma for lemma in rules.lemmas(words) if lemma[:3] == rules.lower(words)[:3]]
    lemma = max(sorted(lemmas), key=lambda one: (one == rules.lower(words), -len(one)), default="")
    return (
        words
        if not lemma or lemma == rules.lower(words)
        else rules.capitalized(lemma)
        if words[0].isupper()
        else lemma
    )


def has_word(place: Phrase, word: str, text: str, languages: tuple[Language, Language]) -> bool:
    """In any form, and also inside a compound."""
    use = use_at(place._replace(is_plural=True), Entry(place.base, word))
    return word.lower() in text.lower() or bool(TermMatcher((), *languages).places(use, text))


@dataclass(frozen=True)
class Wording:
    decoder: Decoder
    letters: Letters
    languages: tuple[Language, Language]

    def wanted(self, places: Sequence[Phrase], sentences: Sequence[Segment]) -> Work[list[Outlier]]:
        """`places` are those of one phrase, in different sentences."""
        base, texts = places[0].base, [sentences[place.sentence].text for place in places]
        if all(base in text for text in texts) or self._share_a_word(places, sentences):
            return []
        found = yield from together(self.rendering(place, sentences[place.sentence]) for place in places)
        known = {place: word for place, word in zip(places, found, strict=True) if word}
        words = [word for word, _ in Counter(known.values()).most_common()]
        # Two forms of a word, or a word and its compound, are one rendering.
        same = {
            word: next(one for one in sorted(words, key=len) if self._has(places[0], one, word))
            for word in words
        }
        if len(set(same.values())) < 2:
            return []
        options = []
        for place, word in known.items():
            others = sentences[place.sentence].options
            options.append(
                [
                    same[word],
                    *(one for text in others for one in {*same.values()} if self._has(place, one, text)),
                ]
            )
        # A word that was left in the source language, or that no lexicon has, is seldom the one to spread.
        votes = [1.0 if self._is_sound(base, word) else 0.2 for word in known.values()]
        scores, as_they_are = word_scores(options, votes, Weights())
        best = max(scores, key=lambda word: round(scores[word], 9))
        if scores[best] <= as_they_are or not self._is_sound(base, best):
            return []
        first = next(place.sentence for place, word in known.items() if same[word] == best)
        return [
            Outlier(place, Entry(base, best), word, first)
            for place, word in known.items()
            if not self._has(place, best, sentences[place.sentence].text)
        ]

    def rendering(self, place: Phrase, sentence: Segment) -> Work[str]:
        """In its base form. Empty where the translation has no word for it, or has it as a verb."""
        span = yield from self.span_of(place, sentence)
        word = base_form(sentence.text[slice(*span)], self.languages[1]) if span else ""
        return "" if self.languages[1].capitalizes_nouns and word.islower() else word

    def span_of(self, place: Phrase, sentence: Segment) -> Work[Span | None]:
        placer = Placer(sentence.source, TermMatcher((), *self.languages), self.decoder, self.letters)
        return placer.place_of(use_at(place, Entry(place.base, "")), sentence.text, sentence.taken)

    def _has(self, place: Phrase, word: str, text: str) -> bool:
        return has_word(place, word, text, self.languages)

    def _is_sound(self, base: str, word: str) -> bool:
        """A name may be any word. A common noun's must be in the lexicon, and no copy of the source's."""
        if not (base.islower() or base.isupper()):
            return True
        rules, parts = morphology(self.languages[1]), _WORD.findall(word)
        is_known = not rules.has_lexicon or all(rules.is_words(one) or len(one) < 4 for one in parts)
        return is_known and word.lower() != base.lower()

    def _share_a_word(self, places: Sequence[Phrase], sentences: Sequence[Segment]) -> bool:
        """A word that stands in just the phrase's sentences is its translation, and no model need be asked."""
        target, numbers = self.languages[1], {place.sentence for place in places}
        first = sentences[places[0].sentence]
        words = [
            base_form(word, target)
            for word in _WORD.findall(first.text)
            if len(word) > 3 and not target.is_function_word(word) and word not in first.source
            if word.istitle() or not target.capitalizes_nouns
        ]
        return any(
            all((word.lower() in one.text.lower()) == (at in numbers) for at, one in enumerate(sentences))
            for word in words
        )
