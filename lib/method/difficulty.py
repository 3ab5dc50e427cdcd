"""Translation difficulty: the paper's T (equation 1), the score in context, and an estimate that needs no model."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit


def difficulty(log_probabilities: Sequence[float]) -> float:
    """T = 1 − exp(mean token log-probability of the translation, given the name alone)."""
    return 1.0 - math.exp(math.fsum(log_probabilities) / len(log_probabilities))


def surprise(scores: NDArray[np.float64], lengths: NDArray[np.int64]) -> NDArray[np.float64]:
    """About how unlikely each translation is as a whole. T is a mean, in which one slip in a long title is lost."""
    return -np.log1p(-np.minimum(scores, 1 - 1e-9)) * lengths


def in_context(chance: float, accuracy: float | None) -> float:
    """Half from the name's probability in a sentence, and half from the share of translations that miss it.

    `accuracy` is None for a name so likely that no sentence was translated.
    """
    return (1 - chance + (0 if accuracy is None else 1 - accuracy)) / 2


def chance_of_a_miss(
    count: NDArray[np.int64], occurrences: NDArray[np.int64], spelling: NDArray[np.float64]
) -> NDArray[np.float64]:
    """A logistic regression, fitted to the names that a Transformer missed after training on their corpus.

    `occurrences` counts the name in the source, translated in this way or not.
    """
    share = (count + 1) / (occurrences + 2)
    return expit(-0.5 - 0.25 * np.log1p(count) - 1.95 * share - 1.8 * spelling).round(8)
