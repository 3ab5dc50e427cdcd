"""A parsed sentence, as plain values."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

_OPENING, _CLOSING = ("“", "«", "``"), ("”", "»", "''")


class Word(NamedTuple):
    text: str
    start: int  # In characters.
    lemma: str
    pos: str
    tag: str
    morph: str
    head: int
    dep: str
    entity: str  # The type of the name that it is part of.
    female: float = 0.0  # The log-odds that it names a woman, if it is a given name.
    human: float = 0.0  # From about -1 to 1: how much its vector is like those of Spanish nouns for people.

    @property
    def lower(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def gender(self) -> str:
        return "f" if "Gender=Fem" in self.morph else "m" if "Gender=Masc" in self.morph else ""

    @property
    def plural(self) -> bool:
        return "Number=Plur" in self.morph


class Parse:
    def __init__(self, text: str, words: Sequence[Word]) -> None:
        self.text, self.words = text, words
        self._children: list[list[int]] = [[] for _ in words]
        self.quoted: list[bool] = []
        inside = next((w.text in _CLOSING for w in words if w.text in _OPENING + _CLOSING), False)
        for at, word in enumerate(words):
            if word.head != at:
                self._children[word.head].append(at)
            inside = (
                not inside
                if word.text == '"'
                else word.text in _OPENING or (inside and word.text not in _CLOSING)
            )
            self.quoted.append(inside)

    def __getitem__(self, at: int) -> Word:
        return self.words[at]

    @property
    def tokens(self) -> list[str]:
        return [word.text for word in self.words]

    def children(self, at: int, *relations: str) -> list[int]:
        return [child for child in self._children[at] if not relations or self.words[child].dep in relations]

    def child_words(self, at: int, *relations: str) -> set[str]:
        return {self.words[child].lower for child in self.children(at, *relations)}

    def upwards(self, at: int) -> Iterator[int]:
        """The word, its head, and so on to the root."""
        yield at
        while self.words[at].head != at:
            at = self.words[at].head
            yield at

    def subtree(self, at: int, *relations: str) -> list[int]:
        found = [at]
        for word in found:  # It grows meanwhile.
            found += self.children(word, *relations)
        return sorted(found)

    def top(self, words: Sequence[int]) -> int:
        """The one nearest to the root."""
        return min(words, key=lambda at: (self.words[at].pos == "PUNCT", len(list(self.upwards(at))), at))

    def characters(self, start: int, end: int) -> tuple[int, int]:
        first = self.words[start].start
        return first, self.words[end - 1].end if end > start else first

    def excerpt(self, start: int, end: int) -> str:
        return self.text[slice(*self.characters(start, end))]


Parser = Callable[[Sequence[str]], list[Parse]]
