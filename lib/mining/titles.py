"""Candidates that a tagger seldom takes for names: titles with small words inside, and labels."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import pyarrow as pa

from entaug.lib.languages.language import Language, opens_sentence
from entaug.lib.mining.candidates import INNER_APOSTROPHE, UPPER, Sides, alignable, pair_key, sampled
from entaug.lib.rows import table_of
from entaug.lib.text.view import viewed

SAMPLE_PAIRS = 12
LABEL = "\t"  # Before the name of a candidate that is a whole segment.
_MOST_PARTS, _MOST_WORDS, _WORDS_OF_A_LABEL = 5, 12, 5
_LONGEST_LABEL = 100  # In characters, with any markup.
_REST = rf"\w*(?:(?:[-&]|{INNER_APOSTROPHE})\w+)*"
_WORD = rf"(?:(?:[A-Z]\.){{2,}}|(?:[SM]t|Dr|Mrs?|Jr|Nos?|Vol|Op|[A-Z])\.(?= [A-Z\d])|(?:[ae]l-)?[{UPPER}\d]{_REST})"
_PART = re.compile(rf"(?<![\w'’$%{{<-])(?<!\d[,.]){_WORD}(?:(?:['’]s?)? {_WORD})*")
_BETWEEN = re.compile(r"(?:['’]s?)?(?:[:,!?]|\.\.\.| [-–—&])? ((?:[a-z]+ ){0,3})")


def parts_of(text: str) -> list[re.Match[str]]:
    """The runs of words that have capitals."""
    return list(_PART.finditer(text))


def are_joined(text: str, one: re.Match[str], other: re.Match[str], language: Language) -> bool:
    between = _BETWEEN.fullmatch(text, one.end(), other.start())
    return bool(between) and language.title_words.issuperset(between[1].split() if between else ())


def titles_in(text: str, language: Language) -> Iterator[str]:
    """Each run of capitals, alone and with those that follow it across small words. Later stages choose."""
    parts = parts_of(text)
    for at, first in enumerate(parts):
        start, (word, _, rest) = first.start(), first[0].partition(" ")
        if opens_sentence(text, start) and language.is_function_word(word):  # That capital says nothing.
            start += len(word) + 1
            if not rest:
                continue
        for before, last in zip([None, *parts[at:]], parts[at : at + _MOST_PARTS], strict=False):
            if before and not are_joined(text, before, last, language):
                break
            title = text[start : last.end()]
            if title.count(" ") < _MOST_WORDS and title not in (title.lower(), title.upper()):
                yield title


def is_label(text: str, language: Language) -> bool:
    parts = parts_of(text) if text.count(" ") < _WORDS_OF_A_LABEL else []
    return (
        bool(parts)
        and (parts[0].start(), parts[-1].end()) == (0, len(text))
        and text[0].isupper()
        and not (text.isupper() or re.search("[:,!?–—]", text))
        and all(are_joined(text, *two, language) for two in pairwise(parts))
    )


def find_titles(pairs: Sides, language: Language, side: int) -> pa.Table:
    """Titles and labels, in the form of `find_candidates`."""

    def names_in(text: str) -> Iterable[str]:
        return [LABEL + text] if is_label(text, language) else dict.fromkeys(titles_in(text, language))

    return _found(pairs, side, names_in)


def find_labels(pairs: Sides, language: Language, side: int) -> pa.Table:
    short = [text if len(text) <= _LONGEST_LABEL else "" for text in pairs[side]]
    pairs = (pairs[0], short) if side else (short, pairs[1])
    return _found(pairs, side, lambda text: [LABEL + text] * is_label(text, language))


def _found(pairs: Sides, side: int, names_in: Callable[[str], Iterable[str]]) -> pa.Table:
    (lines, sources, targets), rows = alignable(pairs), list[tuple[str, int, int]]()
    texts = map(str.strip, viewed((targets if side else sources).tolist()))
    for line, source, target, text in zip(lines.tolist(), sources, targets, texts, strict=True):
        if names := names_in(text):
            key = pair_key(source, target)
            rows += [(name, key, line) for name in names]
    schema = pa.schema([("name", pa.string()), ("pair", pa.int64()), ("line", pa.int64())])
    return sampled(table_of(rows, schema), SAMPLE_PAIRS)
