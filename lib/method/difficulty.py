"""Translation difficulty: the paper's T (equation 1), the score in context, and an estimate that needs no model."""

import math
from collections.abc import Mapping, Sequence

# How often a name must be seen before the lexical model gives its translation even odds.
PRIOR_COUNT = 10.0
# What a token never seen after this prefix still gets of that prior.
UNSEEN_COUNT = 0.01
_END = "\n"


def difficulty(log_probabilities: Sequence[float]) -> float:
    """T = 1 − exp(mean token log-probability of the translation, given the name alone)."""
    return 1.0 - math.exp(math.fsum(log_probabilities) / len(log_probabilities))


def in_context(chances: Sequence[float], accuracy: float | None) -> float:
    """Half from the name's probability in its own sentences, and half from the share of translations that miss it.

    `accuracy` is None for a name so likely that no sentence was translated.
    """
    return (1 - math.fsum(chances) / len(chances) + (0 if accuracy is None else 1 - accuracy)) / 2


def lexical_log_probabilities(
    target: tuple[str, ...], translations: Mapping[tuple[str, ...], int], occurrences: int
) -> list[float]:
    """log p(token | name, earlier tokens) for each token of `target` and the end of the sentence.

    `translations` counts the name's mentions by their target tokens. `occurrences` counts the name
    in the source, translated in a known way or not.
    """
    tokens = (*target, _END)
    logs, reached = [], occurrences
    for length in range(1, len(tokens) + 1):
        prefix = tokens[:length]
        followed = sum(n for other, n in translations.items() if (*other, _END)[:length] == prefix)
        logs.append(math.log((followed + UNSEEN_COUNT) / (reached + PRIOR_COUNT)))
        reached = followed
    return logs
