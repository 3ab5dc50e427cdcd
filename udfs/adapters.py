"""Arrow UDFs that carry plain functions to the executors, and their results back."""

import gc
import itertools
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import TaskContext

Batches = Iterator[pa.RecordBatch]
Tables = Iterator[pa.Table]
RESULTS = pa.schema([("order", pa.int64()), ("result", pa.binary())])
_ROWS_PER_BATCH = 20_000


def _result(order: int, value: Any) -> pa.RecordBatch:
    return pa.record_batch([[order], [pickle.dumps(value)]], schema=RESULTS)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A task makes millions of tuples and no cycles. Looking for cycles would take a fifth of its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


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
        yield from _batches(work(rows))


def run_per_partition(work: Callable[[Tables], Any], batches: Batches) -> Batches:
    tables = (pa.Table.from_batches([batch]) for batch in batches if len(batch))
    if (first := next(tables, None)) is not None:
        context = TaskContext.get()
        yield _result(context.partitionId() if context else 0, _call(work, itertools.chain([first], tables)))
