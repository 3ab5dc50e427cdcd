"""How alike two names sound, in any two alphabets."""

import re

from anyascii import anyascii
from rapidfuzz.distance import Indel, Levenshtein

from entaug.lib.memory import remembered

# Spellings of one sound. The order matters.
_ALIKE = [
    (re.compile(spellings), sound)
    for spellings, sound in (
        ("[^a-z0-9 ]", ""),
        ("ph", "f"),
        ("dzh|dj", "j"),
        ("t?s?ch|sh|zh", "s"),
        ("kh", "h"),
        ("(?<=[dgt])h", ""),
        ("x", "ks"),
        ("c(?=[eiy])|t[sz]|z", "s"),
        ("[cq]", "k"),
        ("w", "v"),
        ("ee|[jy]", "i"),
        ("o[ou]", "u"),
        (r"(.)\1+", r"\1"),
    )
]
_CLASSES = str.maketrans("bfvdghrm", "ppptkkln", "aeiou ")


@remembered
def sound(name: str) -> str:
    """A rough spelling in Latin letters."""
    text = anyascii(name.replace("-", " ")).lower()
    for spellings, one in _ALIKE:
        text = spellings.sub(one, text)
    return text


def distance(one: str, other: str) -> int:
    return Levenshtein.distance(sound(one), sound(other))


def likeness(one: str, other: str) -> float:
    """From 0 to 1. Consonants count twice, since another script keeps them better than it does vowels."""
    one, other = sound(one), sound(other)
    letters = Indel.normalized_similarity(one.replace(" ", ""), other.replace(" ", ""))
    return (letters + Levenshtein.normalized_similarity(_skeleton(one), _skeleton(other))) / 2


@remembered
def _skeleton(sounds: str) -> str:
    consonants = re.sub("ng", "n", sounds).translate(_CLASSES)
    return "a" * sounds.startswith(tuple("aeiou")) + consonants
