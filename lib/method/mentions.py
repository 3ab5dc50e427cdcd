"""Finding mentions: a source name in the source sentence, and its translation in the target."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import ahocorasick_rs

from entaug.lib.languages.language import Language, Span
from entaug.lib.text.addresses import addresses
from entaug.lib.text.tokens import tokenizations
from entaug.lib.text.view import View, folded, plain, readable


class Occurrence(NamedTuple):
    """A source name in a sentence. It is a mention if `target` is not empty."""

    source: str
    start: int
    end: int
    target: str = ""
    target_start: int = 0
    target_end: int = 0


def _spellings(name: str, language: Language) -> tuple[str, ...]:
    """The name's own spelling comes first."""
    forms = tokenizations(plain(name) or name)
    if len(forms) == 1:
        return language.spellings(forms[0])
    return tuple(dict.fromkeys(spelling for form in forms for spelling in language.spellings(form)))


spellings = lru_cache(1 << 16)(_spellings)


class Searched:
    """A sentence, made ready for any number of searches. Its spans are those of `text`, the folded view."""

    __slots__ = ("_addresses", "_language", "_origin", "searchable", "text", "view")

    def __init__(self, raw: str, language: Language) -> None:
        self._language = language
        self.view = View(raw)
        self.text = folded(self.view.text)
        self.searchable, self._origin = language.searchable(self.text)
        self._addresses: dict[int, Span] | None = None  # By each of their characters.

    def span_of(self, start: int, end: int) -> Span:
        """Of a match in `searchable`."""
        return (start, end) if self._origin is None else (self._origin[start], self._origin[end - 1] + 1)

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether the span cuts no word and no address. A name may be a whole address: Amazon.com."""
        if self._addresses is None:
            self._addresses = {at: span for span in addresses(self.text) for at in range(*span)}
        around = self._addresses and (self._addresses.get(start) or self._addresses.get(end - 1))
        if around and (around[0] < start or end < around[1]):
            return False
        return self._language.is_whole(self.text, start, end)

    def places(self, name: str) -> Iterator[Span]:
        for spelling in spellings(name, self._language):
            at = self.searchable.find(spelling)
            while at >= 0:
                if self.stands_alone(*(span := self.span_of(at, at + len(spelling)))):
                    yield span
                at = self.searchable.find(spelling, at + 1)


class Taken:
    """The characters of a sentence that names have taken. A check costs no more as they fill up."""

    __slots__ = ("_marks",)

    def __init__(self, length: int) -> None:
        self._marks = bytearray(length)

    def is_free(self, start: int, end: int) -> bool:
        return self._marks.find(1, start, end) < 0

    def take(self, start: int, end: int) -> None:
        self._marks[start:end] = b"\1" * (end - start)


class NameFinder:
    """Finds names in sentences of one language: whole words, longest name first."""

    def __init__(self, names: Iterable[str], language: Language) -> None:
        self._language = language
        by_spelling: dict[str, str] = {}
        others: dict[str, str] = {}
        for name in sorted(names):
            own, *rest = _spellings(name, language)
            by_spelling[own] = name
            for spelling in rest:
                others[spelling] = name
        for spelling, name in others.items():  # Of "AT&T" and "AT & T", each keeps its own.
            by_spelling.setdefault(spelling, name)
        self._names = list(by_spelling.values())
        self._search = ahocorasick_rs.AhoCorasick(list(by_spelling)).find_matches_as_indexes

    def touches(self, text: str) -> bool:
        """Whether any name stands in the text, as a whole word or not."""
        return bool(self._search(self._language.searchable(folded(readable(text)))[0]))

    def find(self, text: str) -> list[tuple[str, int, int]]:
        """Each name with its span, longest first."""
        sentence = Searched(text, self._language)
        return [(name, *sentence.view.raw_span(start, end)) for name, start, end in self.find_in(sentence)]

    def find_in(self, sentence: Searched) -> list[tuple[str, int, int]]:
        matches = self._search(sentence.searchable, True)
        if len(matches) > 1:
            matches.sort(key=lambda match: (match[1] - match[2], match[1]))
        found, taken = [], Taken(len(sentence.text))
        for index, first, last in matches:
            start, end = sentence.span_of(first, last)
            if taken.is_free(start, end) and sentence.stands_alone(start, end):
                taken.take(start, end)
                found.append((self._names[index], start, end))
        return found


def places(name: str, text: str, language: Language) -> list[Span]:
    """Where one name stands in a sentence as whole words."""
    sentence = Searched(text, language)
    return [sentence.view.raw_span(*span) for span in sentence.places(name)]


class MentionFinder:
    def __init__(self, entries: Iterable[tuple[str, str]], source: Language, target: Language) -> None:
        self._source, self._target = source, target
        self._translations: dict[str, tuple[str, ...]] = {}
        for name, translation in entries:
            known = (*self._translations.get(name, ()), translation)
            self._translations[name] = known if len(known) == 1 else tuple(sorted(known, key=_longest))
        self._names = NameFinder(self._translations, source)
        self.touches = self._names.touches

    def find(self, source: str, target: str) -> list[Occurrence]:
        """Every occurrence of a source name, each with its translation where the target has one."""
        sides = Searched(source, self._source), Searched(target, self._target)
        return [in_raw_text(found, *sides) for found in self.find_in(*sides)]

    def find_in(self, source: Searched, target: Searched) -> list[Occurrence]:
        names = self._names.find_in(source)
        if len(names) > 1:
            # Papua New Guinea takes its place before Guinea can.
            names.sort(key=lambda name: (-len(self._translations[name[0]][0]), name[1]))
        found, taken = [], Taken(len(target.text))
        offers: dict[str, Iterator[tuple[str, int, int]]] = {}
        first: dict[str, tuple[str, int, int]] = {}
        for name, start, end in names:
            if name not in offers:
                offers[name] = self._free_places(name, target, taken)
            # A translator may name once what the source names twice.
            place = next(offers[name], None) or first.get(name, ("", 0, 0))
            first.setdefault(name, place)
            found.append(Occurrence(name, start, end, *place))
        return found

    def _free_places(self, name: str, target: Searched, taken: Taken) -> Iterator[tuple[str, int, int]]:
        for translation in self._translations[name]:
            for start, end in target.places(translation):
                if taken.is_free(start, end):
                    taken.take(start, end)
                    yield translation, start, end


def in_raw_text(found: Occurrence, source: Searched, target: Searched) -> Occurrence:
    if source.view.text is source.view.raw and target.view.text is target.view.raw:
        return found
    place = target.view.raw_span(found.target_start, found.target_end) if found.target else (0, 0)
    return Occurrence(found.source, *source.view.raw_span(found.start, found.end), found.target, *place)


def _longest(name: str) -> tuple[int, str]:
    return -len(name), name
