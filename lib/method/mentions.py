"""Finding mentions: a source name in the source sentence, and its translation in the target."""

from collections.abc import Iterable
from typing import NamedTuple

import ahocorasick_rs

from entaug.lib.languages.language import Language, Span


class Occurrence(NamedTuple):
    """A source name in a sentence. It is a mention if `target` is not empty."""

    source: str
    start: int
    end: int
    target: str = ""
    target_start: int = 0
    target_end: int = 0


class NameFinder:
    """Finds names in sentences of one language: whole words, longest name first."""

    def __init__(self, names: Iterable[str], language: Language) -> None:
        self._language = language
        by_spelling = {spelling: name for name in sorted(names) for spelling in language.spellings(name)}
        self._names = list(by_spelling.values())
        self._search = ahocorasick_rs.AhoCorasick(list(by_spelling)).find_matches_as_indexes

    def touches(self, text: str) -> bool:
        """Whether any name stands in the text, as a whole word or not."""
        return bool(self._search(self._language.searchable(text)[0]))

    def find(self, text: str) -> list[tuple[str, int, int]]:
        """Each name with its span, longest first."""
        searchable, origin = self._language.searchable(text)
        matches = self._search(searchable, True)
        if not matches:
            return []
        if len(matches) > 1:
            matches.sort(key=lambda match: (match[1] - match[2], match[1]))
        found: list[tuple[str, int, int]] = []
        for index, start, end in matches:
            if origin is not None:
                start, end = origin[start], origin[end - 1] + 1
            for _, taken_start, taken_end in found:
                if start < taken_end and taken_start < end:
                    break
            else:
                if self._language.is_whole(text, start, end):
                    found.append((self._names[index], start, end))
        return found


def places(name: str, text: str, language: Language) -> list[Span]:
    """Where one name stands in a sentence as whole words."""
    searchable, origin = language.searchable(text)
    spans = []
    for spelling in language.spellings(name):
        at = searchable.find(spelling)
        while at >= 0:
            start, end = at, at + len(spelling)
            if origin is not None:
                start, end = origin[start], origin[end - 1] + 1
            if language.is_whole(text, start, end):
                spans.append((start, end))
            at = searchable.find(spelling, at + 1)
    return spans


class MentionFinder:
    def __init__(self, entries: Iterable[tuple[str, str]], source: Language, target: Language) -> None:
        self._target = target
        self._translations: dict[str, tuple[str, ...]] = {}
        for name, translation in entries:
            known = (*self._translations.get(name, ()), translation)
            self._translations[name] = known if len(known) == 1 else tuple(sorted(known, key=_longest))
        self._names = NameFinder(self._translations, source)
        self.touches = self._names.touches

    def find(self, source: str, target: str) -> list[Occurrence]:
        """Every occurrence of a source name, each with its translation where the target has one."""
        names = self._names.find(source)
        if not names:
            return []
        found: list[Occurrence] = []
        if len(names) > 1:
            # Papua New Guinea takes its place before Guinea can.
            names.sort(key=lambda name: (-len(self._translations[name[0]][0]), name[1]))
        for name, start, end in names:
            found.append(Occurrence(name, start, end, *self._translate(name, target, found)))
        return found

    def _translate(self, name: str, target: str, taken: list[Occurrence]) -> tuple[str, int, int]:
        for translation in self._translations[name]:
            for start, end in places(translation, target, self._target):
                for other in taken:
                    if start < other.target_end and other.target_start < end:
                        break
                else:
                    return translation, start, end
        # A translator may name once what the source names twice.
        for other in taken:
            if other.source == name:
                return other.target, other.target_start, other.target_end
        return "", 0, 0


def _longest(name: str) -> tuple[int, str]:
    return -len(name), name
