"""The inflected policy in a pair: a glossary's entries in a source, and their translations in a target.

Every command that judges a translation asks here, so they agree on what a miss is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import ahocorasick_rs

from entaug.lib.entries import LOC, ORG, PER, TERM, Entry
from entaug.lib.languages import language
from entaug.lib.languages.language import Language
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.exact import forms_of, listed_forms, shared_out, spellings
from entaug.lib.matching.inflected import MARKED, WORD, Inflected
from entaug.lib.text.placeholders import placeholders
from entaug.lib.text.view import Span, plain

_PEOPLE_AND_PLACES = {PER.lower(), LOC.lower(), "person", "place", "location"}


class Use(NamedTuple):
    """A source name in a sentence."""

    start: int
    end: int
    entries: tuple[Entry, ...]  # One for each of its translations.
    is_inflected: bool = False
    has_article: bool = False  # One that belongs to the sentence, as in "the Hague" and not in "The Trial".

    @property
    def name(self) -> str:
        return self.entries[0].source

    @property
    def wanted(self) -> str:
        """For a message."""
        return f"{self.name} → {' | '.join(entry.target for entry in self.entries)}"

    @property
    def is_word(self) -> bool:
        """Whether it is a common word or phrase, whose translation inflects freely."""
        return self.name.islower() or all(
            one.target.islower() and one.target.isalpha() for one in self.entries
        )


class Found(NamedTuple):
    """A translation in a sentence."""

    start: int
    end: int
    entry: Entry


class TermMatcher:
    """`is_given` is for terms that come with their sentence, which are known to stand there in some form."""

    def __init__(
        self, entries: Iterable[Entry], source: Language, target: Language, is_given: bool = False
    ) -> None:
        self.source, self.target, self._is_given = source, target, is_given
        self._entries: dict[str, tuple[Entry, ...]] = defaultdict(tuple)
        for entry in entries:
            self._entries[plain(entry.source)] += (entry,)
        names = (name for own in self._entries.values() for entry in own for name in entry[:2])
        self._marked = {word for name in names if "&" in name or "_" in name for word in MARKED.findall(name)}
        # Working out the forms of every name would take minutes, so a cheap trace finds those worth trying.
        by_trace: dict[str, list[str]] = defaultdict(list)
        for name, own in self._entries.items():
            for form in (name, *(form for entry in own if entry.forms for form in self._listed(entry, 0))):
                by_trace[max(self._traces(form), key=len)].append(name)
        self._by_trace = list(by_trace.values())
        self._search = ahocorasick_rs.AhoCorasick(list(by_trace)).find_matches_as_indexes

    def _traces(self, name: str) -> list[str]:
        """The start of each word, which any form of it has too."""
        rules = morphology(self.source)
        small = rules.lower(name).replace("ё", "е").replace("ß", "ss")
        if not self.source.spaced:
            small = spellings(small, self.source)[-1]
        words = WORD.findall(small) or [small or " "]
        if not self.source.spaced or rules.before or rules.after:
            return words
        return [f" {word[: max(2, len(word) - 3)] if self.source.inflects else word}" for word in words]

    def _listed(self, entry: Entry, side: int) -> list[str]:
        sides = listed_forms(entry.forms, entry.source, entry.target, (self.source, self.target))
        return [form.text for form in sides[side]]

    def _candidates(self, text: Inflected) -> Iterable[str]:
        if self._is_given or not self._entries:
            return self._entries
        lemmas = (lemma for word in text.words for lemma in text.morphology.lemmas(word[0]))
        traces = " ".join(["", *WORD.findall(text.small.searchable), *lemmas, text.small.searchable])
        traces = traces.replace("ё", "е").replace("ß", "ss")
        names = {name for index, _, _ in self._search(traces, True) for name in self._by_trace[index]}
        return [
            name
            for name in sorted(names)
            if all(one in traces for one in self._traces(name))
            or any(one.forms for one in self._entries[name])
        ]

    def uses(self, source: str) -> list[Use]:
        """In order. Of names that overlap, the longest counts. None is inside a placeholder."""
        text = Inflected(source, self.source, self._marked)
        found = [
            Use(*text.view.raw_span(*span), self._entries[name], is_inflected, text.has_article(span[0]))
            for name in self._candidates(text)
            for span, is_inflected in self._places_of_source(name, text)
            if text.stands_alone(span)
        ]
        if not found:
            return []
        hidden = placeholders(source)
        found.sort(
            key=lambda use: (use.start - use.end, use.is_inflected, use.name != source[use.start : use.end])
        )
        shown = [
            use
            for use in found
            if not any(
                start <= use.start and use.end <= end and (start, end) != use[:2] for start, end in hidden
            )
        ]
        return sorted(filter(None, shared_out(shown, lambda use: [use], len(source))))

    def _places_of_source(self, name: str, text: Inflected) -> list[tuple[Span, bool]]:
        entries, rules = self._entries[name], text.morphology
        forms = forms_of(name, self.source, (form for entry in entries for form in self._listed(entry, 0)))
        places = [(span, form) for form in forms for span in text.as_written(form)]
        found = [(span, False) for span, form in places if text.has_case_of(span, form)]
        is_person_or_place = any(entry.tag.lower() in _PEOPLE_AND_PLACES for entry in entries)
        may_be_verb = self._is_given or any(
            morphology(self.target).may_be_verb(entry.target) for entry in entries
        )
        for span in (
            text.inflected(name, name.islower()) if self.source.inflects or not is_person_or_place else ()
        ):
            pairs = zip(WORD.findall(text.text[slice(*span)]), WORD.findall(name), strict=False)
            changed = [word for word, base in pairs if rules.lower(word) != rules.lower(base)]
            # Williams is no plural of William, but Lancers is one of Lancer.
            is_plural = all(map(rules.is_noun_form, changed)) and (
                name.islower()
                or name.isupper()
                or self.source.inflects
                or entries[0].tag
                or all(map(rules.is_common, changed))
            )
            if changed and (is_plural or (may_be_verb and name.islower())) and text.has_case_of(span, name):
                found.append((span, True))
        if self._is_given:
            loose = [(span, False) for span, _ in places] or [
                (span, True) for span in text.inflected(name, True)
            ]
            return found or loose
        return [one for one in found if not self._is_only_a_word(one[0], name, text)]

    def _is_only_a_word(self, span: Span, name: str, text: Inflected) -> bool:
        """At a sentence's start a capital tells nothing: "Will you come?" and "Will came."."""
        if not (name.isalpha() and text.morphology.is_common(name)):
            return False
        if name.isupper():  # Nor does it where all are capitals: "CONTACT US".
            return text.text.isupper() and len(text.words) > 1
        return name.istitle() and text.opens(span[0]) and self.source.reads_as_a_word(text.text, *span)

    def translations(self, uses: Sequence[Use], target: str) -> list[Found | None]:
        """For each use, where the target has it. A place serves once, and the longest translation first."""
        if not uses:
            return []
        text = Inflected(target, self.target, self._marked)
        order = sorted(range(len(uses)), key=lambda at: -max(len(entry.target) for entry in uses[at].entries))
        alike = (uses[at]._replace(start=0, end=0) for at in order)
        places = shared_out(alike, lambda use: self._places_of_target(use, text), len(text.text))
        return [
            place and Found(*text.view.raw_span(place.start, place.end), place.entry)
            for _, place in sorted(zip(order, places, strict=True))
        ]

    def renders(self, name: str, source: str, target: str) -> bool:
        """Whether the target has a translation for one of the glossary's names, which the source is known to have."""
        name, uses = plain(name), self.uses(source)
        if all(plain(use.name) != name for use in uses):
            uses = [Use(0, 0, self._entries[name])]
        found = zip(uses, self.translations(uses, target), strict=True)
        return any(place for use, place in found if plain(use.name) == name)

    def is_title(self, use: Use) -> bool:
        """Whether an article at its start is never to change: by its tag, or since the source has one too."""
        kinds = {entry.tag.lower() for entry in use.entries} - {
            "",
            TERM.lower(),
            ORG.lower(),
            *_PEOPLE_AND_PLACES,
        }
        return not use.has_article and (bool(kinds) or self.source.is_article(use.name.split()[0]))

    def article(self, use: Use, entry: Entry) -> str:
        """The entry's own, if the sentence may change it: "of the Guard" is "der Wache", by the entry "Die Wache"."""
        first, _, rest = entry.target.partition(" ")
        return first if use.has_article and rest and self.target.is_article(first) else ""

    def translation(self, use: Use, entry: Entry) -> str:
        """Without such an article."""
        return entry.target.removeprefix(self.article(use, entry)).lstrip()

    def forms(self, use: Use, entry: Entry) -> list[str]:
        """The translation, and those of its forms that the glossary lists or the grammar allows."""
        return forms_of(self.translation(use, entry), self.target, self._listed(entry, 1))

    def places(self, use: Use, target: str) -> list[Span]:
        """All that might serve one use."""
        text = Inflected(target, self.target, self._marked)
        return [text.view.raw_span(one.start, one.end) for one in self._places_of_target(use, text)]

    def _places_of_target(self, use: Use, text: Inflected) -> Iterator[Found]:
        """The surest first."""
        entries = sorted(use.entries, key=lambda entry: -len(entry.target))
        for entry in entries:
            own = {
                span
                for form in self.forms(use, entry)
                for span in text.as_written(form)
                if text.has_case_of(span, form)
            }
            yield from (Found(*span, entry) for span in sorted(own, key=lambda span: (span[0], -span[1])))
        for entry in entries:
            yield from (
                Found(*span, entry)
                for span in self._other_forms(use, plain(self.translation(use, entry)), text)
            )

    def _other_forms(self, use: Use, name: str, text: Inflected) -> Iterator[Span]:
        is_free = use.is_word or use.is_inflected
        if is_free or self.target.inflects:
            spans = text.inflected(name, is_free or not self.target.knows_grammar)
            # German makes a noun of any word, with a capital.
            yield from (
                span
                for span in spans
                if text.has_case_of(span, name) or (use.is_word and self.target.capitalizes_nouns)
            )
        article, _, rest = name.partition(" ")
        if rest and self.target.is_article(article):  # Declined, or in one word with a preposition: du Caire.
            spans = (span for span in text.as_written(rest) if text.has_case_of(span, rest))
            yield from (span for span in spans if text.has_article(span[0]) and not self.is_title(use))
        yield from text.in_compounds(name, anywhere=use.is_word)
        yield from text.by_stem(name)


def matcher_of(entries: Sequence[Entry], langs: tuple[str, str]) -> TermMatcher | None:
    return TermMatcher(entries, language(langs[0]), language(langs[1])) if entries else None


def uses_in_line(
    line: str, terms: Sequence[Entry], glossary: TermMatcher | None, source: Language, target: Language
) -> tuple[TermMatcher | None, list[Use]]:
    """A line's own terms go before the glossary's. Either matcher can then find the translations of both."""
    uses = glossary.uses(line) if glossary else []
    if not terms:
        return glossary, uses
    matcher = TermMatcher(terms, source, target, is_given=True)
    own = matcher.uses(line)
    others = (use for use in uses if not any(one.start < use.end and use.start < one.end for one in own))
    return matcher, sorted([*own, *others])
