"""Stand-ins: what a model is shown in place of text that must come through as it is."""

import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from entaug.lib.languages.tokenizing import TokenRules
from entaug.lib.text.marks import DOUBLE_QUOTE
from entaug.lib.text.placeholders import (
    MARKUP,
    blanked,
    is_markup,
    keeps_its_turn,
    placeholders,
    without_entities,
)
from entaug.lib.text.sentences import QUALIFIER
from entaug.lib.text.view import ENTITY, Span, unescaped
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.messages import SINGULAR

STYLES = 2  # Of stand-ins. Where the model drops those of one style, it gets the next.
_CASED = r"[0-9A-Za-zÀ-ɏ\u0300-\u052f\u1e00-\u1fff]"  # Scripts in which spaces part the words.
_LETTER = re.compile(_CASED)
_WORD_OR_SIGN = re.compile(rf"{_CASED}+|\S")
_ENDING = re.compile(rf"(?:\d{_CASED}*|[a-z]{{1,2}}|[A-Z]{{1,3}})(?!{_CASED})")


class StandIn(NamedTuple):
    start: int
    end: int
    shown: str  # Empty for a code.
    final: str  # What takes its place in the translation. Empty if the model's own words may stay.


class Masked:
    """`swaps` are the caller's own. Placeholders and what the model cannot read get theirs here."""

    def __init__(self, source: str, letters: Letters, style: int = 0, swaps: Sequence[StandIn] = ()) -> None:
        self._letters = letters
        own = [
            one
            for one in protected(source, letters, style)
            if not any(_overlap(one, other) for other in swaps)
        ]
        self._quoted = _tags_as_quotes(source, own) if not style else []
        codes = _codes(source, style)
        self._swaps = [
            one._replace(shown='"' if one in self._quoted else one.shown or next(codes))
            for one in sorted([*own, *swaps])
        ]
        self.finals = {one.final for one in self._swaps}
        self._spaced: dict[str, tuple[bool, bool]] = {}  # The sides on which a code was given a space.
        self.text, done = "", 0
        for start, end, shown, final in self._swaps:
            self.text += source[done:start]
            sides = bool(_LETTER.match(self.text[-1:])), bool(_LETTER.match(source, end))
            if final and shown != '"' and shown[0].isalnum() and any(sides):
                self._spaced[shown] = sides
                shown = " " * sides[0] + shown + " " * sides[1]
            self.text, done = self.text + shown, end
        self.text += source[done:]
        # A variable that touches a word most often holds a tag: %1$sRead on%2$s.
        self._in_turn = [
            one
            for one in self._swaps
            if keeps_its_turn(one.final) or (one.shown in self._spaced and one._replace(shown="") in own)
        ]
        # A model may read "X1 files" as a kind of file. It then gets the next style, in which a code is a number.
        codes = (one.shown for one in self._swaps if not style and one._replace(shown="") in own)
        self._apart = [code for code in codes if f"{code} " in self.text]
        self._spellings = {
            one.shown: source[one.start : one.end] for one in own if not one.final and one.shown[1:].isalpha()
        }
        self._escapes = {
            unescaped(one): one[0] for one in ENTITY.finditer(source) if unescaped(one) in "&'\""
        }

    def restored(self, draft: str) -> str | None:
        """None if a stand-in is missing, is there twice, or is out of place."""
        draft = self._letters.mended(draft, self.text)
        edits: list[tuple[Span, StandIn]] = []
        for shown in dict.fromkeys(one.shown for one in self._swaps if one.final):
            swaps = [one for one in self._swaps if one.shown == shown and one.final]
            places = [one.span() for one in self._pattern(shown).finditer(draft)]
            if len(places) != len(swaps):
                return None
            edits += zip(places, swaps, strict=True)
        if [one for _, one in sorted(edits) if one in self._in_turn] != self._in_turn:
            return None
        if any(re.search(rf"{code}-\w", draft) for code in self._apart):
            return None
        text, done = "", 0
        for (start, end), one in sorted(edits):
            text, done = text + self._as_written(draft[done:start]) + one.final, end
        return text + self._as_written(draft[done:])

    def _pattern(self, shown: str) -> re.Pattern[str]:
        if shown == '"':
            return DOUBLE_QUOTE
        before, after = (" ?" * side for side in self._spaced.get(shown, (False, False)))
        return re.compile(rf"{before}(?<!{_CASED}){re.escape(shown)}(?!\d|(?<=\D){_CASED}{{2}}){after}")

    def _as_written(self, text: str) -> str:
        """With the source's escapes, and its accents on any word that the model copied."""
        for shown, own in self._spellings.items():
            word = rf"\b(?:{shown}|({shown.capitalize()}))\b" + r"\.?" * own.endswith(".")
            text = re.sub(word, partial(_in_its_case, own), text)
        return text.translate(str.maketrans(self._escapes))


