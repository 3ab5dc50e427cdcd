"""Translation difficulty T (equation 1), and its estimate for users who have no trained model."""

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
