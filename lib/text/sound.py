"""How alike two names sound, in any two alphabets."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix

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


class Resemblance(NamedTuple):
    likeness: float
    of_name: float  # The share of the name's pairs of sounds that the translation has, in any order.
    of_translation: float
    starts_alike: float
    ends_alike: float
    length: float  # The logarithm of the translation's over the name's.


def resemblance(name: str, translation: str) -> Resemblance:
    """The parts of a person's name may stand in either order."""
    first, _, rest = name.partition(" ")
    alike = likeness(name, translation)
    if rest and " " not in rest and (turned := likeness(f"{rest} {first}", translation)) > alike:
        name, alike = f"{rest} {first}", turned
    (one, own), (other, theirs) = _pairs_of_sounds(name), _pairs_of_sounds(translation)
    shared = len(own & theirs)
    return Resemblance(
        alike,
        shared / max(len(own), 1),
        shared / max(len(theirs), 1),
        min(Prefix.similarity(one, other), 3) / 3,
        min(Postfix.similarity(one, other), 3) / 3,
        math.log((len(other) + 1) / (len(one) + 1)),
    )


@lru_cache(1 << 12)  # Each set takes kilobytes.
def _pairs_of_sounds(name: str) -> tuple[str, frozenset[str]]:
    sounds = sound(name).replace(" ", "")
    return sounds, frozenset(map(str.__add__, sounds, sounds[1:]))
