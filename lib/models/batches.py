"""Batches by token count."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from entaug.lib.errors import EntaugError

if TYPE_CHECKING:
    import torch

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")

# Past these sizes a larger batch is no faster: it only holds more padding and more memory.
TOKENS_PER_BATCH = {"cpu": 1024, "cuda": 32768}
# Only torch's allocator has a class for it. CTranslate2 and cuBLAS raise a plain RuntimeError.
_OUT_OF_MEMORY = re.compile("OutOfMemoryError|out of memory|CUBLAS_STATUS_ALLOC_FAILED")


def run_in_batches(
    lengths: Sequence[tuple[int, ...]],
    run: Callable[[list[int]], Sequence[Result]],
    tokens: int,
    workers: int = 1,
) -> list[Result]:
    """Call `run` on batches of row numbers, in so many threads, and return its results in row order.

    A row has one length for each sequence that is padded. Rows of like lengths go together, up to
    `tokens` tokens with their padding. The same rows always give the same batches, since a model's
    floats change with the rest of its batch. Running out of memory halves the batches from there on.
    """
    if not lengths:
        return []
    sizes = np.array(lengths)
    order = np.lexsort(sizes.T)[::-1]  # Longest first: a batch too large fails at once.
    results: dict[int, Result] = {}
    while len(results) < len(order):
        planned = list(_batches(sizes, order[len(results) :], tokens))
        try:
            for batch, own in zip(planned, mapped(run, planned, workers), strict=True):
                results.update(zip(batch, own, strict=True))
        except RuntimeError as error:
            if not _OUT_OF_MEMORY.search(repr(error)):
                raise
            if len(batch := next(one for one in planned if one[0] not in results)) == 1:
                raise EntaugError(
                    "The GPU's memory is too small for this model and one sentence. Try --precision fp16, "
                    "or run on the CPU by setting CUDA_VISIBLE_DEVICES to nothing."
                ) from error
            tokens = max(1, int(sizes[batch].max(axis=0).sum()) * len(batch) // 2)
            log.warning("Out of memory: going on with batches of %d tokens", tokens)
    return [results[row] for row in range(len(order))]


def _batches(sizes: NDArray[np.int64], order: NDArray[np.int64], tokens: int) -> Iterator[list[int]]:
    while len(order):
        padded = np.maximum.accumulate(sizes[order[:tokens]]).sum(axis=1)
        count = max(1, int(np.searchsorted(padded * np.arange(1, len(padded) + 1), tokens, side="right")))
        yield order[:count].tolist()
        order = order[count:]


def mapped(run: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """In order. After an error or an interrupt, nothing more is started."""
    if workers == 1:
        yield from map(run, items)
        return
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(run, items)


def pad(rows: Sequence[Sequence[int]], value: int, device: "torch.device") -> "torch.Tensor":
    import torch  # Here, since the main job's driver and text stages run without it.

    width = max(map(len, rows))
    padded = np.array([[*row, *[value] * (width - len(row))] for row in rows], np.int64)
    return torch.from_numpy(padded).to(device)
