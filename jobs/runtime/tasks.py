"""Running Python on the executors through DataFrames alone, as Spark Connect and serverless demand.

Every Spark stage built from these has one Python step. Chained steps would each take a worker of
their own, and each worker would come to hold the matcher and the models.
"""

import math
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from entaug.jobs.runtime.progress import is_remote
from entaug.lib.storage.revision import code_revision
from entaug.udfs import adapters

Item = TypeVar("Item")
Result = TypeVar("Result")
Grouped = tuple[pa.Table, NDArray[np.int64]]  # Rows, and the number of each one's group.
_MAX_PARTITIONS = 20_000


def _numbers(spark: SparkSession, count: int, per_task: int = 1) -> DataFrame:
    return spark.range(count, numPartitions=max(1, min(math.ceil(count / per_task), _MAX_PARTITIONS)))


def _mapped(frame: DataFrame, function: Callable[..., Any], schema: pa.Schema) -> DataFrame:
    return frame.mapInArrow(
        partial(adapters.as_the_driver, code_revision(), function), from_arrow_schema(schema)
    )


def _results(frame: DataFrame, function: Callable[..., Any]) -> list[Any]:
    rows = _mapped(frame, function, adapters.RESULTS).collect()
    return [pickle.loads(row.result) for row in sorted(rows, key=lambda row: row.order)]


def run_each(
    spark: SparkSession, work: Callable[[Item], Result], items: Sequence[Item], per_task: int = 1
) -> list[Result]:
    """One call for each item. The results, which must be small, come back in order."""
    if not items:
        return []
    return _results(_numbers(spark, len(items), per_task), partial(adapters.run_each, work, items))


def frame_of(
    spark: SparkSession, read: Callable[[Item], pa.Table], items: Sequence[Item], schema: pa.Schema
) -> DataFrame:
    """A DataFrame with one partition for each item."""
    return _mapped(_numbers(spark, len(items)), partial(adapters.read_each, read, items), schema)


def _spread(frame: DataFrame, key: str, groups: int) -> DataFrame:
    # An explicit number keeps Spark from merging partitions that are small but costly.
    if hasattr(type(frame), "repartitionById") and not is_remote(frame.sparkSession):  # From Spark 4.1.
        return frame.repartitionById(max(1, min(groups, _MAX_PARTITIONS)), frame[key].cast("int"))
    # Well above the number of groups, because a hash would otherwise put several in one partition.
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
    return _mapped(_spread(frame, key, groups), function, schema)


def run_per_partition(frame: DataFrame, work: Callable[[adapters.Tables], Result]) -> list[Result]:
    """One call for each partition that has rows, in the partitions' order."""
    return _results(frame, partial(adapters.run_per_partition, work))


@dataclass(frozen=True)
class Groups:
    """Rows on their way from one Python step to the next, packed so that Java never takes them apart."""

    parcels: DataFrame
    count: int

    @staticmethod
    def of(
        spark: SparkSession, read: Callable[[Item], Grouped], items: Sequence[Item], count: int
    ) -> "Groups":
        return Groups(frame_of(spark, partial(adapters.to_parcels, read), items, adapters.PARCELS), count)

    def regroup(self, work: Callable[[pa.Table], Grouped]) -> "Groups":
        step = partial(adapters.to_parcels, partial(adapters.from_parcels, work))
        return Groups(map_per_group(self.parcels, "group", self.count, step, adapters.PARCELS), self.count)

    def run(self, work: Callable[[pa.Table], Result]) -> list[Result]:
        """One call for each group that has rows. The results come back in the groups' order."""
        return run_per_group(self.parcels, "group", self.count, partial(adapters.from_parcels, work))
