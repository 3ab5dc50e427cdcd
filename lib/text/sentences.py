"""Cutting a line into what a model should see at once."""

import re
from itertools import pairwise

import sentencex

from entaug.lib.text.placeholders import MARKUP, blanked, placeholders
from entaug.lib.text.view import Span

# What parts sentences whatever stands around it: line breaks, block tags, and the dots that lead to a page number.
_BREAK = re.compile(
    r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+|\\[nrt]|</?(?i:br|p|li|ul|ol|t[dhr]|div|h\d)\b[^<>]*>"
    r"|([.·_=*-])(?: ?\1){4,}"
)
# The library's English abbreviations hold in any letter case, so that it reads these words as Me., Ill. and so on.
_ENGLISH_WORD = re.compile(r"(?<= )(?:ar[ckt]|con|fed|id|ill|may|me|miss|no|ok|ore)\.(?= +[^\W\d])")
_QUOTES = re.compile(r"[\"“”„«»()\[\]]")
_CLOSING = re.compile(r"(?:[\"”“»’')\]]|</[^<>]*>| »)*(?=\s|$)|[”）」』]*")
_CLAUSE_ENDS = (re.compile(r"(?:[;:.!?…]| [-–—])[\"”»’]? |[；：—]"), re.compile(r",[\"”»’]? |[，、]"))


def sentences(line: str, lang: str) -> list[Span]:
    """What lies between them is to be copied."""
    inner = [span for span in placeholders(line) if not _BREAK.fullmatch(line, *span)]
    breaks = [one.span() for one in _BREAK.finditer(line) if not any(a <= one.start() < b for a, b in inner)]
    edges = [0, *(edge for span in breaks for edge in span), len(line)]
    found = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        cuts = [start + cut for cut in _cuts(line[start:end], lang)]
        found += [_trimmed(line, *span) for span in pairwise([start, *cuts, end])]
    return [(start, end) for start, end in found if start < end]


def _cuts(text: str, lang: str) -> list[int]:
    """The library keeps a quotation whole, and a model drops sentences there too, so it is shown no quotes."""
    bare = _QUOTES.sub(" ", blanked(MARKUP.sub(lambda tag: " " * len(tag[0]), text), "X"))
    found = sentencex.get_sentence_boundaries(lang, bare)[:-1]
    ends = [one["start_index"] + len(one["text"].rstrip()) for one in found]
    ends += [one.end() for one in _ENGLISH_WORD.finditer(bare)] if lang == "en" else []
    return sorted({closing.end() for end in ends if (closing := _CLOSING.match(text, end))})


def _trimmed(text: str, start: int, end: int) -> Span:
    own = text[start:end]
    return start + len(own) - len(own.lstrip()), start + len(own.rstrip())


def halves(text: str, anywhere: bool = True) -> list[Span]:
    """Two parts, cut at the end of a clause near the middle. Failing that, `anywhere` allows any word's end."""
    bare = blanked(text, "X")
    anywhere_else = (re.compile(r"\s"), re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]"))
    for pattern in (*_CLAUSE_ENDS, *anywhere_else[: 2 * anywhere]):
        cuts = [one.end() for one in pattern.finditer(bare) if len(text) / 10 < one.end() < len(text) - 1]
        if cuts:
            cut = min(cuts, key=lambda cut: abs(2 * cut - len(text)))
            return [_trimmed(text, 0, cut), _trimmed(text, cut, len(text))]
    return []
