"""Arrow UDFs that carry plain functions to the executors, and their results back."""

import gc
import itertools
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import TaskContext

from entaug.lib.errors import EntaugError
from entaug.lib.memory import keep_freed_memory, release_freed_memory
from entaug.lib.storage.revision import code_revision

Batches = Iterator[pa.RecordBatch]
Tables = Iterator[pa.Table]
RESULTS = pa.schema([("order", pa.int64()), ("result", pa.binary())])
PARCELS = pa.schema([("group", pa.int64()), ("rows", pa.binary())])
_ROWS_PER_BATCH = 20_000
_LASTING_OBJECTS = 80_000


def _result(order: int, value: Any) -> pa.RecordBatch:
    return pa.record_batch([[order], [pickle.dumps(value)]], schema=RESULTS)


def _spare_what_lasts() -> None:
    """Spark collects garbage after each task, and would walk through every import, model and cache every time.

    What is frozen is never collected, so this waits until far more is alive than one task's own objects.
    """
    gc.collect()
    if len(gc.get_objects()) > _LASTING_OBJECTS:
        gc.freeze()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A task makes millions of tuples and no cycles. Looking for cycles would take a fifth of its time."""
    gc.disable()
    keep_freed_memory()
    try:
        yield
    finally:
        gc.enable()
        _spare_what_lasts()
        release_freed_memory()


@_collector_paused()
def _call(work: Callable[[Any], Any], argument: Any) -> Any:
    return work(argument)


def _numbers(batches: Batches) -> list[int]:
    return [number for batch in batches for number in batch["id"].to_pylist()]


def _batches(table: pa.Table) -> list[pa.RecordBatch]:
    return list(table.to_batches(_ROWS_PER_BATCH)) if len(table) else []


def _groups(batches: Batches, key: str) -> Iterator[tuple[int, pa.Table]]:
    if received := list(batches):
        table = pa.Table.from_batches(received)
        for value in table[key].unique().to_pylist():
            yield value, table.filter(pc.equal(table[key], value))


def as_the_driver(revision: str, step: Callable[[Batches], Batches], batches: Batches) -> Batches:
    """Results are cached under the driver's code, so no other code may compute them."""
    if revision != code_revision():
        raise EntaugError(
            "An executor has another entaug than the driver. Install the same on all, and restart the session."
        )
    return step(batches)


def run_each(work: Callable[[Any], Any], items: Sequence[Any], batches: Batches) -> Batches:
    for number in _numbers(batches):
        yield _result(number, _call(work, items[number]))


def read_each(read: Callable[[Any], pa.Table], items: Sequence[Any], batches: Batches) -> Batches:
    for number in _numbers(batches):
        yield from _batches(_call(read, items[number]))


def run_per_group(work: Callable[[pa.Table], Any], key: str, batches: Batches) -> Batches:
    for value, rows in _groups(batches, key):
        yield _result(value, _call(work, rows))


def map_per_group(work: Callable[[pa.Table], pa.Table], key: str, batches: Batches) -> Batches:
    for _, rows in _groups(batches, key):
        yield from _batches(_call(work, rows))


def run_per_partition(work: Callable[[Tables], Any], batches: Batches) -> Batches:
    tables = (pa.Table.from_batches([batch]) for batch in batches if len(batch))
    if (first := next(tables, None)) is not None:
        context = TaskContext.get()
        yield _result(context.partitionId() if context else 0, _call(work, itertools.chain([first], tables)))


def to_parcels(work: Callable[[Any], tuple[pa.Table, Any]], argument: Any) -> pa.Table:
    """`work` gives rows and each one's group. A group's rows become one value, which Java only passes on."""
    table, groups = work(argument)
    table = table.take(np.argsort(groups, kind="stable"))
    numbers, sizes = np.unique(groups, return_counts=True)
    parcels = []
    for start, size in zip(np.cumsum(sizes) - sizes, sizes, strict=True):
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table.slice(start, size))
        parcels.append(sink.getvalue().to_pybytes())
    return pa.table([numbers, parcels], schema=PARCELS)


def from_parcels(work: Callable[[pa.Table], Any], parcels: pa.Table) -> Any:
    return work(pa.concat_tables(pa.ipc.open_stream(rows.as_buffer()).read_all() for rows in parcels["rows"]))
