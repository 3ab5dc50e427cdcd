"""What Russian and Czech share: endings by case, prepositions that govern them, and agreement in gender."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import ClassVar, NamedTuple

from entaug.lib.entries import LOC, PER, TERM
from entaug.lib.forms import ACC, CASES, GEN, GENDERS, LOCATIVE, NOM, ON, Form
from entaug.lib.languages.declension import Declining, Paradigm, one_form
from entaug.lib.languages.slots import Edit, Name, Pass, Slot, form_key, sightings_in
from entaug.lib.languages.tokenizing import opens_sentence
from entaug.lib.text.words import word_set

PERSON, NOUN, ADJECTIVE = "person", "noun", "adjective"
_MAX_WORDS, _MAX_PARADIGMS = 6, 24
_FOREIGN_WORD = 0.25  # The chance that a word beside a name's head stays as it is: New in New York.
# How often each case stands with no preposition, and as the subject of the verb beside it.
_OF_A_THING, _OF_A_PERSON = (0.42, 0.42, 0.04, 0.06, 0.03, 0.03), (0.65, 0.2, 0.04, 0.06, 0.04, 0.01)
_OF_AN_OWNER, _OF_A_SUBJECT = (0.25, 0.65, 0.03, 0.03, 0.02, 0.02), (0.96, 0.005, 0.015, 0.015, 0.005, 0)
_WORD_BEFORE = re.compile(r"(?<![\w-])(\w+) $")
_WORD_AFTER = re.compile(r" (\w+)(?: (\w+))?")
_OPENING, _CLOSING = '«„"“', '»“"”'
_CASE_OF_ROLE = {"of": GEN, "'s": GEN, "in": LOCATIVE, "to": ACC, "into": ACC}


class DeclinedWord(NamedTuple):
    forms: tuple[str, ...]
    gender: str
    part: str  # PERSON, NOUN or ADJECTIVE.
    prior: float


class Declension(NamedTuple):
    stem: re.Pattern[str]
    endings: tuple[str, ...]
    genders: tuple[str, ...]
    parts: tuple[str, ...]
    prior: float


def declensions(table: str) -> list[Declension]:
    """Each line has the end of a stem, six endings in the order of CASES, genders, parts, and a prior."""
    rows = (line.split() for line in table.strip().splitlines())
    return [
        Declension(
            re.compile(f"(?:{stem})$"),
            tuple(ending.strip("-") for ending in endings),
            tuple(genders.split(",")),
            tuple(parts.split(",")),
            float(prior),
        )
        for stem, *endings, genders, parts, prior in rows
    ]


class Slavic(Declining):
    inflects_for_gender = True
    capitalizes_each_word = False
    table: ClassVar[list[Declension]]
    governs: ClassVar[dict[str, frozenset[str]]]  # Each preposition's cases.
    short: ClassVar[dict[str, str]]  # The plain form of a preposition that has a longer one.
    inside: ClassVar[str]  # The usual word for "in".
    spatial = word_set("")  # Prepositions that depend on that choice.
    conjunctions = word_set("")
    clitics = word_set("")  # They may stand between a subject and its verb.
    refers_back: ClassVar[re.Pattern[str]]  # Pronouns that have a gender.

    def tense_gender(self, word: str) -> str:
        """The gender that a verb in the past shows. Empty for any other word."""
        raise NotImplementedError

    def voiced(self, preposition: str, name: str) -> str:
        """A preposition as it is written before a name. Empty if that cannot be told."""
        raise NotImplementedError

    def may_agree(self, word: str) -> bool:
        """Whether a word beside a name may be its adjective or participle."""
        raise NotImplementedError

    def known_words(self, word: str) -> Iterable[DeclinedWord]:
        """From a lexicon."""
        return ()

    def paradigms(self, name: str) -> Iterable[Paradigm]:
        words = name.split(" ")
        found = [*self._people(words), *self._things(words)] if len(words) <= _MAX_WORDS else []
        kept = [
            paradigm
            for is_person in (True, False)
            for paradigm in sorted(
                (one for one in found if one.is_person == is_person), key=lambda one: -one.prior
            )[:_MAX_PARADIGMS]
        ]
        # Any name may be left as it is, and a long one is known in the nominative alone.
        forms = (name,) * len(CASES) if found else (name, *[""] * (len(CASES) - 1))
        last_resort = [Paradigm(forms, gender, False, 0.002) for gender in GENDERS]
        return [*kept, *last_resort, *(Paradigm(forms, gender, True, 0.002) for gender in "mf")]

    def _people(self, words: list[str]) -> Iterator[Paradigm]:
        for gender, share in (("m", 0.75), ("f", 0.25)):
            options = [
                [_fixed(word, gender, 0.5)] if word.islower() else self._options(word, PERSON, gender)[:3]
                for word in words
            ]
            yield from _joined(options, gender, True, share)

    def _things(self, words: list[str]) -> Iterator[Paradigm]:
        """The head declines, and the adjectives before it. What follows it stays: Rada bezpečnosti."""
        for at, head in enumerate(words):
            rest = [[_fixed(word, "", 0.4 if word.istitle() else 0.9)] for word in words[at + 1 :]]
            for gender in GENDERS:
                before = [
                    self._options(word, ADJECTIVE, gender)
                    or [_fixed(word, gender, 0.01 if self._is_adjective(word) else _FOREIGN_WORD)]
                    for word in words[:at]
                ]
                share = 0.05 if rest and self._is_adjective(head) else 1
                yield from _joined([*before, self._options(head, NOUN, gender), *rest], gender, False, share)

    def _is_adjective(self, word: str) -> bool:
        return any(one.part == ADJECTIVE for one in _words(self, word))

    def _options(self, word: str, part: str, gender: str) -> list[DeclinedWord]:
        return [one for one in _words(self, word) if one.part == part and one.gender == gender]

    def word_bases(self, word: str) -> Iterable[str]:
        for declension in self.table:
            for ending in filter(word.endswith, declension.endings[1:]):
                stem = word[: len(word) - len(ending)]
                if len(stem) > 1 and declension.stem.search(stem):
                    yield stem + declension.endings[0]

    def use(self, text: str, start: int, end: int, role: str) -> str:
        """The preposition, or the name's part and the gender of its verb."""
        before = self._before(text, start)
        if before in self.governs:
            return before
        if text[start - 1 : start] in tuple(_OPENING) and text[end : end + 1] in tuple(_CLOSING):
            return "quoted"
        after = _WORD_AFTER.match(text, end)
        verb = (after[2] if after[1] in self.clitics else after[1]) if after else ""
        gender = self.tense_gender(verb) if verb else ""
        if gender and (before in self.conjunctions or opens_sentence(text, start)):
            return f"subject:{gender}"
        if role == "subject" and (gender := gender or self.tense_gender(before)):
            return f"subject:{gender}"
        return "owner" if role in ("of", "'s") else "subject:" if role == "subject" else ""

    def chances(self, use: str, paradigm: Paradigm) -> Sequence[float]:
        if cases := self.governs.get(use):
            return [(case in cases) / len(cases) for case in CASES]
        if use == "quoted":
            return (0.8, 0.08, 0.03, 0.03, 0.03, 0.03)  # After a noun such as "company" it does not decline.
        if use == "subject:":
            return _OF_A_PERSON
        if use.startswith("subject:"):
            agrees = use == f"subject:{paradigm.gender}"
            return (_OF_A_SUBJECT[0] if agrees else 0.04, *_OF_A_SUBJECT[1:])
        return _OF_AN_OWNER if use == "owner" else _OF_A_PERSON if paradigm.is_person else _OF_A_THING

    def inflected(self, name: Name, votes: Mapping[str, int], listed: Sequence[Form], gender: str) -> Name:
        name = super().inflected(name, votes, listed, gender)
        habit = name.habit
        counts = dict.fromkeys((self.inside, self.on, "quoted", "all"), 0)
        for (form, use), n in sightings_in(votes).items():
            counts["all"] += n
            if use == "quoted" or (
                use in counts and LOCATIVE in habit.inflection.cases.get(form_key(form), ())
            ):
                counts[use] += n
        takes_on = counts[self.on] > counts[self.inside] or any(ON in form.labels for form in listed)
        own_gender = habit.inflection.agreement if name.tag == PER else ""
        return name._replace(
            habit=habit._replace(
                locative=self.on if takes_on else self.inside,
                article="quoted" if 2 * counts["quoted"] > counts["all"] else "none",
                gender=own_gender or habit.gender,
            )
        )

    def _before(self, text: str, start: int) -> str:
        found = _WORD_BEFORE.search(text, max(0, start - 30), start)
        word = found[1].lower() if found else ""
        return self.short.get(word, word)

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        """Its lead is the preposition. Its kind says whether the name is in quotes, as a company's may be."""
        if reason := self.longer_name(text, start, end):
            return reason
        is_quoted = text[start - 1 : start] in tuple(_OPENING)
        if is_quoted != (text[end : end + 1] in tuple(_CLOSING)) and old.tag != PER:
            return Pass.LONGER_NAME
        first = start - is_quoted
        before, opens = self._before(text, first), opens_sentence(text, start)
        cases = old.habit.inflection.cases.get(form_key(text[start:end]), frozenset())
        if before in self.governs:
            cases &= self.governs[before]
        elif opens and NOM in cases and (len(cases) < len(CASES) or self._agrees_with_verb(text, end, old)):
            cases = frozenset({NOM})
        elif not self._follows_a_locative(text, first):
            cases -= {LOCATIVE}
        if not cases:
            return Pass.FORM
        written = _WORD_BEFORE.search(text, max(0, first - 30), first)
        lead = text[written.start() : start] if written and before in self.governs else ""
        after = re.match(r"\W{0,2}(,?) (\w+)", text[end:])
        agrees = (
            (NOM in cases and (len(cases) < len(CASES) - 1 or not before or before in self.conjunctions))
            or (not lead and bool(before) and self.may_agree(before))
            or text[:first].rstrip().endswith(tuple(_CLOSING))
            or bool(after and (after[1] or text[end] == ",") and self.may_agree(after[2]))
            or bool(self.refers_back.search(text, end))
        )
        kind = "quoted" if is_quoted and old.tag != PER else "plain"
        return Slot(start - len(lead), end, kind, lead, opens=opens and not lead, agrees=agrees, cases=cases)

    def _agrees_with_verb(self, text: str, end: int, old: Name) -> bool:
        after = _WORD_AFTER.match(text, end)
        return not after or self.tense_gender(after[1]) in ("", old.habit.inflection.agreement)

    def _follows_a_locative(self, text: str, start: int) -> bool:
        """A preposition may govern a name from afar: after an adjective, or in a list."""
        words = (self.short.get(word, word) for word in text[:start].lower().split()[-8:])
        return any(LOCATIVE in self.governs.get(word, ()) for word in words)

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        word = self._before(slot.lead.rstrip(_OPENING), len(slot.lead.rstrip(_OPENING)))
        cases = slot.cases
        hinted = _CASE_OF_ROLE.get(slot.role)
        if hinted in cases and (word in (self.inside, self.on) if hinted != GEN else not word):
            cases = frozenset({hinted})
        if not (form := one_form(new, cases)):
            return Pass.FORM
        if (slot.kind == "quoted") != (new.habit.article == "quoted"):
            return Pass.PUNCTUATION
        is_bare = not word and cases != {GEN}  # It may be a subject.
        if slot.agrees or PER in (old.tag, new.tag) or (is_bare and NOM in cases):
            # A taught name of no known gender takes the likeliest, or it would get no pairs.
            own = new.habit.inflection.agreement or (
                _unmarked(new) if new.is_borrower or new.tag == TERM else ""
            )
            if not own or own != old.habit.inflection.agreement:
                return Pass.AGREEMENT
        if new.tag != PER and old.habit.locative != new.habit.locative:
            if cases == {LOCATIVE} and word == old.habit.locative and slot.role not in ("on", "about"):
                word = new.habit.locative
            elif word in self.spatial or (not word and LOCATIVE in cases):
                return Pass.ARTICLE
        if word == self.on and old.tag == LOC and LOCATIVE in cases and new.habit.locative != self.on:
            return Pass.ARTICLE
        if not word:
            return Edit(slot.start, slot.end, form)
        if not (word := self.voiced(word, form)):
            return Pass.ARTICLE
        word = word.capitalize() if slot.lead[0].isupper() else word
        return Edit(slot.start, slot.end, word + slot.lead[slot.lead.index(" ") :] + form)


