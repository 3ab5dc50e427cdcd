"""One swap: whether a host can take another name, and the pair that results."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from entaug.lib.entries import LOC, ORG, PER, TERM
from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import Edit, Name, Pass, Slot
from entaug.lib.method.swaps.writing import StoredSide, readable_name
from entaug.lib.text.style import Style
from entaug.lib.text.view import Span

_NEVER_PEOPLE = {LOC, ORG, TERM}
_AFTER_A_QUOTE = re.compile('["“„«»‘「]\\s?$')
_SET_OFF = re.compile(r"(?:^\W*|[,.!?…—] ?)\n ?(?:[,.!?…—]|$)")
_OPENS_BRACKET = re.compile(r" ?(?:[”»] ?)?[(（]")


class Entity(NamedTuple):
    """A host takes one that is `readable`."""

    source: Name
    target: Name

    @property
    def gender(self) -> str:
        seen = {self.source.habit.gender, self.target.habit.gender} - {""}
        return seen.pop() if len(seen) == 1 else ""

    @property
    def readable(self) -> "Entity":
        """Without what only the glossary's storage did to the names."""
        return Entity(readable_name(self.source), readable_name(self.target))


class Place(NamedTuple):
    """One side of a host."""

    language: Language
    text: str  # The view, which the slot and every edit refer to.
    slot: Slot
    old: Name
    written: StoredSide

    def edit(self, new: Name) -> Edit | Pass:
        text, slot = self.text, self.slot
        is_title = new.text[0] == self.language.quotes[0][0]
        if self.written.holds(new.text.strip("".join(self.language.quotes)) if is_title else new.text):
            return Pass.ALREADY_THERE
        if is_title and (slot.trail or _AFTER_A_QUOTE.search(text, 0, self.written.span[0])):
            return Pass.PUNCTUATION
        edit = self.language.fit(slot, self.old, new)
        if isinstance(edit, Pass):
            return edit
        if new.text[-1] == "." and text[slot.end : slot.end + 2].lstrip().startswith("."):
            return Pass.PUNCTUATION
        if slot.opens and edit.text[0].islower() and not text[slot.start].islower():
            return Pass.PUNCTUATION
        return edit


@dataclass(frozen=True, slots=True)
class Host:
    source: Place
    target: Place
    # The genders that a person must have to stand here, with "" for unknown. None if any will do.
    genders: frozenset[str] | None
    is_address: bool  # "Come here, Ann!"

    def swap(self, new: Entity) -> tuple[str, str] | Pass:
        if self.genders is not None and new.gender not in self.genders:
            return Pass.PRONOUN
        if self.is_address and new.source.is_borrower and new.source.tag != PER:
            return Pass.MODIFIER
        target = self.target.edit(new.target)
        if isinstance(target, Pass):
            return target
        source = self.source.edit(new.source)
        if isinstance(source, Pass):
            return source
        return self.source.written.apply(source, new.source), self.target.written.apply(target, new.target)


def host_of(
    languages: tuple[Language, Language],
    pair: tuple[str, str],
    spans: tuple[Span, Span],
    old: Entity,
    styles: tuple[Style, Style] | None = None,
) -> Host | Pass:
    """A pair as a host, or why no name can replace `old` in it. `styles` are those of the text around it."""
    places = []
    for at in (1, 0):
        style = styles[at] if styles else Style(some_tokenized=True)
        place = _place(languages[at], StoredSide(pair[at], spans[at], languages[at], style), old[at])
        if isinstance(place, Pass):
            return place
        places.append(place)
    target, source = _with_role(*places), _with_role(*places[::-1])
    genders = None if old.source.tag in _NEVER_PEOPLE else _genders(source, target, old.gender)
    if genders == frozenset():
        return Pass.PRONOUN
    around = (f"{one.text[: one.written.span[0]]}\n{one.text[one.written.span[1] :]}" for one in places)
    return Host(source, target, genders, any(map(_SET_OFF.search, around)))


def _with_role(place: Place, other: Place) -> Place:
    if not place.language.inflects:
        return place
    return place._replace(slot=place.slot._replace(role=other.language.role(other.text, *other.written.span)))


def _place(language: Language, written: StoredSide, old: Name) -> Place | Pass:
    text, (start, end) = written.view.text, written.span
    if written.has_markup_in_name:
        return Pass.MARKUP
    rest = f"{text[:start]}\n{text[end:]}"
    # Any second trace of the name would be left behind: "Xi Jinping ... Xi said".
    if written.times(old.text) > 1 or (" " in old.text and _has_part(rest, old.text, language)):
        return Pass.REPEATED
    if _OPENS_BRACKET.match(text, end) or (start and text[start - 1] in "(（"):
        return Pass.EXPLAINED  # "World Health Organization (WHO)", "拜登（Joe Biden）".
    if old.text[-1] == "." and not re.match(r"[,;:)'’]| [^A-Z]", text[end : end + 2]):
        return Pass.PUNCTUATION  # The full stop of "U.S." also ends the sentence.
    slot = language.slot(text, start, end, old)
    return slot if isinstance(slot, Pass) else Place(language, text, slot, old, written)


def _has_part(text: str, name: str, language: Language) -> bool:
    parts = [word for word in name.split() if word[0].isupper() and word in text]
    return bool(parts) and not set(parts).isdisjoint(language.words(text))


def _genders(source: Place, target: Place, own: str) -> frozenset[str] | None:
    """Whose "he" it is cannot be told without a parser, so every gendered word is taken for the name's."""
    shown = source.language.genders(source.text) | target.language.genders(target.text)
    if shown:
        return frozenset(shown if len(shown) == 1 else ())
    if source.language.inflects_for_gender or target.language.inflects_for_gender:
        return frozenset({"f"} if own == "f" else {"m", ""})  # Participles and adjectives may agree.
    return None
