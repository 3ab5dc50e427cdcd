"""The exact policy in a pair: a source name in the source sentence, and its translation in the target."""

from collections.abc import Iterable
from typing import NamedTuple

from entaug.lib.languages.language import Language
from entaug.lib.matching.exact import (
    NameFinder,
    Searched,
    form_spellings,
    listed_by_name,
    longest_first,
    shared_out,
    spellings,
)
from entaug.lib.text.view import Span, View, folded


class Occurrence(NamedTuple):
    """A source name in a sentence. It is a mention if `target` is not empty."""

    source: str
    start: int
    end: int
    target: str = ""
    target_start: int = 0
    target_end: int = 0


class Offer(NamedTuple):
    translation: str
    spelling: str
    rank: int


class MentionFinder:
    """An entry is a source, a target and, if it has one, its cell of forms.

    With `by_stem`, in a language whose grammar is not known, any word that starts like a name may be its form.
    """

    def __init__(
        self, entries: Iterable[tuple[str, ...]], source: Language, target: Language, by_stem: bool = False
    ) -> None:
        self.languages, self._by_stem = (source, target), by_stem
        self.translations: dict[str, tuple[str, ...]] = {}
        with_forms = []
        for name, translation, *cell in entries:
            if cell and cell[0]:
                with_forms.append((name, translation, cell[0]))
            known = (*self.translations.get(name, ()), translation)
            self.translations[name] = known if len(known) == 1 else tuple(sorted(known, key=longest_first))
        self.listed = listed_by_name(with_forms, self.languages)
        self._has_one_form = not (target.inflects or self.listed[1])
        self.names = NameFinder(self.translations, source, self.listed[0], by_stem)

    def find(self, source: str, target: str) -> list[Occurrence]:
        """Every occurrence of a source name, each with its translation where the target has one."""
        views = View(source), View(target)
        return [
            in_raw_text(one, *views)
            for one in self.find_in_views(folded(views[0].text), folded(views[1].text))
        ]

    def find_in_views(self, source: str, target: str) -> list[Occurrence]:
        """The same, in texts that are folded views already."""
        if not (names := self.names.find_in_view(source)):
            return []
        found = self._translated(names, Searched(target, self.languages[1]))
        if exact := self.names.exact:  # A word that only starts like a name is one where its translation is.
            return [one for one in found if one.target or source[one.start : one.end] in exact]
        return found

    def offers(self, name: str) -> list[Offer]:
        """What to look for in a target that goes with this name. Of the places found, the first ranks best."""
        found, language = list[Offer](), self.languages[1]
        for one in self.translations[name]:
            listed = self.listed[1].get(one, ())
            if listed or language.inflects:
                found += [Offer(one, form, len(found)) for form in form_spellings(one, listed, language)[1]]
            else:
                found += [Offer(one, own, at) for at, own in enumerate(spellings(one, language), len(found))]
        return found

    def _places(self, translation: str, sentence: Searched) -> list[Span]:
        if self._has_one_form:
            return sentence.places(translation)
        return sentence.places_of_forms(translation, self.listed[1].get(translation, ()), self._by_stem)

    def _translated(self, names: list[tuple[str, int, int]], sentence: Searched) -> list[Occurrence]:
        if len(names) == 1:  # The usual case, in which no two names compete for a place.
            for translation in self.translations[names[0][0]]:
                if spans := self._places(translation, sentence):
                    return [Occurrence(*names[0], translation, *spans[0])]
            return [Occurrence(*names[0])]
        # Papua New Guinea takes its place before Guinea can.
        names.sort(key=lambda name: (-len(self.translations[name[0]][0]), name[1]))

        def offered(name: str) -> list[tuple[int, int, str]]:
            return [(*span, one) for one in self.translations[name] for span in self._places(one, sentence)]

        found = []
        first: dict[str, tuple[int, int, str]] = {}
        places = shared_out([name for name, _, _ in names], offered, len(sentence.text))
        for name, place in zip(names, places, strict=True):
            # A translator may name once what the source names twice.
            earliest = first.setdefault(name[0], place or (0, 0, ""))
            start, end, translation = place or earliest
            found.append(Occurrence(*name, translation, start, end))
        return found


def in_raw_text(found: Occurrence, source: View, target: View) -> Occurrence:
    place = target.raw_span(found.target_start, found.target_end) if found.target else (0, 0)
    return Occurrence(found.source, *source.raw_span(found.start, found.end), found.target, *place)
