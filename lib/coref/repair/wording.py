"""Which one word a chain's mentions should all get, by the cluster score."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from entaug.lib.coref.repair.edits import Weights, cluster_score

_UNSEEN = 0.1  # The frequency of a word that only the chain's other mentions have.
_DISAGREEMENT = 0.05
_CANDIDATES = 8


def word_scores(
    options: Sequence[Sequence[str]], votes: Sequence[float], weights: Weights
) -> tuple[dict[str, float], float]:
    """The score of giving all mentions each word that one has, and that of leaving them as they are.

    `options` has each mention's word in the translation, and then those in the other hypotheses.
    """
    support: dict[str, float] = dict.fromkeys((words[0] for words in options), 0.0)
    for words, vote in zip(options, votes, strict=True):
        support[words[0]] += vote / sum(votes)

    def score(chosen: Sequence[str], cluster: float) -> float:
        entity = _mean(support[word] for word in chosen)
        frequency = _mean(
            _UNSEEN + own.count(word) / len(own) for word, own in zip(chosen, options, strict=True)
        )
        return cluster_score(cluster, entity, frequency, weights)

    present = Counter(words[0] for words in options).most_common(_CANDIDATES)
    uniform = {word: score([word] * len(options), 1.0) for word, _ in present}
    return uniform, score([words[0] for words in options], _DISAGREEMENT)


def _mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))