def _in_its_case(word: str, found: re.Match[str]) -> str:
    return word.capitalize() if found[1] else word


def protected(text: str, letters: Letters, style: int) -> list[StandIn]:
    """In order. In the first style, a word keeps a spelling that the model can read, and so its meaning."""
    swaps, bare = [], blanked(text)
    for start, end in placeholders(text):
        shown = "1" if text.endswith(SINGULAR, start, end) and not style else ""
        swaps.append(StandIn(start, end, shown, text[start:end]))
    swaps += [StandIn(*one.span(), letters.readable(unescaped(one)), "") for one in ENTITY.finditer(bare)]
    # A model, too, takes the stop of max. for the sentence's end.
    swaps += [StandIn(*one.span(), one[0][:-1], "") for one in QUALIFIER.finditer(bare)]
    bare = without_entities(bare)
    for name in sorted((one for one in letters.taught if one in bare), key=len, reverse=True):
        bare = re.sub(rf"(?<!{_CASED}){re.escape(name)}(?!{_CASED})", " " * len(name), bare)
    for one in _WORD_OR_SIGN.finditer(bare) if any(map(letters.lacks, set(bare))) else ():
        if not any(map(letters.lacks, one[0])):
            continue
        readable, is_latin = letters.readable(one[0]), "LATIN" in unicodedata.name(one[0][0], "")
        if unicodedata.category(one[0][0]) in ("Pi", "Pf", "Pd", "Cf") or (
            is_latin and one[0].islower() and not style
        ):
            swaps.append(StandIn(*one.span(), readable or " ", ""))
        else:
            swaps.append(StandIn(*one.span(), readable if is_latin and not style else "", one[0]))
    return _joined(sorted(swaps), text, letters.source.language)


def _joined(swaps: list[StandIn], text: str, language: TokenRules) -> list[StandIn]:
    """Neighbours share a code, which also takes in an ending, but not a word: ~5, {n}th."""
    joined: list[StandIn] = []
    for one in swaps:
        if (
            _is_sticky(one)
            and (rest := _ENDING.match(text, one.end))
            and not language.is_function_word(rest[0])
        ):
            one = one._replace(end=rest.end(), final=text[one.start : rest.end()])
        last = joined[-1] if joined else None
        if last and one.start < last.end + (_is_sticky(one) and _is_sticky(last)):
            end = max(one.end, last.end)
            joined[-1] = StandIn(last.start, end, "", text[last.start : end])
        else:
            joined.append(one)
    return joined


def _is_sticky(one: StandIn) -> bool:
    return not (one.shown or is_markup(one.final) or ENTITY.fullmatch(one.final) or one.final[0] == "\\")


def _tags_as_quotes(text: str, swaps: Sequence[StandIn]) -> list[StandIn]:
    """A model carries quotes along with their words, where a code would break up the phrase."""
    tags = [one for one in swaps if is_markup(one.final)]
    pairs = {(first.final, second.final) for first, second in zip(tags[::2], tags[1::2], strict=False)}
    is_one_kind = (
        len(pairs) == 1 and len(tags) % 2 == 0 and tags[1].final[:2] in ("</", "[/", "{/", "**", "](")
    )
    return (
        tags if is_one_kind and not DOUBLE_QUOTE.search(MARKUP.sub("", text)) and "&quot;" not in text else []
    )


def _codes(text: str, style: int) -> Iterator[str]:
    codes = (str(58 + 13 * number) if style else f"X{number}" for number in itertools.count(1))
    return (code for code in codes if code not in text)


def _overlap(one: StandIn, other: StandIn) -> bool:
    return one.start < other.end and other.start < one.end
