"""The chance that a mined entry is right, from signs that fail in different ways.

Each stage of mining adds what it knows to a score from 0 to 1. `calibrated` makes a chance of the last one.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from entaug.lib.languages.language import Language
from entaug.lib.method.defaults import RARE_COUNT, SURE_COUNT
from entaug.lib.mining.sounds import SAME, UNLIKE, alike

SURE = 0.85  # Two pairs reach it only if the sides sound alike, and four if they keep to each other.


class Signs(NamedTuple):
    sound: float  # How alike the two sides sound.
    support: int  # The sampled pairs that have the translation.
    sample: int
    both_ways: float  # Of other names' pairs that have the translation, the share that have the name too.
    is_acronym: bool
    has_more: bool = False  # The translation has characters that the name's sound does not explain.


def of_translation(signs: Signs) -> float:
    """Sound settles it. Failing that, the two sides must keep to each other, in enough pairs."""
    sound = min(max((signs.sound - UNLIKE) / (SAME - UNLIKE), 0), 1)
    share = (signs.support + 0.5) / (signs.sample + 1)
    odds = -3.6 + 3.2 * sound + 2.2 * share + 2.6 * signs.both_ways + 0.8 * math.log(signs.support)
    return 1 / (1 + math.exp(-odds - 0.5 * signs.is_acronym + 3 * signs.has_more))


def as_a_person(certainty: float, sound: float) -> float:
    """A person's name is transcribed, not translated. So one that sounds unlike is likely another's."""
    return certainty if sound >= UNLIKE or certainty == 1 else 0.7 * certainty


def as_a_known_place(certainty: float) -> float:
    """The other side's lexicon has the translation as a place too. Such entries are wrong a third as often."""
    return 3 * certainty / (1 + 2 * certainty)


def is_a_name(certainty: float, chance_of_name: float) -> bool:
    """A translation that is sure outweighs some of a tagger's doubt. A given entry's certainty, 1, says nothing."""
    return chance_of_name >= (0.3 if 0.9 < certainty < 1 else 0.5)


def with_tag(certainty: float, chance_of_tag: float, chance_of_name: float) -> float:
    """A tagger's doubt between two tags counts for less than its doubt that this is a name at all."""
    return round(certainty * (0.5 + 0.5 * chance_of_name) * (0.9 + 0.1 * chance_of_tag), 4)


def with_counts(certainty: NDArray[np.float64], explained: NDArray[np.float64]) -> NDArray[np.float64]:
    """`explained` is the share of a name's occurrences, in the whole corpus, that one of its entries translates."""
    odds = certainty / (1 - np.minimum(certainty, 0.9999)) * np.minimum(explained / 0.75, 1) ** 2
    return odds / (1 + odds)


def calibrated(score: NDArray[np.float64], is_open: NDArray[np.bool_]) -> NDArray[np.float64]:
    """A logistic regression, fitted to 1,802 model-labelled entries of zh-en, es-en and en-de news."""
    return np.round(expit(1.7 + 0.65 * logit(np.clip(score, 0.01, 0.999)) - 1.44 * is_open), 4)


def is_open(names: tuple[str, str], languages: tuple[Language, Language]) -> bool:
    """Whether its form leaves a doubt that a few mentions do not remove.

    An acronym may be a term. A translated phrase with no spaces, unless it ends as names do, may have a wrong edge.
    """
    for name, own, language in zip(names[::-1], names, languages, strict=True):
        if own.isascii() and own.isupper():
            return True
        words = [] if language.spaced else language.words(own)
        if len(words) > 1 and not language.is_designator(words[-1]) and alike(name, own, language) < SAME:
            return True
    return False


class Counts(NamedTuple):
    """The mentions of a mined entry: the fewest that it may have, and from how many on it need not be sure."""

    least: int
    enough: int

    @staticmethod
    def of(min_count: int | Literal["auto"]) -> "Counts":
        return Counts(RARE_COUNT, SURE_COUNT) if min_count == "auto" else Counts(min_count, min_count)