@lru_cache(1 << 15)
def _words(language: Slavic, word: str) -> list[DeclinedWord]:
    """The likeliest first. Where a lexicon knows the word, the table's guesses count for less."""
    known = list(language.known_words(word))
    found = list(known)
    for stem_ends, endings, genders, parts, prior in language.table:
        stem = word[: len(word) - len(endings[0])]
        if stem and word.endswith(endings[0]) and stem_ends.search(stem):
            forms = tuple(stem + ending for ending in endings)
            for gender, part in product(genders, parts):
                doubt = 0.1 if any(one.part == part == NOUN for one in known) else 1
                found.append(DeclinedWord(forms, gender, part, prior * doubt))
    return sorted(found, key=lambda one: -one.prior)


def _unmarked(name: Name) -> str:
    return "f" if name.text.endswith(("a", "а", "я")) else "m"


def _fixed(word: str, gender: str, prior: float) -> DeclinedWord:
    return DeclinedWord((word,) * len(CASES), gender, NOUN, prior)


def _joined(
    options: list[list[DeclinedWord]], gender: str, is_person: bool, share: float
) -> Iterator[Paradigm]:
    for words in product(*options):
        forms = tuple(map(" ".join, zip(*(word.forms for word in words), strict=True)))
        yield Paradigm(forms, gender, is_person, share * math.prod(word.prior for word in words))
