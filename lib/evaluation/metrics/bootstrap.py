"""Confidence intervals and a paired test, by drawing the segments again with replacement."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
SAMPLES = 1000
_AT_ONCE = 50


def resampled_sums(statistics: Sequence[Array], seed: int) -> list[Array]:
    """For each matrix with a row for each segment, its sums in every sample. All get the same samples."""
    random, size = np.random.default_rng(seed), len(statistics[0])
    sums: list[list[Array]] = [[] for _ in statistics]
    for _ in range(SAMPLES // _AT_ONCE):
        draws = random.integers(size, size=(_AT_ONCE, size))
        times = np.array([np.bincount(drawn, minlength=size) for drawn in draws], np.float64)
        for own, matrix in zip(sums, statistics, strict=True):
            own.append(times @ matrix)
    return [np.concatenate(own) for own in sums]


def interval(scores: Array) -> tuple[float, float]:
    """The middle 95%. A sample with no entity has no entity score, and is left out."""
    if np.isnan(scores).all():  # As an entity metric is where there is no entity.
        return np.nan, np.nan
    low, high = np.nanpercentile(scores, [2.5, 97.5])
    return float(low), float(high)


def p_value(difference: float, resampled: Array) -> float:
    """Two-sided: how often chance moves the difference by as much as its own size."""
    moves = np.abs(resampled[~np.isnan(resampled)] - difference)
    return (int((moves >= abs(difference) - 1e-9).sum()) + 1) / (len(moves) + 1)


def exchanged_sums(first: Array, second: Array, seed: int) -> tuple[Array, Array]:
    """Two systems' sums in every sample, with a random half of their rows exchanged.

    The test on these holds for a handful of rows too, where a bootstrap is far too sure.
    """
    random = np.random.default_rng(seed)
    blocks = (random.integers(2, size=(_AT_ONCE, len(first))) for _ in range(SAMPLES // _AT_ONCE))
    moved = np.concatenate([chosen @ (second - first) for chosen in blocks])
    return first.sum(axis=0) + moved, second.sum(axis=0) - moved
