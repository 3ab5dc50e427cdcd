"""Completing a translation that the links have cut out of a longer name."""

import re

from entaug.lib.languages.language import Language, opens_sentence
from entaug.lib.mining.pairs import AlignedPair
from entaug.lib.mining.translations import Translation

_BEFORE, _AFTER = re.compile(r"(?<![\w'’])[^\W\d_]{2,}[ -]$"), re.compile(r" [^\W\d_]{2,}(?!['’-]?\w)")


def to_its_edges(name: str, found: Translation, anchor: Language, other: Language) -> Translation:
    """With each capitalized word that all its pairs have beside it, and their sources do not explain.

    "Ouest Pacifique" then becomes "Nord-Ouest Pacifique". A name of one word is left: a surname gains a first name.
    """
    text, pairs = found.text, found.pairs
    if (
        not (other.cased and anchor.cased)
        or " " not in name
        or name == text
        or len({one.other for one in pairs}) < 2
    ):
        return found
    if any(text not in one.other or not _stands_alone(name, one, anchor) for one in pairs):
        return found
    while more := _beside(text, pairs, other):
        text = more
    return found._replace(text=text, forms=()) if text != found.text else found


def _stands_alone(name: str, pair: AlignedPair, language: Language) -> bool:
    start = pair.anchor.find(name)
    return start >= 0 and not language.longer_name(pair.anchor, start, start + len(name))


def _beside(text: str, pairs: list[AlignedPair], language: Language) -> str:
    """The text with one such word, or nothing."""
    sides = [one.other.partition(text)[::2] for one in pairs]
    before = [_BEFORE.search(start) for start, _ in sides]
    if all(one and opens_sentence(one.string, one.start()) for one in before):
        before = [None]
    for found, form in ((before, "{0}{1}"), ([_AFTER.match(end) for _, end in sides], "{1}{0}")):
        piece, *others = {one[0] if one else "" for one in found}
        word = piece.strip(" -")
        is_a_noun = language.capitalizes_nouns and " " in piece and not language.is_function_word(word)
        if (
            not (others or is_a_noun)
            and word.istitle()
            and not any(word in language.words(one.anchor) for one in pairs)
        ):
            return form.format(piece, text)
    return ""
