"""Sentences whose translation teaching must not change: names that only look taught, and names taught earlier.

A model that has learnt CloudVault from positive examples alone answers CloudKit in the same way.
"""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from entaug.lib.finetuning.data import Swap, Text
from entaug.lib.languages.language import Language
from entaug.lib.matching.exact import NameFinder

_TRIES = 4
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z][a-z]+|\d+")


class Probe(NamedTuple):
    name: Text  # The taught name.
    stand_in: str  # What the sentence has in its place.
    sentence: str
    taught: str = ""  # The translation that the sentence has with the taught name, up to that name's end.


class LookAlikes:
    """`texts` supply the words from which they are made. None of them is one of `names`."""

    def __init__(self, names: Sequence[Text], texts: Sequence[str], language: Language, seed: int) -> None:
        self._language, self._rng = language, random.Random(seed)
        self._finder = NameFinder({source for source, _ in names}, language)
        words = {word for text in (*texts, *(name for name, _ in names)) for word in language.words(text)}
        self._words = sorted(
            word for word in words if word.isalpha() and len(word) > 1 and not language.is_function_word(word)
        )

    def in_sentences(self, swaps: Sequence[Swap], per_name: int) -> list[Probe]:
        """In the name's own sentences, so that the two differ in nothing else."""
        frames = defaultdict(list)
        for swap in swaps:
            if swap.name[0] in swap.pair[0]:
                frames[swap.name].append(swap.pair)
        return [
            Probe(name, other, source.replace(name[0], other), "".join(target.partition(name[1])[:2]))
            for name, own in frames.items()
            for other, (source, target) in zip(self.of(name[0], per_name), cycle(own))
        ]

    def of(self, name: str, count: int) -> list[str]:
        made = dict.fromkeys(self._altered(name) for _ in range(_TRIES * count if self._words else 0))
        return [other for other in made if not (name.lower() in other.lower() or self._finder.find(other))][
            :count
        ]

    def _altered(self, name: str) -> str:
        """With half or more of its words replaced, or of the parts of its one word."""
        rng = self._rng
        spans = [
            (start, end)
            for start, end in self._language.spans(name)
            if name[start].isalnum() and not self._language.is_function_word(name[start:end])
        ]
        if len(spans) < 2:
            spans = [part.span() for part in _PART.finditer(name)] if name.isascii() else []
        if len(spans) < 2:
            cut = rng.randint(max(1, len(name) // 3), max(1, 2 * len(name) // 3))
            spans = [(0, cut), (cut, len(name))]
        for start, end in sorted(
            rng.sample(spans, rng.randint((len(spans) + 1) // 2, len(spans) - 1)), reverse=True
        ):
            name = name[:start] + self._like(name[start:end]) + name[end:]
        return name

    def _like(self, part: str) -> str:
        if part.isdecimal():
            return str(self._rng.randint(1, 3 * 10 ** len(part)))
        word = self._rng.choice(self._words)
        return (
            word[: len(part)].upper() if part.isupper() else word.lower() if part.islower() else word.title()
        )


def with_names(names: Sequence[Text], swaps: Sequence[Swap], per_name: int, seed: int) -> list[Probe]:
    """Each name in sentences that were made for other names."""
    rng, frames = random.Random(seed), [swap for swap in swaps if swap.name[0] in swap.pair[0]]
    return [
        Probe(name, name[0], swap.pair[0].replace(swap.name[0], name[0]))
        for name in (names if frames else ())
        for swap in rng.choices(frames, k=per_name)
    ]
