"""The pairs that a model is taught and tested on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from entaug.lib.corpus.exclusions import sentence_key
from entaug.lib.languages.language import Language
from entaug.lib.method.mentions import NameFinder

Text = tuple[str, str]  # A source and its target.
_HELD_OUT = 5  # One sentence in so many serves only for testing.
TESTS_PER_NAME = 3
FEWEST_NAMES = 8  # A shorter glossary is trained for as long as one of this length.


class Swap(NamedTuple):
    name: Text
    pair: Text
    host: Text


@dataclass(frozen=True)
class Material:
    names: list[Text]
    swaps: list[Swap]
    real: list[Text]
    test_swaps: list[Swap]
    test_real: list[Text]


def is_held_out(source: str) -> bool:
    """By its text, so that no copy of a test sentence is trained on, as a host or as itself."""
    return sentence_key(source) % _HELD_OUT == 0


def divide(
    names: list[Text],
    swaps: Iterable[Swap],
    real: Sequence[Text],
    language: Language,
    per_name: int,
    real_pairs: int,
    tests: int,
) -> Material:
    """`real` is in a random order. A real pair with a taught name would hold the model to its old mistake."""
    finder = NameFinder({source for source, _ in names}, language)
    by_name: dict[tuple[Text, bool], list[Swap]] = defaultdict(list)
    for swap in swaps:
        by_name[swap.name, is_held_out(swap.host[0])].append(swap)
    distinct = {sentence_key(pair[0]): pair for pair in real}.values()
    return Material(
        names,
        [swap for name in names for swap in _shortest(by_name[name, False], per_name)],
        [pair for pair in distinct if not (is_held_out(pair[0]) or finder.find(pair[0]))][:real_pairs],
        [swap for name in names for swap in by_name[name, True][:TESTS_PER_NAME]],
        [pair for pair in distinct if is_held_out(pair[0])][:tests],
    )


def _shortest(swaps: list[Swap], count: int) -> list[Swap]:
    """A short host teaches the name as well as a long one, for less."""
    return sorted(swaps, key=lambda swap: len(swap.host[0]) + len(swap.host[1]))[:count]


def decoys(material: Material, language: Language, count: int, seed: int) -> list[str]:
    """Sentences with a name that is like a taught one, but is none: "The Sandman: The Kindly Canyon".

    Without them, a model learns to answer any long or unknown name with a taught one.
    """
    rng, finder = random.Random(seed), NameFinder({source for source, _ in material.names}, language)
    sentences = [source for source, _ in (*material.names, *material.real[: 2 * len(material.names)])]
    words = [
        word
        for text in sentences
        for word in language.words(text)
        if word.isalpha() and not language.is_function_word(word)
    ]
    found = []
    for swap in rng.choices(material.swaps, k=count) if words and material.swaps else ():
        sentence = swap.pair[0].replace(swap.name[0], _altered(swap.name[0], words, language, rng))
        if sentence != swap.pair[0] and not finder.find(sentence):
            found.append(sentence)
    return found


def _altered(name: str, words: Sequence[str], language: Language, rng: random.Random) -> str:
    """With some of its words replaced. A name of one word keeps its start or its end."""
    spans = [
        (start, end)
        for start, end in language.spans(name)
        if name[start].isalnum() and not name[start].islower()
    ]
    if len(spans) < 2:
        other = rng.choice(words)
        halves = (
            name[: len(name) // 2] + other[len(other) // 2 :].lower(),
            other[: len(other) // 2].title() + name[len(name) // 2 :],
        )
        return rng.choice([*halves, other.title()])
    for start, end in sorted(rng.sample(spans, rng.randint(1, len(spans) - 1)), reverse=True):
        new = str(rng.randint(1, 30)) if name[start:end].isdecimal() else rng.choice(words).title()
        name = name[:start] + new + name[end:]
    return name
