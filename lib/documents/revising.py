"""Revising the translated sentences of one document: first its words, and then what must agree with them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from entaug.lib.coref.parsing.syntax import Parser
from entaug.lib.documents import cues
from entaug.lib.documents.cues import Cued, Cuing
from entaug.lib.documents.reading import HE, SHE, Person, Phrase, Threads, read_document
from entaug.lib.documents.wording import Outlier, Wording, use_at
from entaug.lib.entries import Entry
from entaug.lib.languages import language
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.terms import TermMatcher
from entaug.lib.models.decoding import Decoder
from entaug.lib.text.changes import differing_words
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.lines import Revision, Segment
from entaug.lib.translating.placing import Placer
from entaug.lib.translating.steps import Work, together
from entaug.lib.translating.terms import Terms

WORD, GENDER, PRONOUN = "word", "gender", "pronoun"
_EARLIER = 3  # The sentences that a language model is shown.
_THING = "The {} is here, and"


class Reviser:
    def __init__(self, decoder: Decoder, langs: tuple[str, str], parse: Parser) -> None:
        self._decoder, self._parse = decoder, parse
        self._languages = source, target = language(langs[0]), language(langs[1])
        self._letters = Letters(decoder, morphology(source), morphology(target))
        self._wording = Wording(decoder, self._letters, self._languages)
        self._cuing, self._starts = Cuing(decoder, self._letters, target), dict[str, str]()

    def __call__(self, sentences: Sequence[Segment]) -> Work[list[Segment]]:
        if len(sentences) < 2:
            return list(sentences)
        reading = read_document(self._parse([one.source for one in sentences]))
        if self._decoder.can_score:
            sentences = yield from self._with_one_word(sentences, reading)
        return (yield from together(self._agreeing(at, sentences, reading) for at in range(len(sentences))))

    @cached_property
    def _matcher(self) -> TermMatcher:
        return TermMatcher((), *self._languages)

    def _with_one_word(self, sentences: Sequence[Segment], reading: Threads) -> Work[list[Segment]]:
        """A phrase that the glossary has anything to say about is left to it."""
        groups = []
        for places in reading.recurring:
            firsts = list({place.sentence: place for place in reversed(places)}.values())[::-1]
            if firsts[1:] and not any(
                sentences[place.sentence].has_a_term_in(place.start, place.end) for place in places
            ):
                groups.append(firsts)
        wanted = defaultdict(list)
        for own in (yield from together(self._wording.wanted(places, sentences) for places in groups)):
            for one in own:
                wanted[one.place.sentence].append(one)
        return (yield from together(self._reworded(one, wanted[at]) for at, one in enumerate(sentences)))

    def _reworded(self, sentence: Segment, wanted: Sequence[Outlier]) -> Work[Segment]:
        for one in wanted:
            terms = Terms(sentence.text, [use_at(one.place, one.entry)], self._placer(sentence.source), False)
            text = yield from terms.if_it_fits(sentence.taken)
            reason = f"“{one.entry.source}” is “{one.entry.target}” in sentence {one.first + 1}."
            sentence = _changed(sentence, text, WORD, reason)
        return sentence

    def _placer(self, source: str) -> Placer:
        return Placer(source, self._matcher, self._decoder, self._letters)

    def _agreeing(self, at: int, sentences: Sequence[Segment], reading: Threads) -> Work[Segment]:
        sentence = sentences[at]
        if not (sentence.text.strip() and self._decoder.takes(sentence.source)):
            return sentence
        person, antecedent = reading.people.get(at), reading.antecedents.get(at)
        reasons = {
            GENDER: person and f"“{person.text}” is a {'wo' * (person.sex == SHE)}man, by {person.evidence}.",
            PRONOUN: antecedent and f"“it” is the “{antecedent.base}” of sentence {antecedent.sentence + 1}.",
        }
        for kind, reason in reasons.items():
            if not reason:
                continue
            if self._decoder.reads_terms:
                earlier = [one.source for one in sentences[max(at - _EARLIER, 0) : at]]
                text = (
                    (yield from self._cuing.with_context(sentence.source, sentence.text, earlier))
                    if at
                    else sentence.text
                )
            elif not self._decoder.can_score:
                continue
            elif kind == GENDER and person:
                text = yield from self._gendered(sentence, person)
            elif antecedent:
                text = yield from self._with_pronoun(sentence, antecedent, sentences[antecedent.sentence])
            sentence = _changed(sentence, text, kind, reason)
        return sentence

    def _start(self, cue: str) -> Work[str]:
        if cue not in self._starts:
            self._starts[cue] = yield from cues.translation_of(cue)
        return self._starts[cue]

    def _cued(self, cue: str, start: str, source: str) -> Cued:
        return cues.with_cue(cue, start, self._letters.readable(source), self._languages[0])

    def _gendered(self, sentence: Segment, person: Person) -> Work[str]:
        """A model's default is a man."""
        both = []
        for sex in (person.sex, HE if person.sex == SHE else SHE):
            start = yield from self._start(cues.ABOUT[sex])
            both.append(self._cued(cues.ABOUT[sex], start, sentence.source))
        if not all(one.start for one in both):
            return sentence.text
        return (
            yield from self._cuing.agreeing(
                sentence.source, sentence.text, both[0], both[1], person.sex == SHE
            )
        )

    def _with_pronoun(self, sentence: Segment, antecedent: Phrase, earlier: Segment) -> Work[str]:
        """The cue names the thing by the word that it was given."""
        if not (word := (yield from self._wording.rendering(antecedent, earlier._replace(taken=())))):
            return sentence.text
        cue, at = _THING.format(word), _THING.index("{")
        start = yield from cues.translation_of(cue)
        place = antecedent._replace(start=at, end=at + len(word))
        if not self._matcher.places(use_at(place, Entry(word, word)), start):
            return sentence.text
        own, other = self._cued(cue, start, sentence.source), Cued(sentence.source, "")
        return (
            yield from self._cuing.agreeing(sentence.source, sentence.text, own, other, True, only_small=True)
        )


def _changed(sentence: Segment, text: str, kind: str, reason: str) -> Segment:
    """Unless that costs it a term of the glossary."""
    if text == sentence.text or (revised := sentence.with_text(text)) is None:
        return sentence
    old, new = differing_words(sentence.text, text)
    return revised._replace(edits=(*sentence.edits, Revision(kind, old, new, reason)))
