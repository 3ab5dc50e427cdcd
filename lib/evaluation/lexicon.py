"""A dictionary as evaluation uses it: the entities of a reference, and the names that an output makes up."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from entaug.lib.entries import LOC, ORG, PER, TERM, Entry
from entaug.lib.evaluation.metrics.matching import ReferenceEntity, Sentence, overlaps, respaced
from entaug.lib.hashing import fingerprint
from entaug.lib.languages.language import Language
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.exact import NameFinder, Searched, spellings
from entaug.lib.matching.terms import Found, TermMatcher, Use

_STEM = 4  # The fewest letters that show one word to be made from another.


class Lexicon:
    def __init__(
        self, entries: Iterable[Entry], source: Language, target: Language, is_given: bool = False
    ) -> None:
        self.source_language = source
        self._tags: dict[tuple[str, str], str] = {}
        self._targets: dict[str, list[str]] = defaultdict(list)
        self._sources: dict[str, list[str]] = defaultdict(list)
        cells, kept = [], []
        for entry in sorted(entries):
            name, translation = respaced(entry.source, source), respaced(entry.target, target)
            if name and translation and (name, translation) not in self._tags:
                self._tags[name, translation] = entry.tag or TERM
                cells.append((name, translation, entry.forms))
                kept.append(Entry(name, translation, entry.tag, forms=entry.forms))
                self._targets[name].append(translation)
                self._sources[translation].append(name)
        self._matcher = TermMatcher(kept, source, target, is_given)
        self._listed: tuple[dict[str, tuple[str, ...]], ...] = defaultdict(tuple), defaultdict(tuple)
        for entry in filter(lambda entry: entry.forms, kept):
            for side, listed in enumerate(self._listed):
                listed[entry[:2][side]] += tuple(self._matcher.listed(entry, side))
        self._target = target
        self.fingerprint = fingerprint(sorted(row if row[2] else row[:2] for row in cells))
        self.translations = list(self._sources)
        self.names = NameFinder(self.translations, target, self._listed[1])

    def entities(self, source: str | None, reference: Sentence) -> list[ReferenceEntity]:
        """The pair's mentions or, with no source, every translation that stands in the reference."""
        if source is None:
            alone = (self._unsourced(one, reference) for one in self.names.find(reference.text))
            return sorted(alone, key=lambda entity: entity.start)
        # A name that the source has twice and the reference once is one entity.
        uses = self._matcher.uses(respaced(source, self.source_language))
        found = zip(uses, self._matcher.translations(uses, reference.text), strict=True)
        entities = (self._sourced(use, place, reference) for use, place in found if place)
        return sorted(entities, key=lambda entity: entity.start)

    def _sourced(self, use: Use, place: Found, reference: Sentence) -> ReferenceEntity:
        entity = self._entity(place.entry.source, reference, place.entry.target, place.start, place.end)
        written = reference.text[place.start : place.end]
        forms = tuple(form for form in (entity.text, *entity.forms) if form != written)
        return entity._replace(text=written, forms=forms, places=partial(self._matcher.places, use))

    def _unsourced(self, found: tuple[str, int, int], sentence: Sentence) -> ReferenceEntity:
        names = self._sources[found[0]]
        entity = self._entity(names[0], sentence, *found)
        if len(names) == 1:
            return entity
        return entity._replace(
            source="", forms=tuple(one for one in self._forms(found[0]) if one != entity.text)
        )

    def _forms(self, translation: str) -> tuple[str, ...]:
        listed = self._listed[1].get(translation, ())
        return translation, *listed, *self._target.forms(translation)

    def _entity(
        self, name: str, sentence: Sentence, translation: str, start: int, end: int
    ) -> ReferenceEntity:
        written = sentence.text[start:end]
        text = written if written in self._forms(translation) else translation
        forms = dict.fromkeys(
            form for one in self._targets[name] for form in self._forms(one) if form != text
        )
        return ReferenceEntity(
            text, start, end, self._tags[name, translation], name, tuple(forms), translation
        )

    def insertions(self, source: str | None, reference: Sentence, output: Sentence) -> list[ReferenceEntity]:
        """The dictionary's names in the output that nothing in the source or the reference calls for."""
        found = sorted(self.names.find(output.text), key=lambda one: one[1])
        if not found:
            return []
        lowered = (
            Searched(respaced(source or "", self.source_language).casefold(), self.source_language),
            Searched(reference.text.casefold(), reference.language),
        )
        # What translates a name of the source, as "Vereinigte Staaten von Amerika" holds "Amerika".
        uses = self._matcher.uses(respaced(source or "", self.source_language))
        right = [place[:2] for place in self._matcher.translations(uses, output.text) if place]
        called_for = {entry.target for use in uses for entry in use.entries}
        made_up = {
            name
            for name in {one[0] for one in found} - called_for
            if not (self._is_a_word(name) or self._has_basis(name, *lowered) or self._is_in(reference, name))
        }
        return [
            self._unsourced(one, output)
            for one in found
            if one[0] in made_up and not overlaps(one[1:], right)
        ]

    def _is_a_word(self, translation: str) -> bool:
        """A common word also translates its source's synonyms, so that it is no sign of a fault."""
        rules, names = morphology(self.source_language), self._sources[translation]
        is_a_name = any(self._tags[name, translation] in (PER, LOC, ORG) for name in names)
        is_common = translation.islower() or all(name.islower() or rules.is_common(name) for name in names)
        return is_common and not is_a_name

    def _is_in(self, reference: Sentence, translation: str) -> bool:
        """In any form, and inside a compound too."""
        use = Use(0, 0, (Entry(self._sources[translation][0], translation),), is_inflected=True)
        return bool(self._matcher.places(use, reference.text))

    def _has_basis(self, translation: str, source: Searched, reference: Searched) -> bool:
        """Generous: any letter case, any listed translation, and in the source a part of a word too."""
        names = self._sources[translation]
        forms = {
            form.casefold() for name in names for one in self._targets[name] for form in self._forms(one)
        }
        if any(map(reference.places, forms)) or source.places(translation.casefold()):
            return True
        language, listed = self.source_language, self._listed[0]
        written = (form for name in names for form in (name, *listed.get(name, ()), *language.forms(name)))
        spelled = (own for form in written for own in spellings(form.casefold(), language))
        if any(own in source.searchable for own in spelled):
            return True
        # An adjective is often translated by its place: Chinese, Italian.
        places = (
            name.casefold() for name in names if self._tags[name, translation] == LOC and len(name) > _STEM
        )
        return language.spaced and any(
            re.search(rf"\b{re.escape(name[:-1])}", source.text) for name in places
        )
