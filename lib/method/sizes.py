"""How many pairs each entity gets: the factor r (equation 4), its ablations, and the budget."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from entaug.lib.hashing import mix
from entaug.lib.method.defaults import SURE_COUNT, auto_budget, auto_factors

USEFUL = 8  # The fewest pairs, on average, of the names that get any.
_FEW_NAMES = 10  # So short a list was chosen name by name, and none of it is passed over.
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
IN_WORDS = {
    "both": "difficulty over diversity",
    "difficulty": "difficulty alone",
    "diversity": "diversity alone",
    "uniform": "neither difficulty nor diversity",
}


@dataclass(frozen=True)
class Sizing:
    n: int
    floor: float
    factors: str
    budget: float | Literal["auto"] | None  # As a share of the corpus.
    taught: int = 10  # The fewest pairs of a taught entry.
    caution: float = 0  # The power of an entry's certainty by which its size is multiplied.

    def settled(self, mined: NDArray[np.bool_]) -> "Sizing":
        """With the factors that `auto` stands for. A stated budget keeps the paper's."""
        if self.factors != "auto":
            return self
        share = mined.sum() / max(len(mined), 1)
        return replace(self, factors=auto_factors(share) if self.budget == "auto" else "both")

    def limit(self, pairs: int) -> int | None:
        if self.budget == "auto":
            return auto_budget(pairs)
        # In decimals, or 0.29 of 100 pairs would be 28.
        return None if self.budget is None else math.floor(Decimal(str(self.budget)) * pairs)


@dataclass(frozen=True)
class Sizes:
    factor: Floats
    wanted: Integers  # Before the budget.
    planned: Integers


def factor(difficulty: Floats, diversity: Floats, floor: float) -> Floats:
    """Equation 4: r = T / max(C, floor)."""
    return difficulty / np.maximum(diversity, floor)


def trust_in(certainty: Floats, count: Integers, mined: NDArray[np.bool_], caution: float) -> Floats:
    """What multiplies an entry's size. A rare mined name has the largest factor, but is least likely to come again."""
    return certainty**caution * np.where(mined & (caution > 0), np.minimum(count / SURE_COUNT, 1) ** 2, 1)


def apportion(total: int, weights: Floats | Integers) -> Integers:
    """Whole numbers in proportion to the weights that sum to `total`, by largest remainder."""
    if not weights.any():
        return np.zeros(len(weights), np.int64)
    exact = weights * (total / weights.sum())
    shares = np.floor(exact).astype(np.int64)
    shares[np.argsort(shares - exact, kind="stable")[: total - shares.sum()]] += 1
    return shares


def sizes(
    name: Integers,
    count: Integers,
    difficulty: Floats,
    diversity: Floats,
    sizing: Sizing,
    pairs: int,
    trust: Floats | float = 1.0,
) -> Sizes:
    """Size every entry. `name` numbers the source names from 0, in order, and the corpus has `pairs`.

    A name with several translations gets one size, from the weighted mean of its factors, and the
    same weights split it. Sized apart, the rarest translation would overtake the usual one.
    """
    weight = (count + 1).astype(np.float64)

    def mean_by_name(values: Floats) -> Floats:
        return np.bincount(name, values * weight) / np.bincount(name, weight)

    ones = np.ones(len(name))
    both = factor(difficulty, diversity, sizing.floor)
    chosen = {
        "both": both,
        "difficulty": difficulty,
        "diversity": factor(ones, diversity, sizing.floor),
        "uniform": ones,
    }[sizing.factors]

    wanted = np.rint(mean_by_name(both * trust) * sizing.n).astype(np.int64)
    if sizing.factors != "both" and chosen.any():
        # An ablation spends the same total, so that it differs only in who gets the pairs.
        wanted = apportion(int(wanted.sum()), mean_by_name(chosen * trust))
        chosen = chosen * (mean_by_name(both).sum() / mean_by_name(chosen).sum())
    limit = sizing.limit(pairs)
    planned = wanted if limit is None or wanted.sum() <= limit else _within(limit, wanted, sizing.factors)
    weight = weight * np.maximum(trust, 1e-9)
    return Sizes(chosen, _split(wanted, name, weight), _split(planned, name, weight))


def _within(limit: int, wanted: Integers, factors: str) -> Integers:
    """One or two pairs teach nothing, so a thin budget goes only to the names that want the most."""
    if factors != "uniform" and np.count_nonzero(wanted) > _FEW_NAMES:
        neediest_first = np.lexsort((mix(np.arange(len(wanted)), 0), -wanted))
        chosen = wanted.copy()
        enough = np.searchsorted(np.cumsum(wanted[neediest_first]), limit) + 1  # To spend it all.
        chosen[neediest_first[max(limit // USEFUL, enough) :]] = 0
        wanted = chosen
    return apportion(limit, wanted)


def _split(size_of_name: Integers, name: Integers, weight: Floats) -> Integers:
    split = size_of_name[name]
    entries = np.bincount(name)
    ends = np.cumsum(entries)
    for shared in np.flatnonzero(entries > 1):
        rows = slice(ends[shared] - entries[shared], ends[shared])
        split[rows] = apportion(int(size_of_name[shared]), weight[rows])
    return split


def with_promises(sized: Sizes, promised: Integers, limit: int | None, factors: str) -> Sizes:
    """Each entry gets what it is promised, even past the budget. All share what is left, by what they still want."""
    if not promised.any():
        return sized
    wanted = np.maximum(sized.wanted, promised)
    if limit is None or wanted.sum() <= limit:
        return Sizes(sized.factor, wanted, wanted)
    return Sizes(
        sized.factor, wanted, promised + _within(max(0, limit - promised.sum()), wanted - promised, factors)
    )
