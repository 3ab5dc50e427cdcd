"""The one view of text. Two spellings are the same text if `plain` gives the same for both.

It takes two steps. A View undoes what only storage did to a text, and keeps the way back to its
characters. `folded` then gives each look-alike mark one form, and moves no offset.
"""

import html
import html.entities
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entaug.lib.text.marks import HAN_AND_KANA, NAME_DOTS

Span = tuple[int, int]

# Only with its semicolon: html.unescape alone would read the &copy of a URL. Crawls often escape twice.
ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")
# The spaces are a tokenizer's. One attribute needs a value, so that <New York Times> stays text.
_VALUED, _BARE = r"""\s+[\w:-]+ ?= ?(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)""", r"\s+[a-z-]++"
TAG = (
    r"<(?: ?/)? ?(?:[a-z][\w:-]{0,20}|[ABIPU]|BR|EM|DIV|FONT|SPAN|STRONG|[A-Z]\w{0,20}(?= \w+=))"
    rf"(?:(?:{_BARE}){{0,3}}{_VALUED}(?:{_VALUED}|{_BARE})*+)?\s*/? ?>"
)
_MARKUP = re.compile(f"(?:{TAG})+")
_BREAK = re.compile(r"<[ /]*(?:br|p|li|t[dhr]|div|h\d)\b", re.IGNORECASE)
# Soft hyphens, zero-width characters and marks of direction.
_INVISIBLE = re.compile("[\u00ad\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_SPLIT_HYPHEN = re.compile(" @-@ ")  # Moses writes a hyphen so when it cuts a word there.
_TEXTS_AT_ONCE = 500
_FOLDS = (
    dict.fromkeys("’‘ʼ´＇", "'") | dict.fromkeys("‐‑", "-") | dict.fromkeys(NAME_DOTS.replace("·", ""), "·")
)
_LOOK_ALIKE = re.compile(f"[{''.join(_FOLDS)}]")
_STOP_IN_NAME = re.compile(
    f"[.．](?<=[{HAN_AND_KANA}].)(?=[{HAN_AND_KANA}])|．(?<=[{HAN_AND_KANA}] .)(?= [{HAN_AND_KANA}])"
)  # 蒂姆．库克.


class _Change(NamedTuple):
    old_start: int
    old_end: int
    start: int
    end: int


class View:
    """A text with no escapes, markup or invisible characters, with single spaces and composed accents."""

    __slots__ = ("_steps", "markup", "raw", "text")

    def __init__(self, raw: str, keep_markup: bool = False) -> None:
        self.raw = self.text = raw
        self.markup: list[Span] = []  # In the raw text.
        self._steps: list[list[_Change]] = []
        if is_clean(raw):
            return
        if "&" in raw:
            self._rewrite(ENTITY, unescaped)
        if "<" in self.text and not keep_markup:
            self.markup = [self.raw_span(*tags.span()) for tags in _MARKUP.finditer(self.text)]
            self._rewrite(_MARKUP, _gap)
        self._rewrite(_INVISIBLE, lambda _: "")
        self._rewrite(_SPACES, lambda _: " ")
        self._rewrite(_SPLIT_HYPHEN, lambda _: "-")
        if not unicodedata.is_normalized("NFC", self.text):
            self._rewrite(_composable(), lambda letter: unicodedata.normalize("NFC", letter[0]))

    def _rewrite(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> None:
        changes: list[_Change] = []

        def replace(found: re.Match[str]) -> str:
            if (new := replacement(found)) != found[0]:
                start = found.start() + (changes[-1].end - changes[-1].old_end if changes else 0)
                changes.append(_Change(*found.span(), start, start + len(new)))
            return new

        self.text = pattern.sub(replace, self.text)
        if changes:
            self._steps.append(changes)

    def hide(self, start: int, end: int) -> None:
        """Takes some more characters out of the view."""
        self._steps.append([_Change(start, end, start, start)])
        self.text = self.text[:start] + self.text[end:]

    def raw_span(self, start: int, end: int) -> Span:
        """Where some characters of the view came from. What is hidden at their edges stays outside."""
        for changes in reversed(self._steps):
            start, end = _came_from(changes, start)[0], _came_from(changes, end - 1)[1]
        return start, end

    def span(self, start: int, end: int) -> Span:
        """The inverse of `raw_span`."""
        for changes in self._steps:
            start, end = _went_to(changes, start), _went_to(changes, end)
        return start, end


def _came_from(changes: list[_Change], at: int) -> Span:
    if index := bisect_right(changes, at, key=lambda change: change.start):
        change = changes[index - 1]
        if at < change.end:
            return change.old_start, change.old_end
        at += change.old_end - change.end
    return at, at + 1


def _went_to(changes: list[_Change], at: int) -> int:
    if index := bisect_right(changes, at, key=lambda change: change.old_start):
        change = changes[index - 1]
        return change.start if at < change.old_end else at + change.end - change.old_end
    return at


def is_clean(text: str) -> bool:
    """Whether a text is surely its own view. Most are, and this is the only cost for them."""
    return (
        text.isprintable()
        and not ("&" in text or "<" in text or "  " in text or "@" in text)
        and unicodedata.is_normalized("NFC", text)
    )


def unescaped(entity: re.Match[str]) -> str:
    """The character that a match of ENTITY stands for, or the match itself if HTML has no such name."""
    name = entity[1]
    if name[0] == "#":
        return html.unescape(f"&{name};")
    return html.entities.html5.get(f"{name};") or entity[0].replace("amp;", "")


def without_escapes(text: str) -> str:
    return ENTITY.sub(unescaped, text)


def _gap(tags: re.Match[str]) -> str:
    """Markup parts two words, as in </a><a>, unless the word goes on: <b>Niger</b>ia."""
    before, after = tags.string[tags.start() - 1 : tags.start()], tags.string[tags.end() : tags.end() + 1]
    between_words = before.isalnum() and after.isalnum() and max(before, after) < "\u2e80"
    return " " if _BREAK.search(tags[0]) or (between_words and not after.islower()) else ""


@cache
def _marks_and_twins() -> tuple[str, str]:
    """What joins the letter before it, as Hangul's vowels do too, and what Unicode has a second code for."""
    # The ideographs and Hangul's syllables are neither.
    characters = [
        *map(chr, range(0x300, 0x3400)),
        *map(chr, range(0xA000, 0xAC00)),
        *map(chr, range(0xF900, 0x10000)),
    ]
    marks = "".join(c for c in characters if unicodedata.category(c)[0] == "M" or "\u1160" <= c <= "\u11ff")
    return marks, "".join(c for c in characters if not unicodedata.is_normalized("NFC", c))


@cache
def _composable() -> re.Pattern[str]:
    marks, twins = _marks_and_twins()
    return re.compile(f".[{marks}]+|[{twins}\U0002f800-\U0002fa1d]")


def unusual(texts: Sequence[str]) -> list[int]:
    """Those of many texts that may differ from their folded view. This is ten times as fast as asking each."""
    found: list[int] = []
    for first in range(0, len(texts), _TEXTS_AT_ONCE):
        some = texts[first : first + _TEXTS_AT_ONCE]
        codes = np.frombuffer("|".join(some).encode("utf-32-le", "surrogatepass"), np.uint32)
        marked = _may_change().take(codes, mode="clip")
        before, after = codes[:-1], codes[1:]
        marked[1:] |= ((before == 32) & (after == 32)) | ((before > 0x3040) & (after == ord(".")))
        ends = np.cumsum(np.fromiter(map(len, some), np.int64, len(some)) + 1)
        found += (np.unique(np.searchsorted(ends, np.flatnonzero(marked), "right")) + first).tolist()
    return found


def viewed(texts: Sequence[str], fold: bool = False) -> list[str]:
    """The text of each one's view, folded on request."""
    views = list(texts)
    for at in unusual(views):
        views[at] = folded(readable(views[at])) if fold else readable(views[at])
    return views


@cache
def _may_change() -> NDArray[np.bool_]:
    """By code point. The last stands for all the higher ones too."""
    characters = "".join(map(chr, range(0x10000)))
    table = ~np.fromiter(map(str.isprintable, characters), bool)
    table[[ord(c) for c in ("&", "<", "@", "．", *_FOLDS, *"".join(_marks_and_twins()))]] = True
    return table


def readable(text: str) -> str:
    """The view's text, for those who need no way back."""
    return text if is_clean(text) else View(text).text


def folded(text: str) -> str:
    """With one kind of apostrophe, of hyphen and of dot in names. Each character keeps its offset."""
    if text.isascii():
        return text
    text = _LOOK_ALIKE.sub(lambda mark: _FOLDS[mark[0]], text)
    return _STOP_IN_NAME.sub("·", text) if "." in text or "．" in text else text


def plain(text: str) -> str:
    """The form in which names and sentences are compared. Markup stays: it may be a name, or an <unk>."""
    return folded(text if is_clean(text) else View(text, keep_markup=True).text).strip()
