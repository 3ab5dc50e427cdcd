"""NIST (Doddington 2002): n-gram precision in which a rarer n-gram is worth more."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

ORDER = 5
_BETA = math.log(0.5) / math.log(2 / 3) ** 2  # An output of two thirds the length scores half.


def nist_statistics(
    outputs: Iterable[Sequence[str]], references: Iterable[Sequence[str]]
) -> NDArray[np.float64]:
    """For each segment: both lengths, the information matched at each order, and the output's n-grams.

    N-grams are numbered in arrays. As tuples, those of 100,000 sentences would take gigabytes.
    """
    numbers: dict[str, int] = {}
    sentences = [
        [numbers.setdefault(token, len(numbers)) for token in tokens]
        for side in (references, outputs)
        for tokens in side
    ]
    size, lengths = len(sentences) // 2, np.array([len(tokens) for tokens in sentences])
    tokens = np.fromiter((token for tokens in sentences for token in tokens), np.int64, lengths.sum())
    sentence = np.repeat(np.arange(2 * size), lengths)
    ends = lengths.cumsum()[sentence]

    starts, grams = np.arange(len(tokens)), np.zeros(len(tokens), np.int64)
    counts = np.array([lengths[:size].sum()])  # In the references, of each n-gram. First of the empty one.
    columns = [lengths[size:], lengths[:size]]
    for n in range(1, ORDER + 1):
        fits = starts + n <= ends[starts]
        starts, shorter = starts[fits], counts
        keys, grams = np.unique(grams[fits] * len(numbers) + tokens[starts + n - 1], return_inverse=True)
        in_reference = sentence[starts] < size
        counts = np.bincount(grams[in_reference], minlength=len(keys))
        segment, gram, matched = _clipped(sentence[starts] % size, grams, in_reference)
        information = np.log2(shorter[keys[gram] // len(numbers)] / counts[gram])
        columns.append(np.bincount(segment, matched * information, size))
    columns += [np.maximum(lengths[size:] - n, 0) for n in range(ORDER)]
    return np.column_stack(columns).astype(np.float64)


def _clipped(
    segments: NDArray[np.int64], grams: NDArray[np.int64], in_reference: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], ...]:
    """Each segment and n-gram that both sides have, with the lower of its two counts."""
    width = grams.max(initial=0) + 1
    keys = segments * width + grams
    wanted, wanted_counts = np.unique(keys[in_reference], return_counts=True)
    found, found_counts = np.unique(keys[~in_reference], return_counts=True)
    both, left, right = np.intersect1d(wanted, found, assume_unique=True, return_indices=True)
    return both // width, both % width, np.minimum(wanted_counts[left], found_counts[right])


def nist(sums: Sequence[float]) -> float:
    output_length, reference_length, information, totals = sums[0], sums[1], sums[2:-ORDER], sums[-ORDER:]
    if not (output_length and reference_length):
        return 0.0
    penalty = math.exp(_BETA * math.log(min(1, output_length / reference_length)) ** 2)
    return penalty * sum(bits / total for bits, total in zip(information, totals, strict=True) if total)
