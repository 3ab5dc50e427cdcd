"""A language's words: where they start and end, and how a name is spelt among them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from entaug.lib.text.column import Column, Ints, Mask, Spans, tokens, where
from entaug.lib.text.view import Span
from entaug.lib.text.words import word_set

EDGE_REACH = 6  # The characters on each side of a span that may tell whether it cuts a word.

# Python's \w leaves out the vowel signs of Indic scripts, and every other combining mark.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
TOKEN = re.compile(rf"\w[\w{_MARKS}]*|\S")
_IN_WORD = re.compile(r"\w")
APOSTROPHE = r"(?:['’]|&apos;)"
# Only a full stop or a comma tells: French has a space before its other marks.
_SPLIT_STOP, _JOINED_STOP = re.compile(r" (?:\.[ \"'»”)]*$|, |['’]s\b)"), re.compile(r"\w\w[.?!]$|\w, ")


@dataclass(frozen=True)
class TokenRules:
    code: str
    cased: bool

    spaced = True  # Whether spaces divide its words.
    long_token = 10  # In characters. Few runs of three tokens are longer than three of these.
    bleu_tokenizer = "13a"  # By sacrebleu's name for it.
    segmenter = "words"  # What cuts its words, for a metric's signature.
    capitalizes_nouns = False
    function_words = word_set("")
    articles = word_set("")  # Where one can be part of a name.

    def spans(self, text: str) -> list[Span]:
        return [token.span() for token in TOKEN.finditer(text)]

    def spans_in(self, lines: Column) -> Spans:
        """The tokens of many lines at once."""
        in_word, is_mark = where(_IN_WORD.match, lines.codes), where(_MARKS.__contains__, lines.codes)
        if is_mark.any():  # A mark is in a word if the character that bears it is.
            in_word = in_word[np.maximum.accumulate(np.arange(len(is_mark)) * ~is_mark)]
        return tokens(~where(str.isspace, lines.codes), in_word & np.roll(in_word, 1))

    def in_one_script(self, lines: Column) -> Column:
        """Where a character has two ways to be written, with one of them. No offset moves."""
        return lines

    def are_segmented(self, lines: Column) -> Mask:
        """In a language with no spaces: the lines into which a segmenter has put some."""
        return np.zeros(len(lines.starts), bool)

    def words(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]

    def count_words(self, text: str) -> int:
        """Roughly and at once, for what training on it costs. Where no spaces show words, two characters make one."""
        return text.count(" ") + text.count("\n") + 1 if self.spaced else (len(text) + 1) // 2

    def shows_tokens(self, text: str) -> bool | None:
        """Whether a tokenizer has cut the sentence. None if it would look the same either way."""
        if _JOINED_STOP.search(text):
            return False
        return True if _SPLIT_STOP.search(text) else None

    def segmented(self, name: str) -> list[str]:
        """The words into which the usual segmenter cuts a name, where spaces do not."""
        return name.replace("・", " ・ ").split()

    def searchable(self, text: str) -> tuple[str, Sequence[int] | None]:
        """The text in which to look for names and, if it differs, where each character came from."""
        return text, None

    def spellings(self, name: str) -> tuple[str, ...]:
        """The forms that a name takes in searchable text."""
        return (name,)

    def is_whole(self, text: str, start: int, end: int) -> bool:
        """Whether the span cuts no word: no Niger in Nigeria."""
        return self.cuts_no_word(text, start, end)

    def cuts_no_word(self, text: str, start: int, end: int) -> bool:
        """The same, in text that is not segmented. Only the characters near the span count."""
        if start and text[start - 1].isalnum() and text[start].isalnum():
            return False
        return end == len(text) or not (
            (text[end].isalnum() and text[end - 1].isalnum())
            or (text[end] >= "\u0300" and text[end] in _MARKS)
        )

    def are_whole(self, lines: Column, starts: Ints, ends: Ints) -> Mask:
        """`is_whole` for many spans, in lines that are not segmented. Few have a letter or a mark beside them."""
        joins = where(lambda one: one.isalnum() or one in _MARKS, lines.codes[np.stack([starts - 1, ends])])
        return self._ask_if_whole(lines, starts, ends, joins[0] | joins[1])

    def _ask_if_whole(self, lines: Column, starts: Ints, ends: Ints, in_doubt: Mask) -> Mask:
        near, moved = lines.around(starts[in_doubt], ends[in_doubt], EDGE_REACH)
        spans = ((edges[in_doubt] + moved - near.starts).tolist() for edges in (starts, ends))
        whole = ~in_doubt
        whole[in_doubt] = list(map(self.cuts_no_word, near.lines(), *spans))
        return whole

    def is_function_word(self, word: str) -> bool:
        return word.lower() in self.function_words

    def is_article(self, word: str) -> bool:
        """A definite one, perhaps in one word with a preposition."""
        return word.lower() in self.articles


def opens_sentence(text: str, start: int) -> bool:
    before = text[:start].rstrip(" \"“‘'«([¿¡-–—")
    return not before or before[-1] in ".!?"
