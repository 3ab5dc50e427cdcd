"""The pairs that a model is taught and tested on."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import NamedTuple

from entaug.lib.corpus.exclusions import sentence_key
from entaug.lib.languages.language import Language
from entaug.lib.matching.exact import NameFinder

Text = tuple[str, str]  # A source and its target.
_HELD_OUT = 5  # One sentence in so many serves only for testing.
_QUOTED = 4  # One title in so many keeps its quotes in the source.
TESTS_PER_NAME, _TESTS_OF_NAMES = 6, 1200  # Half of them to choose by, and half to report.
_MANY_NAMES, _OTHERS_IN_REPAIR = 100, 2
_SWAPS_IN_SETTLING = 5  # One in so many.
_LEAST_REHEARSED, _MOST_REHEARSED = 4, 32
# At most one of a name's pairs in so many is its own, and each comes so often.
_OWN_PAIRS, _OWN_REPEATS = 4, 2
FEWEST_NAMES = 5  # A shorter glossary is trained for as long as one of this length.


class Swap(NamedTuple):
    name: Text
    pair: Text
    host: Text


@dataclass(frozen=True)
class TuningData:
    names: list[Text]
    swaps: list[Swap]
    real: list[Text]
    test_swaps: list[Swap]  # See `halves`.
    test_real: list[Text]
    earlier: list[Text] = field(
        default_factory=list
    )  # Names that the model was taught before, and must keep.

    look_alikes: float = 1  # How many are trained on, as a multiple of the usual number.

    @property
    def look_alike_share(self) -> float:
        """Many names teach each other to keep apart. A short glossary needs more look-alikes, and has the time."""
        return self.look_alikes * min(max(_MANY_NAMES / len(self.names), 1), 5)

    @property
    def pairs_per_earlier_name(self) -> int:
        """As many in all as the new names get, within bounds for each."""
        new = len(self.swaps) * max(FEWEST_NAMES / len(self.names), 1)
        return round(min(max(new / max(len(self.earlier), 1), _LEAST_REHEARSED), _MOST_REHEARSED))

    def after(self, earlier: list[Text]) -> "TuningData":
        """For a model that knows these names, which therefore come last. A new translation replaces an earlier one."""
        sources, names = (
            {source for source, _ in self.names},
            sorted(self.names, key=set(earlier).__contains__),
        )
        return replace(self, names=names, earlier=[name for name in earlier if name[0] not in sources])

    def first(self, count: int) -> "TuningData":
        """A long glossary has fewer tests for each name, but at least one in each half."""
        some, tests = self._only(self.names[:count]), 2 * max(round(_TESTS_OF_NAMES / 2 / count), 1)
        by_name = groupby(some.test_swaps, key=lambda swap: swap.name)
        return replace(some, test_swaps=[swap for _, own in by_name for swap in islice(own, tests)])

    def halves(self) -> tuple["TuningData", "TuningData"]:
        """With the tests that choose among candidates, and with the others, on which the chosen one is reported."""
        by_name = [list(own) for _, own in groupby(self.test_swaps, key=lambda swap: swap.name)]
        choosing, reporting = (
            replace(
                self,
                test_swaps=[one for own in by_name for one in own[at::2]],
                test_real=self.test_real[at::2],
            )
            for at in (1, 0)
        )
        return choosing, reporting

    def for_repair(self, captured: set[str]) -> "TuningData":
        """The names that captured a look-alike, with twice the look-alikes, and a few of the others."""
        others = [name for name in self.names if name[0] not in captured]
        own = [name for name in self.names if name[0] in captured]
        some = self._only(
            own + random.Random(0).sample(others, min(len(others), _OTHERS_IN_REPAIR * len(own)))
        )
        return replace(some, look_alikes=2 * self.look_alikes)

    def for_settling(self) -> "TuningData":
        """Every name, with far more real pairs for each synthetic one. That undoes much of the drift elsewhere."""
        by_name = groupby(self.swaps, key=lambda swap: swap.name)
        swaps = [swap for _, own in by_name for swap in islice(own, 0, None, _SWAPS_IN_SETTLING)]
        return replace(self, swaps=swaps, real=self.real[::2])

    def _only(self, names: list[Text]) -> "TuningData":
        """With their share of the real pairs."""
        kept, share = set(names), max(len(names), FEWEST_NAMES) / max(len(self.names), FEWEST_NAMES)
        return replace(
            self,
            names=names,
            swaps=[swap for swap in self.swaps if swap.name in kept],
            real=self.real[: round(share * len(self.real))],
            test_swaps=[swap for swap in self.test_swaps if swap.name in kept],
        )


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
) -> TuningData:
    """`real` is in a random order.

    A taught name in another's swap, or in a real pair that is held as it was, would keep its old mistake. In a test
    pair, its gain would hide a loss elsewhere.
    """
    finder = NameFinder({source for source, _ in names}, language, listed={})
    by_name: dict[tuple[Text, bool], list[Swap]] = defaultdict(list)
    for swap in swaps:
        if all(name == swap.name[0] for name, _, _ in finder.find(swap.pair[0])):
            by_name[swap.name, is_held_out(swap.host[0])].append(_as_users_write(swap, language))
    distinct, with_name = [], defaultdict(list)
    for pair in {sentence_key(pair[0]): pair for pair in real}.values():
        if not (found := finder.find(pair[0])):
            distinct.append(pair)
        elif len(found) == 1 and not is_held_out(pair[0]):
            with_name[found[0][0]].append(pair)

    def trained_on(name: Text) -> list[Swap]:
        own = _shortest(_own(name, with_name[name[0]]), per_name // _OWN_PAIRS // _OWN_REPEATS) * _OWN_REPEATS
        return own + _shortest(by_name[name, False], per_name - len(own))

    return TuningData(
        names,
        [swap for name in names for swap in trained_on(name)],
        [pair for pair in distinct if not is_held_out(pair[0])][:real_pairs],
        [swap for name in names for swap in by_name[name, True][:TESTS_PER_NAME]],
        [pair for pair in distinct if is_held_out(pair[0])][: 2 * tests],
    )


def _own(name: Text, pairs: Iterable[Text]) -> list[Swap]:
    """Its real pairs show it where no swap puts it, as after "the film", where a model tends to copy.

    Each is its own host, less the translation and the word before, which are therefore all that it teaches.
    """
    place = re.compile(rf"(?:\w+[ '’])?{re.escape(name[1])}")
    return [
        Swap(name, pair, (pair[0], place.sub("X", pair[1])))
        for pair in pairs
        if name[0] in pair[0] and pair[1].count(name[1]) == 1
    ]


def _as_users_write(swap: Swap, language: Language) -> Swap:
    """A swap puts a title in quotes, where it needs no article. The model must know it without them in the source."""
    quoted = swap.name[0].join(language.quotes)
    if sentence_key(swap.host[1]) % _QUOTED == 0:
        return swap
    return swap._replace(pair=(swap.pair[0].replace(quoted, swap.name[0]), swap.pair[1]))


def _shortest(swaps: list[Swap], count: int) -> list[Swap]:
    """A short host teaches the name as well as a long one, for less."""
    return sorted(swaps, key=lambda swap: len(swap.host[0]) + len(swap.host[1]))[:count]
