"""The exact policy: whole words with their own capitals, in the forms that the grammar or the dictionary gives."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from os.path import commonprefix
from typing import Any, TypeVar

import ahocorasick_rs

from entaug.lib.forms import Form, forms_by_side
from entaug.lib.languages.inflecting import FormRules
from entaug.lib.text.addresses import addresses
from entaug.lib.text.tokens import tokenizations
from entaug.lib.text.view import Span, View, folded, plain, readable, viewed

RawMatch = tuple[int, int, int]  # The number of a spelling, and its span in searchable text.
Listed = Mapping[str, tuple[str, ...]]
Key = TypeVar("Key", bound=Hashable)
Place = TypeVar("Place", bound=tuple[Any, ...])  # It starts with its span.
_TEXTS_AT_ONCE = 200
_ENDING = re.compile(r"[^\W\d_]{0,9}")  # Of a form that is known by its stem alone.
IN_HOST = (".", "-")  # Beside a name, a cheap sign that it may be part of a domain.


def _spellings(name: str, language: FormRules) -> tuple[str, ...]:
    """The name's own spelling comes first."""
    forms = tokenizations(folded(readable(name)).strip() or name)
    if len(forms) == 1:
        return language.spellings(forms[0])
    return tuple(dict.fromkeys(spelling for form in forms for spelling in language.spellings(form)))


spellings = lru_cache(1 << 16)(_spellings)


def forms_of(name: str, language: FormRules, listed: Iterable[str] = ()) -> list[str]:
    """The name itself, then the forms that the dictionary lists, then those that the grammar allows."""
    return list(dict.fromkeys([name, *listed, *language.forms(plain(name))]))


@lru_cache(1 << 15)
def form_spellings(name: str, listed: tuple[str, ...], language: FormRules) -> tuple[str, tuple[str, ...]]:
    """What all of a name's forms start with, and their spellings, the longest first."""
    forms = forms_of(name, language, listed)
    found = sorted({one for form in forms for one in _spellings(form, language)}, key=longest_first)
    return commonprefix(found), tuple(found)


@lru_cache(1 << 15)
def traces(name: str, language: FormRules) -> tuple[str, ...]:
    """The strings of which any mention of a name leaves one in a sentence, whatever its form."""
    if not language.inflects:
        return spellings(name, language)
    start, forms = form_spellings(name, (), language)
    start = language.stem(plain(name)) or start
    if len(start) > 3:
        return (start,)
    return tuple(form for form in forms if not any(form != other and other in form for other in forms))


def listed_forms(
    cell: str, source: str, target: str, languages: tuple[FormRules, FormRules]
) -> tuple[list[Form], list[Form]]:
    return forms_by_side(cell, source, target, inflecting_side(languages))


def listed_by_name(
    rows: Iterable[tuple[str, str, str]], languages: tuple[FormRules, FormRules]
) -> tuple[Listed, Listed]:
    """For each side. A row is a source, a target and a cell of forms, which hold for every entry with that name."""
    found: tuple[dict[str, tuple[str, ...]], dict[str, tuple[str, ...]]] = {}, {}
    for source, target, cell in rows:
        sides = listed_forms(cell, source, target, languages)
        for listed, own, forms in zip(found, (source, target), sides, strict=True):
            if forms:
                listed[own] = (*listed.get(own, ()), *(form.text for form in forms))
    return found


def inflecting_side(languages: tuple[FormRules, FormRules]) -> int:
    return int(languages[1].inflects or not languages[0].inflects)


class Searched:
    """A sentence's folded view, made ready for any number of searches."""

    __slots__ = ("_addresses", "_language", "_origin", "searchable", "text")

    def __init__(self, text: str, language: FormRules) -> None:
        self.text, self._language = text, language
        self.searchable, self._origin = language.searchable(text)
        self._addresses: dict[int, Span] | None = None  # By each of their characters.

    def place(self, start: int, end: int) -> Span | None:
        """Where a match in `searchable` stands in `text`. None if it cuts a word or an address."""
        text = self.text
        if self._origin is not None:
            start, end = self._origin[start], self._origin[end - 1] + 1
        if not self._language.is_whole(text, start, end):
            return None
        in_host = text[start - 1 : start] in IN_HOST or (
            text[end : end + 1] in IN_HOST and text[end + 1 : end + 2].isalnum()
        )
        if in_host or "/" in text or "@" in text:
            if self._addresses is None:
                self._addresses = {at: span for span in addresses(text) for at in range(*span)}
            around = self._addresses.get(start) or self._addresses.get(end - 1)
            if around and (around[0] < start or end < around[1]):  # A name may be a whole one: Amazon.com.
                return None
        return start, end

    def places(self, name: str) -> list[Span]:
        return self._places_of(spellings(name, self._language))

    def _places_of(self, strings: Iterable[str]) -> list[Span]:
        found = []
        for spelling in strings:
            at = self.searchable.find(spelling)
            while at >= 0:
                if span := self.place(at, at + len(spelling)):
                    found.append(span)
                at = self.searchable.find(spelling, at + 1)
        return found

    def places_of_forms(self, name: str, listed: tuple[str, ...] = (), by_stem: bool = False) -> list[Span]:
        """Of any form that the grammar allows or the dictionary lists and, failing those, of the name's stem."""
        if not (listed or self._language.inflects):
            return self.places(name)
        text, found = self.searchable, []
        start, forms = form_spellings(name, listed, self._language)
        if len(start) < 2:
            return sorted(set(self._places_of(forms)), key=lambda s: (s[0], -s[1]))
        at = text.find(start)
        while at >= 0:
            for form in forms:
                if text.startswith(form, at) and (span := self.place(at, at + len(form))):
                    found.append(span)
                    break
            at = text.find(start, at + 1)
        return self.places_of_stem(name) if by_stem and not found else found

    def places_of_stem(self, name: str) -> list[Span]:
        """Where the grammar is not known: the words that start like the name."""
        if not (stem := self._language.stem(plain(name))):
            return []
        starts = re.finditer(re.escape(stem), self.searchable)
        return list(filter(None, (self.place(one.start(), self.end_of_form(one.end())) for one in starts)))

    def end_of_form(self, end_of_stem: int) -> int:
        ending = _ENDING.match(self.searchable, end_of_stem)
        return ending.end() if ending and ending[0] == ending[0].lower() else end_of_stem


