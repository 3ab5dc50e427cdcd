"""Running Python on the executors through DataFrames alone, as Spark Connect and serverless demand.

Every Spark stage built from these has one Python step. Chained steps would each take a worker of
their own, and each worker would come to hold the matcher and the models.
"""

import pickle
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from entaug.udfs import adapters

Item = TypeVar("Item")
Result = TypeVar("Result")
_MAX_PARTITIONS = 20_000


def _numbers(spark: SparkSession, count: int) -> DataFrame:
    return spark.range(count, numPartitions=max(1, min(count, _MAX_PARTITIONS)))


def _results(frame: DataFrame, function: Callable[..., Any]) -> list[Any]:
    rows = frame.mapInArrow(function, from_arrow_schema(adapters.RESULTS)).collect()
    return [pickle.loads(row.result) for row in sorted(rows, key=lambda row: row.order)]


def run_each(spark: SparkSession, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """One task for each item. The results, which must be small, come back in order."""
    return _results(_numbers(spark, len(items)), partial(adapters.run_each, work, items)) if items else []


def frame_of(
    spark: SparkSession, read: Callable[[Item], pa.Table], items: Sequence[Item], schema: pa.Schema
) -> DataFrame:
    """A DataFrame with one partition for each item."""
    return _numbers(spark, len(items)).mapInArrow(
        partial(adapters.read_each, read, items), from_arrow_schema(schema)
    )


def _spread(frame: DataFrame, key: str, groups: int) -> DataFrame:
    # An explicit number keeps Spark from merging partitions that are small but costly. It is well above
    # the number of groups, because a hash would otherwise put several in one partition.
    return frame.repartition(min(2 * groups + 1, _MAX_PARTITIONS) if groups > 1 else 1, key)


def run_per_group(
    frame: DataFrame, key: str, groups: int, work: Callable[[pa.Table], Result]
) -> list[Result]:
    """One call for all the rows of each value of a numeric key. The results come back in its order."""
    return _results(_spread(frame, key, groups), partial(adapters.run_per_group, work, key))


def map_per_group(
    frame: DataFrame, key: str, groups: int, work: Callable[[pa.Table], pa.Table], schema: pa.Schema
) -> DataFrame:
    function = partial(adapters.map_per_group, work, key)
    return _spread(frame, key, groups).mapInArrow(function, from_arrow_schema(schema))


def run_per_partition(frame: DataFrame, work: Callable[[adapters.Tables], Result]) -> list[Result]:
    """One call for each partition that has rows, in the partitions' order."""
    return _results(frame, partial(adapters.run_per_partition, work))
