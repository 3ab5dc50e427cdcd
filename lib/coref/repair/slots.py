"""The English pronouns of a translation, and the places where one is missing, each with its source mention."""

from typing import NamedTuple

from entaug.lib.coref import fitted
from entaug.lib.coref.analysis.projection import Counterpart
from entaug.lib.coref.chains.referents import readings
from entaug.lib.coref.chains.resolver import Link
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import CASES, FORMS, THIRD_PERSON, case_of, is_expletive
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair.edits import Translations, Weights, cluster_score

# How often a system writes each word, by the true reading; from `benchmarks.coref_fit`.
# These rates are what lets a pronoun that no hypothesis has compete.
ERROR_RATES: dict[str, dict[str, float]] = fitted.table("repair", "error_rates")
_STRAY = 0.005  # The chance of any reading, whatever the chain says: the parse or the alignment may be wrong.


class PronounSlot(NamedTuple):
    mention: Mention
    link: Link
    sentence: Parse
    at: int
    old: str  # The reading of its word, or `who` or `which`. Empty where `at` is a verb with no subject.
    others: list[str]  # The same, in the other hypotheses.

    @property
    def case(self) -> str:
        return case_of(self.sentence, self.at) if self.old else "subject"

    def form(self, reading: str) -> str:
        return FORMS[reading][CASES.index(self.case)]

    def fits(self, reading: str) -> bool:
        is_relative = self.old in ("who", "which")
        return self.old in (reading, FORMS[reading][-1]) or (is_relative and reading == "they")

    def changes_number(self, reading: str) -> bool:
        return not self.old or (reading == "they") != (self.old == "they")

    def scores(self, weights: Weights) -> dict[str, float]:
        """Each reading's cluster score, summed over the antecedents. With equal weights, Bayes's rule."""
        # The word to be edited counts as much as all the other hypotheses together.
        votes = [*self.others, *([self.old] * max(1, len(self.others)) if self.old else [])]
        found = dict.fromkeys(FORMS, 0.0)
        for reading in FORMS:
            frequency = sum(ERROR_RATES[word][reading] for word in votes) / len(votes) if votes else 1.0
            for chance, own in self._antecedents():
                found[reading] += cluster_score(chance, own[reading] + _STRAY, frequency, weights) ** 3
        return found

    def _antecedents(self) -> list[tuple[float, dict[str, float]]]:
        mention, entity = self.mention, self.link.entity
        plural = entity.plural if mention.plural is None else mention.plural
        found = [(self.link.certainty, readings(entity.person, entity.female, plural))]
        for rival, chance in self.link.rivals:
            person, female, plural = (rival.person, rival.female, rival.plural) if rival else (0.0, 0.0, None)
            plural = plural if mention.plural is None else mention.plural
            found.append((chance, readings(mention.person + person, mention.female + female, plural)))
        return found


def slot_of(mention: Mention, link: Link, translations: Translations) -> PronounSlot | None:
    if mention.is_nominal or not translations or not translations[0]:
        return None
    sentence, place = translations[0]
    old, *others = (word_in(*one) if one else "" for one in translations)
    if not old and not place.is_missing:
        return None
    return PronounSlot(mention, link, sentence, place.at, old, [word for word in others if word])


def word_in(sentence: Parse, place: Counterpart) -> str:
    """The key of ERROR_RATES for what stands there, if any."""
    word = sentence[place.at].lower
    if place.is_missing or is_expletive(sentence, place.at):
        return ""
    return word if word in ("who", "which") else THIRD_PERSON.get(word, "")
