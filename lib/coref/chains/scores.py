"""MUC, B³ and CEAF, as the CoNLL-2012 reference scorer counts them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

Chains = Iterable[Iterable[Hashable]]
Counts = NDArray[
    np.float64
]  # For each metric: recall's numerator and divisor, then precision's. They add up.
Overlaps = Mapping[tuple[int, int], float]  # By key chain and response chain.
METRICS = {"muc": "MUC", "bcub": "B³", "ceafm": "CEAF-m", "ceafe": "CEAF-e"}


def count(key: Chains, response: Chains) -> Counts:
    """Of one document."""
    in_key, in_response = _numbered(key), _numbered(response)
    keys, responses = Counter(in_key.values()), Counter(in_response.values())
    shared = Counter((chain, in_response[m]) for m, chain in in_key.items() if m in in_response)
    links = sum(size - 1 for size in shared.values())
    mentions = _best_pairing(shared)
    entities = _best_pairing({(k, r): 2 * size / (keys[k] + responses[r]) for (k, r), size in shared.items()})
    recalled = sum(size**2 / keys[k] for (k, _), size in shared.items())
    precise = sum(size**2 / responses[r] for (_, r), size in shared.items())
    return np.array(
        [
            [links, len(in_key) - len(keys), links, len(in_response) - len(responses)],
            [recalled, len(in_key), precise, len(in_response)],
            [mentions, len(in_key), mentions, len(in_response)],
            [entities, len(keys), entities, len(responses)],
        ],
        np.float64,
    )


def scores(counts: Counts) -> dict[str, list[float]]:
    """Each metric's recall, precision and F1."""
    result = {}
    for name, (recalled, wanted, precise, given) in zip(METRICS, counts.tolist(), strict=True):
        recall, precision = recalled / wanted if wanted else 0.0, precise / given if given else 0.0
        result[name] = [recall, precision, 2 * recall * precision / (recall + precision or 1)]
    return result


def similarity(counts: Counts) -> float:
    """The mean F1 of MUC, B³ and CEAF."""
    own = scores(counts)
    return (own["muc"][2] + own["bcub"][2] + own["ceafe"][2]) / 3


def _numbered(chains: Chains) -> dict[Hashable, int]:
    """A repeated mention counts once, in the first chain that has it."""
    numbers: dict[Hashable, int] = {}
    for number, chain in enumerate(chains):
        for mention in chain:
            numbers.setdefault(mention, number)
    return numbers


def _best_pairing(overlaps: Overlaps) -> float:
    from scipy.optimize import linear_sum_assignment

    total = 0.0
    for group in _groups(overlaps):
        rows, columns = (
            {chain: at for at, chain in enumerate(set(side))} for side in zip(*group, strict=True)
        )
        matrix = np.zeros((len(rows), len(columns)))
        for key, response in group:
            matrix[rows[key], columns[response]] = overlaps[key, response]
        total += matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    return total


def _groups(overlaps: Overlaps) -> Iterator[Sequence[tuple[int, int]]]:
    """The pairs that compete for a chain. One matrix for a whole book would take cubic time."""
    touching = defaultdict(list)
    for pair in overlaps:
        for end in enumerate(pair):
            touching[end].append(pair)
    while touching:
        group = touching.popitem()[1]
        for pair in group:  # It grows meanwhile.
            for end in enumerate(pair):
                group += touching.pop(end, ())
        yield group
