"""Languages written without spaces. With no segmenter, each character is a token."""

import re
from collections.abc import Sequence
from functools import lru_cache

from entaug.lib.languages.language import Language, Span
from entaug.lib.text.marks import HAN_AND_KANA as _SIGNS

LATIN = "0-9A-Za-zÀ-ɏ"
_TOKEN = re.compile(rf"[{LATIN}]+|\S")
_LATIN_PAIR = re.compile(rf"[{LATIN}]{{2}}")
_RUN = re.compile(f"[{_SIGNS}]+")
_SPACE_BETWEEN = re.compile(f"[{_SIGNS}] [{_SIGNS}]")
_SPACE_BESIDE = re.compile(f"(?<=[{_SIGNS}]) +|(?<! ) +(?=[{_SIGNS}])")
_LONGEST_TOKEN = 40


@lru_cache(4)  # It is asked for each name in a line.
def is_segmented(text: str) -> bool:
    """Whether spaces divide the words. Subtitles also have spaces, but between whole clauses."""
    if text.count(" ") * 5 < len(text) - 2 or not _SPACE_BETWEEN.search(text):
        return False
    runs = _RUN.findall(text)
    return sum(map(len, runs)) <= 3 * len(runs) + 2


def joined(name: str) -> str:
    return _SPACE_BESIDE.sub("", name) if " " in name else name


class Unspaced(Language):
    spaced = False
    bleu_tokenizer = "char"  # sacrebleu's tokenizers for Japanese and Korean need further packages.

    def spans(self, text: str) -> list[Span]:
        return [token.span() for token in _TOKEN.finditer(text)]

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
        return not ((start and _LATIN_PAIR.match(text, start - 1)) or _LATIN_PAIR.match(text, end - 1))

    def context(self, text: str, start: int, end: int, window: int) -> str:
        reach = _LONGEST_TOKEN * window
        before, after = self.words(text[max(start - reach, 0) : start]), self.words(text[end : end + reach])
        return " ".join([*before[-window:], "\n", *after[:window]])
