"""Languages with cases. Each way to decline a name is a hypothesis, and the corpus weighs them.

A form is written only if nearly all the weight is on it. So a name that was seen twice has the forms
that follow from those two, and no others.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from entaug.lib.entries import PER, WORK
from entaug.lib.forms import CASES, GENDERS, NO_ARTICLE, NOM, ON, Form
from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import Inflection, Name, Sightings, form_key, sightings_in
from entaug.lib.text.sound import distance, likeness

_SURE, _POSSIBLE = 0.9, 0.03
_NOISE = 0.004  # The chance of a mention that the paradigm cannot explain.
_OTHER_GENDER = 0.05  # The chance that the other side's pronouns mislead.
_COGNATE = 0.6  # Names that sound this much alike are one name, spelt twice.
_PER_LETTER = 1.5  # In nats: what a base form loses for each letter by which it differs from its cognate.
_LOOKS_OBLIQUE = 9
_MAX_WORDS, _MAX_BASES = 6, 60


class Paradigm(NamedTuple):
    forms: tuple[str, ...]  # In the order of CASES. A form that does not exist is empty.
    gender: str
    is_person: bool
    prior: float


class Declining(Language):
    inflects = True
    cases: tuple[str, ...] = CASES
    on = ""  # The word for "in" that some places take in place of the usual one.

    def paradigms(self, name: str) -> Iterable[Paradigm]:
        """Each way in which a name in its base form may decline."""
        raise NotImplementedError

    def word_bases(self, word: str) -> Iterable[str]:
        """The base forms that one word may come from."""
        raise NotImplementedError

    def chances(self, use: str, paradigm: Paradigm) -> Sequence[float]:
        """Of a use, with each case."""
        raise NotImplementedError

    def weight(self, paradigm: Paradigm, name: Name, votes: Mapping[str, int]) -> float:
        """Before any form was seen."""
        return paradigm.prior if paradigm.is_person == (name.tag == PER) else 0

    def is_derived(self, form: str, translation: str) -> bool:
        """Whether a word is made from the name, and is no form of it."""
        return False

    def looks_oblique(self, name: str, translation: str) -> bool:
        """Whether it has an ending that few base forms have."""
        return False

    def forms(self, name: str) -> tuple[str, ...]:
        found = dict.fromkeys(form for paradigm in _paradigms(self, name) for form in paradigm.forms)
        found |= dict.fromkeys(form.replace("ё", "е") for form in found)  # As most writers have it.
        return tuple(form for form in found if form and form != name)

    def base_form(self, seen: Sightings, translation: str) -> tuple[str, set[str]]:
        seen = {key: n for key, n in seen.items() if not self.is_derived(key[0], translation)}
        counts: dict[str, int] = defaultdict(int)
        for (form, _), n in sorted(seen.items()):
            counts[form] += n
        if not counts:
            return "", set()
        commonest = sorted(counts, key=lambda form: -counts[form])[:2]
        is_cognate = max(likeness(form, translation) for form in commonest) >= _COGNATE

        def merit(base: str) -> float:
            logs = [math.log(one.prior) + self._evidence(one, seen) for one in _paradigms(self, base)]
            total = max(logs) + math.log(sum(math.exp(log - max(logs)) for log in logs))
            total -= _LOOKS_OBLIQUE * self.looks_oblique(base, translation)
            return total - _PER_LETTER * distance(base, translation) * is_cognate

        base = max(sorted({base for form in commonest for base in self._bases(form)}), key=merit)
        return base, counts.keys() & {base, *self.forms(base)}

    def _bases(self, form: str) -> Iterator[str]:
        yield form
        words = form.split(" ")
        if len(words) <= _MAX_WORDS:
            options = [dict.fromkeys((word, *self.word_bases(word))) for word in words[:3]]
            bases = (" ".join((*first, *words[3:])) for first in product(*options))
            yield from islice((base for base in bases if form in self.forms(base)), _MAX_BASES)

    def _evidence(self, paradigm: Paradigm, seen: Sightings) -> float:
        """Mentions of one kind repeat each other, so many count for little more than a few."""
        keys, total = list(map(form_key, paradigm.forms)), 0.0
        for (form, use), n in seen.items():
            key = form_key(form)
            # The best case, not the sum: a name that never changes must not win just by fitting everywhere.
            chance = max(
                (p for p, own in zip(self.chances(use, paradigm), keys, strict=False) if own == key),
                default=0,
            )
            total += (1 + math.log(n)) * math.log(chance + _NOISE)
        return total

    def inflected(self, name: Name, votes: Mapping[str, int], listed: Sequence[Form], gender: str) -> Name:
        given = {label: form.text for form in listed for label in form.labels}
        stated = next((label for label in (*GENDERS, NO_ARTICLE) if label in given), "")
        weighed = self._weighed(name, votes, listed, stated or gender, is_stated=bool(stated))
        forms: dict[str, str] = {}
        cases: dict[str, frozenset[str]] = defaultdict(frozenset)
        for at, case in enumerate(self.cases):
            shares = _shares((paradigm.forms[at], weight) for paradigm, weight in weighed)
            for form, share in ({given[case]: 1.0} if case in given else shares).items():
                if form and share >= _SURE:
                    forms[case] = form
                if form and share >= _POSSIBLE:
                    cases[form_key(form)] |= {case}
        genders = _shares((paradigm.gender, weight) for paradigm, weight in weighed)
        agreement = stated or next((own for own, share in genders.items() if share >= _SURE), "")
        return name._replace(habit=name.habit._replace(inflection=Inflection(forms, dict(cases), agreement)))

    def _weighed(
        self, name: Name, votes: Mapping[str, int], listed: Sequence[Form], gender: str, is_stated: bool
    ) -> list[tuple[Paradigm, float]]:
        """The weights sum to 1."""
        seen, logs = sightings_in(votes), []
        for paradigm in _paradigms(self, name.text):
            if not (weight := self.weight(paradigm, name, votes)):
                continue
            if name.tag == WORK and len(set(paradigm.forms)) == 1:
                weight *= 2  # A title or a product more often stays as it is.
            if gender and paradigm.gender != gender and (is_stated or paradigm.is_person):
                weight *= _NOISE if is_stated else _OTHER_GENDER
            by_case = dict(zip(self.cases, paradigm.forms, strict=False))
            for text, labels in listed:
                fits = text in paradigm.forms and all(by_case.get(label, text) == text for label in labels)
                weight *= 1 if fits else _NOISE
            logs.append((paradigm, math.log(weight or 1e-300) + self._evidence(paradigm, seen)))
        best = max((log for _, log in logs), default=0)
        total = sum(math.exp(log - best) for _, log in logs)
        return [(paradigm, math.exp(log - best) / total) for paradigm, log in logs]

    def shown_forms(self, name: Name) -> list[Form]:
        inflection = name.habit.inflection
        labels: dict[str, list[str]] = defaultdict(list)
        for case, form in inflection.forms.items():
            labels[form].append(case)
        if inflection.agreement:
            labels[inflection.forms.get(NOM, name.text)].append(inflection.agreement)
        if name.habit.locative and name.habit.locative == self.on:
            labels[inflection.forms.get(NOM, name.text)].append(ON)
        return [Form(form, tuple(own)) for form, own in labels.items()]


def one_form(name: Name, cases: Iterable[str]) -> str:
    """The form that is right in all these cases, if there is one."""
    forms = {name.habit.inflection.forms.get(case, "") for case in cases}
    return forms.pop() if len(forms) == 1 else ""


@lru_cache(1 << 14)
def _paradigms(language: Declining, name: str) -> tuple[Paradigm, ...]:
    return tuple(language.paradigms(name)) if name.strip() else (Paradigm((name,), "", False, 1),)


def _shares(weighed: Iterable[tuple[str, float]]) -> dict[str, float]:
    shares: dict[str, float] = defaultdict(float)
    for value, weight in weighed:
        shares[value] += weight
    return shares


def governing(prepositions: Mapping[tuple[str, ...], str]) -> dict[str, frozenset[str]]:
    """Each preposition's cases, from the prepositions of each set of cases."""
    return {word: frozenset(cases) for cases, words in prepositions.items() for word in words.split()}
