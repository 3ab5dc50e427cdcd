"""How a text is stored: escaped, tokenized, decomposed. A new name must be written in the same way."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from html.entities import codepoint2name
from typing import NamedTuple

from entaug.lib.text.marks import HAN_AND_KANA, NAME_DOTS
from entaug.lib.text.view import ENTITY, View, unescaped

# Whether one sentence is cut into tokens. None where it does not show.
ShowsTokens = Callable[[str], bool | None]

_MOSES = {"&": "&amp;", "'": "&apos;", '"': "&quot;", "[": "&#91;", "]": "&#93;", "|": "&#124;"}
_JOINED_DOT = re.compile(f"[{HAN_AND_KANA}][{NAME_DOTS}][{HAN_AND_KANA}]")
_SPLIT_DOT = re.compile(f" [{NAME_DOTS}] ")
_LONG_TOKEN = re.compile(f"[{HAN_AND_KANA}]{{2}}")
_SAMPLE = 400


class Style(NamedTuple):
    escapes: tuple[tuple[str, str], ...] = ()  # Characters, each with its entity.
    decomposed: bool = False
    tokenized: bool = False  # Or, where a language has no spaces, segmented.
    some_tokenized: bool = False  # Enough of it that a sentence which looks so is no accident.
    splits_hyphens: bool = False  # As Moses' @-@.
    joins_dots: bool = False  # Its segmenter leaves 蒂姆·库克 whole.
    by_character: bool = False  # Its segmenter makes each character a token.

    def stored(self, text: str) -> str:
        """Readable text, escaped and decomposed in this style."""
        if self.escapes:
            table = {ord(character): entity for character, entity in self.escapes}
            if letter := next((entity for character, entity in self.escapes if _is_accented(character)), ""):
                table = {ord(c): _entity_like(letter, c) for c in text if _is_accented(c)} | table
            text = text.translate(table)
        return unicodedata.normalize("NFD", text) if self.decomposed else text

    def in_sentence(self, sentence: str, shows_tokens: ShowsTokens) -> "Style":
        """What a sentence shows outweighs the style of its neighbours: a file may be joined from several."""
        bare, own = _bare_and_escapes(sentence)
        escapes = {c: entity for c, entity in self.escapes if c not in bare}
        if "'" in bare and "'" in dict(self.escapes):
            escapes = {}
        escapes |= {c: entity for c, entity in own if c not in bare}
        decomposed, tokenized = _is_decomposed(sentence), shows_tokens(sentence)
        return self._replace(
            escapes=_completed(escapes, bare),
            decomposed=self.decomposed if decomposed is None else decomposed,
            tokenized=self.tokenized if tokenized is None else tokenized and self.some_tokenized,
        )


def style_of(texts: Sequence[str], shows_tokens: ShowsTokens) -> Style:
    """By a sample, in which the sentences that show a trait vote on it."""
    sample = [text[:1000] for text in texts[:: len(texts) // _SAMPLE + 1]]
    bare, entities = _bare_and_escapes("\n".join(sample))
    escapes = {c: entity for (c, entity), n in reversed(Counter(entities).most_common()) if n > bare.count(c)}
    accents = Counter(map(_is_decomposed, sample))
    shown = list(map(shows_tokens, sample))
    cut = "\n".join(text for text, is_cut in zip(sample, shown, strict=True) if is_cut)
    some_tokenized = 9 * shown.count(True) > shown.count(False)
    return Style(
        _completed(escapes, bare),
        decomposed=accents[True] > accents[False],
        tokenized=shown.count(True) > shown.count(False),
        some_tokenized=some_tokenized,
        splits_hyphens=" @-@ " in bare,
        joins_dots=some_tokenized and len(_JOINED_DOT.findall(cut)) > len(_SPLIT_DOT.findall(cut)),
        by_character=some_tokenized and not cut.isascii() and not _LONG_TOKEN.search(cut),
    )


def _bare_and_escapes(text: str) -> tuple[str, list[tuple[str, str]]]:
    """The text outside entities and markup, and each entity after its character."""
    if "<" in text:
        edges = [0, *(at for span in View(text).markup if text[span[0]] == "<" for at in span), len(text)]
        text = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if "&" not in text:
        return text, []
    found = ((unescaped(entity), entity[0]) for entity in ENTITY.finditer(text))
    return ENTITY.sub("", text), [one for one in found if len(one[0]) == 1 and one[0].isprintable()]


def _completed(escapes: dict[str, str], bare: str) -> tuple[tuple[str, str], ...]:
    """Whatever escapes anything escapes the ampersand, and Moses' escapes come together."""
    if any(map(_is_accented, escapes)) and any(map(_is_accented, bare)):
        escapes = {c: entity for c, entity in escapes.items() if not _is_accented(c)}
    if escapes:
        implied = _MOSES if "&apos;" in escapes.values() else {"&": "&amp;"}
        escapes = {c: entity for c, entity in implied.items() if c not in bare} | escapes
    return tuple(sorted(escapes.items()))


def _is_accented(character: str) -> bool:
    return character.isalpha() and not character.isascii()


def _entity_like(other: str, character: str) -> str:
    name = None if other.startswith("&#") else codepoint2name.get(ord(character))
    return f"&{name};" if name else f"&#{ord(character)};"


def _is_decomposed(text: str) -> bool | None:
    if text.isascii():
        return None
    composed, decomposed = (unicodedata.is_normalized(form, text) for form in ("NFC", "NFD"))
    return None if composed == decomposed else decomposed


def packed(styles: tuple[Style, Style]) -> str:
    """Both sides' styles as a table's cell. It is empty for plain text, and so costs nothing."""
    return "" if styles == (Style(), Style()) else json.dumps(styles)


@lru_cache(256)
def unpacked(cell: str) -> tuple[Style, Style]:
    sides = json.loads(cell) if cell else (Style(), Style())
    source, target = (Style(tuple(dict(escapes).items()), *rest) for escapes, *rest in sides)
    return source, target
