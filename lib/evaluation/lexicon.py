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
from entaug.lib.matching.exact import NameFinder, forms_of, listed_by_name, spellings
from entaug.lib.matching.inflected import Inflected
from entaug.lib.matching.terms import Found, TermMatcher, Use
from entaug.lib.text.view import Span

_STEM = 4  # The fewest letters that show one word to be made from another.


class Lexicon:
    def __init__(
        self, entries: Iterable[Entry], source: Language, target: Language, is_given: bool = False
    ) -> None:
        self.source_language = source
        self._tags: dict[tuple[str, str], str] = {}
        self._entries: dict[str, list[Entry]] = defaultdict(list)  # By their source.
        self._sources: dict[str, list[str]] = defaultdict(list)
        cells, kept = [], []
        for entry in sorted(entries):
            name, translation = respaced(entry.source, source), respaced(entry.target, target)
            if name and translation and (name, translation) not in self._tags:
                self._tags[name, translation] = entry.tag or TERM
                cells.append((name, translation, entry.forms))
                kept.append(Entry(name, translation, entry.tag, forms=entry.forms))
                self._entries[name].append(kept[-1])
                self._sources[translation].append(name)
        self._matcher = TermMatcher(kept, source, target, is_given)
        self._listed = listed_by_name((row for row in cells if row[2]), (source, target))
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
        return self._entity(use, place.entry.target, reference.text[place.start : place.end], place[:2])

    def _unsourced(self, found: tuple[str, int, int], sentence: Sentence) -> ReferenceEntity:
        """Where it translates several names, the other translations of none of them are right."""
        (translation, start, end), names = found, self._sources[found[0]]
        entries = [one for one in self._entries[names[0]] if len(names) == 1 or one.target == translation]
        written = sentence.text[start:end]
        text = written if written in self._forms(translation) else translation
        entity = self._entity(Use(0, 0, tuple(entries)), translation, text, (start, end))
        return entity if len(names) == 1 else entity._replace(source="")

    def _forms(self, translation: str) -> list[str]:
        return forms_of(translation, self._target, self._listed[1].get(translation, ()))

    def _entity(self, use: Use, translation: str, text: str, span: Span) -> ReferenceEntity:
        forms = dict.fromkeys(form for one in use.entries for form in self._forms(one.target) if form != text)
        tag, places = self._tags[use.name, translation], partial(self._matcher.places, use)
        return ReferenceEntity(text, *span, tag, use.name, tuple(forms), translation, places)

    def insertions(self, source: str | None, reference: Sentence, output: Sentence) -> list[ReferenceEntity]:
        """The dictionary's names in the output that nothing in the source or the reference calls for."""
        found = sorted(self.names.find(output.text), key=lambda one: one[1])
        if not found:
            return []
        source = respaced(source or "", self.source_language)
        texts = Inflected(source, self.source_language), Inflected(reference.text, reference.language)
        # What translates a name of the source, as "Vereinigte Staaten von Amerika" holds "Amerika".
        uses = self._matcher.uses(source)
        right = [place[:2] for place in self._matcher.translations(uses, output.text) if place]
        called_for = {entry.target for use in uses for entry in use.entries}
        made_up = {
            name
            for name in {one[0] for one in found} - called_for
            if not (self._is_a_word(name) or self._has_basis(name, *texts) or self._is_in(reference, name))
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

    def _has_basis(self, translation: str, source: Inflected, reference: Inflected) -> bool:
        """Generous: any letter case and listed translation, and a word made from the name, as Italian is from Italy."""
        names, language = self._sources[translation], self.source_language
        forms = {form for name in names for one in self._entries[name] for form in self._forms(one.target)}
        if any(map(reference.as_written, forms)) or source.as_written(translation):
            return True
        written = (form for name in names for form in forms_of(name, language, self._listed[0].get(name, ())))
        traces = {own.lower() for form in written for own in spellings(form, language)}
        if not language.spaced:
            return any(trace in source.small.searchable for trace in traces)
        places = (name.lower() for name in names if self._tags[name, translation] == LOC)
        traces |= {name[:-1] for name in places if len(name) > _STEM}
        return any(re.search(rf"(?<!\w){re.escape(trace)}", source.small.searchable) for trace in traces)