class Taken:
    """The characters of a sentence that names have taken. A check costs no more as they fill up."""

    __slots__ = ("_marks",)

    def __init__(self, length: int) -> None:
        self._marks = bytearray(length)

    def is_free(self, start: int, end: int) -> bool:
        return self._marks.find(1, start, end) < 0

    def take(self, start: int, end: int) -> None:
        self._marks[start:end] = b"\1" * (end - start)


def shared_out(
    keys: Iterable[Key], places: Callable[[Key], Iterable[Place]], length: int
) -> list[Place | None]:
    """Each key in turn takes the first of its places that is still free, in a sentence of that length."""
    found: list[Place | None] = []
    left: dict[Key, Iterator[Place]] = {}
    taken = Taken(length)
    for key in keys:
        if key not in left:
            left[key] = iter(places(key))
        for place in left[key]:
            if taken.is_free(place[0], place[1]):
                taken.take(place[0], place[1])
                found.append(place)
                break
        else:
            found.append(None)
    return found


class NameFinder:
    """Finds names in sentences of one language: whole words, longest name first.

    Given `listed`, each name's forms by the dictionary, it finds those and the ones that the grammar allows.
    """

    def __init__(
        self, names: Iterable[str], language: FormRules, listed: Listed | None = None, by_stem: bool = False
    ) -> None:
        self._language = language
        own, others, forms = (list[tuple[str, str]]() for _ in range(3))
        stems: dict[str, str] = {}
        for name in sorted(names):
            first, *rest = _spellings(name, language)
            own.append((first, name))
            others += [(spelling, name) for spelling in rest]
            if listed is not None and (language.inflects or name in listed):
                forms += [(form, name) for form in form_spellings(name, listed.get(name, ()), language)[1]]
            if by_stem and (stem := language.stem(first)):
                stems.setdefault(stem, name)
        by_spelling: dict[str, str] = {}
        self.shared: set[str] = set()  # The names that keep a spelling from another.
        # Of "AT&T" and "AT & T", each keeps its own.
        for spelling, name in chain(reversed(own), reversed(others), forms):
            if by_spelling.setdefault(spelling, name) != name:
                self.shared.add(by_spelling[spelling])
        self.by_pattern = [*by_spelling.values(), *stems.values()]
        self._first_stem = len(by_spelling)
        self.exact = set(by_spelling) if stems else None
        self.search = ahocorasick_rs.AhoCorasick([*by_spelling, *stems]).find_matches_as_indexes

    def touched(self, texts: Sequence[str]) -> list[int]:
        """The texts in which any name stands, as a whole word or not."""
        return sorted(self.matches_in_views(viewed(texts, fold=True)))

    def matches_in_views(self, texts: Sequence[str]) -> dict[int, list[RawMatch]]:
        """For each text that holds a name. One search of many texts is faster than one of each."""
        if not self._language.spaced:
            texts = [self._language.searchable(text)[0] if " " in text else text for text in texts]
        found: dict[int, list[RawMatch]] = defaultdict(list)
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[first : first + _TEXTS_AT_ONCE]
            starts = [0, *accumulate(len(text) + 1 for text in some)]
            for index, start, end in self.search("\n".join(some), True):
                at = bisect_right(starts, start) - 1
                found[first + at].append((index, start - starts[at], end - starts[at]))
        return found

    def find(self, text: str) -> list[tuple[str, int, int]]:
        """Each name with its span, longest first."""
        view = View(text)
        return [
            (name, *view.raw_span(start, end)) for name, start, end in self.find_in_view(folded(view.text))
        ]

    def find_in_view(self, text: str, matches: list[RawMatch] | None = None) -> list[tuple[str, int, int]]:
        sentence = Searched(text, self._language)
        matches = matches or self.search(sentence.searchable, True)
        if self.exact:
            matches = [
                (index, start, sentence.end_of_form(end) if index >= self._first_stem else end)
                for index, start, end in matches
            ]
        if len(matches) == 1:
            span = sentence.place(matches[0][1], matches[0][2])
            return [(self.by_pattern[matches[0][0]], *span)] if span else []
        matches.sort(key=lambda match: (match[1] - match[2], match[1], match[0]))
        found, taken = [], Taken(len(sentence.searchable))
        for index, start, end in matches:
            if taken.is_free(start, end) and (span := sentence.place(start, end)):
                taken.take(start, end)
                found.append((self.by_pattern[index], *span))
        return found


def places(name: str, text: str, language: FormRules) -> list[Span]:
    """Where one name stands in a sentence as whole words, in the form that is given."""
    view = View(text)
    return [view.raw_span(*span) for span in Searched(folded(view.text), language).places(name)]


def places_of_forms(name: str, text: str, language: FormRules) -> list[Span]:
    view = View(text)
    return [
        view.raw_span(*span) for span in Searched(folded(view.text), language).places_of_forms(name, (), True)
    ]


def longest_first(name: str) -> tuple[int, str]:
    return -len(name), name
