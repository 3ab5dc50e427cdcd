"""Languages written without spaces. With no segmenter, each character is a token."""

import re

from entaug.lib.languages.language import Language, Span

LATIN = "0-9A-Za-zÀ-ɏ"
_TOKEN = re.compile(rf"[{LATIN}]+|\S")
_LATIN_PAIR = re.compile(rf"[{LATIN}]{{2}}")


class Unspaced(Language):
    spaced = False
    bleu_tokenizer = "char"  # sacrebleu's tokenizers for Japanese and Korean need further packages.

    def spans(self, text: str) -> list[Span]:
        return [token.span() for token in _TOKEN.finditer(text)]

    def is_whole(self, text: str, start: int, end: int) -> bool:
        return not ((start and _LATIN_PAIR.match(text, start - 1)) or _LATIN_PAIR.match(text, end - 1))

    def context(self, text: str, start: int, end: int, window: int) -> str:
        return " ".join([*self.words(text[:start])[-window:], "\n", *self.words(text[end:])[:window]])
