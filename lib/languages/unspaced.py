"""Languages written without spaces. With no segmenter, each character is a token."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from entaug.lib.languages.language import Language
from entaug.lib.text.column import Column, Ints, Mask, Spans, tokens, values, where
from entaug.lib.text.marks import HAN_AND_KANA as _SIGNS
from entaug.lib.text.view import Span

LATIN = "0-9A-Za-zÀ-ɏ"
_TOKEN = re.compile(rf"[{LATIN}]+|\S")
_LATIN_PAIR = re.compile(rf"[{LATIN}]{{2}}")
_RUN = re.compile(f"[{_SIGNS}]+")
_SPACE_BETWEEN = re.compile(f"[{_SIGNS}] [{_SIGNS}]")
_SPACE_BESIDE = re.compile(f"(?<=[{_SIGNS}]) +|(?<! ) +(?=[{_SIGNS}])")
_LONGEST_MEAN = 5  # Characters for each space, in a segmented line.


@lru_cache(4)  # It is asked for each name in a line.
def is_segmented(text: str) -> bool:
    """Whether spaces divide the words. Subtitles also have spaces, but between whole clauses."""
    if text.count(" ") * _LONGEST_MEAN < len(text) - 2 or not _SPACE_BETWEEN.search(text):
        return False
    runs = _RUN.findall(text)
    return sum(map(len, runs)) <= 3 * len(runs) + 2


def joined(name: str) -> str:
    return _SPACE_BESIDE.sub("", name) if " " in name else name


class Unspaced(Language):
    spaced = False
    long_token = 3
    _joining: tuple[re.Pattern[str], ...] = (
        re.compile(f"[{LATIN}]"),
    )  # Scripts in which a run is one token.
    bleu_tokenizer = "char"  # sacrebleu's tokenizers for Japanese and Korean need further packages.

    def spans(self, text: str) -> list[Span]:
        return [token.span() for token in _TOKEN.finditer(text)]

    def spans_in(self, lines: Column) -> Spans:
        script = self._scripts(lines.codes)
        return tokens(~where(str.isspace, lines.codes), (script > 0) & (script == np.roll(script, 1)))

    def _scripts(self, codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """For each character, the number of its pattern among `_joining`, from 1. 0 if it has none."""
        return values(
            lambda one: next((at for at, own in enumerate(self._joining, 1) if own.match(one)), 0), codes
        )

    def are_segmented(self, lines: Column) -> Mask:
        spaces = lines.counts_of(" ")
        found = (spaces > 0) & (spaces * _LONGEST_MEAN >= lines.ends - lines.starts - 2)
        found[found] = [is_segmented(lines.line(row)) for row in np.flatnonzero(found).tolist()]
        return found

    def shows_tokens(self, text: str) -> bool | None:
        if " " not in text:
            return False if len(text) > 4 else None
        return is_segmented(text) or None

    def searchable(self, text: str) -> tuple[str, Sequence[int] | None]:
        if " " not in text or not is_segmented(text):
            return text, None
        gaps = {at for gap in _SPACE_BESIDE.finditer(text) for at in range(*gap.span())}
        return _SPACE_BESIDE.sub("", text), [at for at in range(len(text)) if at not in gaps]

    def spellings(self, name: str) -> tuple[str, ...]:
        return (name,) if joined(name) == name else (name, joined(name))

    def is_whole(self, text: str, start: int, end: int) -> bool:
        if " " in text and is_segmented(text):
            return text[start - 1 : start] in ("", " ") and text[end : end + 1] in ("", " ")
        return self.cuts_no_word(text, start, end)

    def cuts_no_word(self, text: str, start: int, end: int) -> bool:
        return not ((start and _LATIN_PAIR.match(text, start - 1)) or _LATIN_PAIR.match(text, end - 1))

    def are_whole(self, lines: Column, starts: Ints, ends: Ints) -> Mask:
        """Only an edge inside a run of one script is in doubt."""
        script = self._scripts(lines.codes[np.stack([starts - 1, ends - 1, starts, ends])])
        return self._ask_if_whole(
            lines, starts, ends, ((script[:2] == script[2:]) & (script[:2] > 0)).any(axis=0)
        )
