"""Writing a swap into a host's own characters. The grammar sees the view; the host keeps its style."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import Prefix

from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import Edit, Name
from entaug.lib.matching.exact import traces
from entaug.lib.text.marks import NAME_DOT
from entaug.lib.text.style import Style
from entaug.lib.text.view import Span, View, folded

_JOINERS = re.compile("([\u200c\u200d])")  # Persian and Indic scripts spell with them.
_WORDS_ALONE = re.compile(r"[\w ]*")
_PLAIN = Style()


def readable_name(name: Name) -> Name:
    return name._replace(text=_readable(name.text))


@lru_cache(1 << 12)
def _readable(name: str) -> str:
    """What looks like markup stays, since it is part of the name: Vector<int>."""
    parts = _JOINERS.split(name)
    parts[::2] = (View(part, keep_markup=True).text for part in parts[::2])
    return "".join(parts).strip() or name


class StoredSide:
    """One side of a host as it is stored, and the name's place in its view."""

    __slots__ = ("_around", "_language", "_searchable", "_style", "span", "view")

    def __init__(self, raw: str, span: Span, language: Language, around: Style) -> None:
        self._language, self._around = language, around
        self.view = View(raw)
        self.span = span if self.view.text is raw else self.view.span(*span)
        self._searchable = language.searchable(folded(self.view.text))[0]
        self._style: Style | None = None

    @property
    def style(self) -> Style:
        """Most hosts are passed over before it is needed."""
        if self._style is None:
            self._style = self._around.in_sentence(self.view.raw, self._language.shows_tokens)
        return self._style

    @property
    def has_markup_in_name(self) -> bool:
        """As in "New <b>York</b>": a swap would lose one tag and leave the other."""
        if not self.view.markup:
            return False
        start, end = self.view.raw_span(*self.span)
        return any(start <= at < end for at, _ in self.view.markup)

    def holds(self, name: str) -> bool:
        """In any spelling or form, and as a part of a word too."""
        return any(map(self._searchable.__contains__, traces(name, self._language)))

    def times(self, name: str) -> int:
        """How often it holds a name. An attribute counts too, since a swap would leave it as it is."""
        found = sum(map(self._searchable.count, traces(name, self._language)))
        for tags in self.view.markup:
            found += self.view.raw.count(name, *tags)
        return found

    def apply(self, edit: Edit, new: Name) -> str:
        """The raw text after an edit of its view."""
        view, (start, end) = self.view, self.span
        if view.text is view.raw and (self._around == _PLAIN or self.style == _PLAIN):
            return edit.apply(view.raw)
        forms = (*new.habit.inflection.forms.values(), new.text)
        form = max((form for form in forms if form in edit.text), key=len, default=new.text)
        lead, name, trail = edit.text.rpartition(form)
        if not name:  # The grammar has changed the name's own form.
            lead, name, trail = "", edit.text, ""
        name = self.style.stored(self._cut(name, new) if self.style.tokenized else name)
        raw_start, raw_end = view.raw_span(start, end)

        # What the edit leaves as it was keeps its own characters.
        same = Prefix.similarity(view.text[edit.start : start], lead)
        first = view.raw_span(edit.start + same, end)[0]
        before = view.raw[:first] + self.style.stored(lead[same:]) + self._markup(first, raw_start)
        same = Prefix.similarity(view.text[end : edit.end], trail)
        kept, last = view.raw_span(start, end + same)[1], view.raw_span(start, edit.end)[1]
        after = view.raw[raw_end:kept] + self._markup(kept, last) + self.style.stored(trail[same:])
        return before + name + after + view.raw[last:]

    def _markup(self, start: int, end: int) -> str:
        return "".join(self.view.raw[first:last] for first, last in self.view.markup if start <= first < end)

    def _cut(self, text: str, name: Name) -> str:
        """As the corpus cuts this name or, if it never has it, as the usual tokenizer would."""
        style, language = self.style, self._language
        if "'" in dict(style.escapes):
            text = text.replace("’", "'")
        letters, cuts = text.replace(" ", ""), [0, *map(int, re.findall(r"\d+", name.habit.cuts))]
        if cuts[-1] == len(letters):
            text = " ".join(letters[at:to] for at, to in pairwise(cuts))
        elif language.spaced:
            text = _tokenized(text, language.code)
        elif style.by_character:
            text = " ".join(re.findall(r"[0-9A-Za-z]+|\S", text))
        elif not (style.joins_dots and NAME_DOT.search(text)):
            text = " ".join(language.segmented(text))
        return re.sub(r"(?<=\w)-(?=\w)", " @-@ ", text) if style.splits_hyphens else text


def cuts_cue(name: str, written: str) -> str:
    """A vote for where a tokenized corpus cuts a name: the end of each token, counted without spaces."""
    ends, at = [], 0
    for token in written.split():
        ends.append(at := at + len(token))
    return f" cuts:{','.join(map(str, ends))}" if at == len(_readable(name).replace(" ", "")) else ""


@lru_cache(1 << 12)
def _tokenized(name: str, code: str) -> str:
    if _WORDS_ALONE.fullmatch(name):
        return name
    # With a word after it, the full stop of "Inc." is not taken for the end of a sentence.
    return " ".join(_moses(code).tokenize(f"{name} x", escape=False)[:-1])


@cache
def _moses(code: str) -> Any:
    from sacremoses import MosesTokenizer  # Slow to import, and seldom needed.

    return MosesTokenizer(code)
