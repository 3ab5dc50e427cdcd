"""What every stage of one run shares."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeVar

from pyspark.sql import DataFrame, SparkSession

from entaug.jobs.runtime.inputs import Inputs
from entaug.jobs.runtime.progress import Progress, is_remote
from entaug.jobs.runtime.tasks import run_per_partition
from entaug.lib.models.files import ModelFiles
from entaug.lib.storage.cache import Cache, Stage
from entaug.lib.storage.leases import lease
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import Output, unique_name
from entaug.udfs.parts import Parts, save

Model = TypeVar("Model", ModelFiles, None, ModelFiles | None)


def runs_here(spark: SparkSession) -> bool:
    """Whether the executors share the driver's disk."""
    return not is_remote(spark) and str(spark.sparkContext.master).partition("[")[0] == "local"


class Job:
    def __init__(self, spark: SparkSession, inputs: Inputs) -> None:
        self.spark = spark
        self.inputs = inputs
        self.settings = inputs.settings
        self.name = unique_name()
        self.output = Output(Location.of(self.settings.output))
        self.previous = self.output.current()
        self.cache = Cache(self.output.folder / "cache")
        self.progress = Progress(spark)
        # For the manifest.
        self.dropped: dict[str, Counter[str]] = defaultdict(Counter)
        self.work: Counter[str] = Counter()  # What this run had to compute.

    def at_work(self) -> AbstractContextManager[None]:
        """While this is held, no other run prunes the output folder."""
        return lease(self.output.folder, self.name)

    def shipped(self, model: Model) -> Model:
        """The model where the executors can read it: in the cache, unless they are on this machine."""
        if model is None or runs_here(self.spark):
            return model
        copy = model.copied_to(self.cache.folder / "models" / model.key)
        self.cache.keep(copy.folder / name for name in copy.files)
        return copy

    def save(self, stage: str, key: str, frame: Callable[[], DataFrame]) -> Stage:
        """A DataFrame as a stage. Its facts are the number of rows."""

        def compute(folder: Location) -> tuple[list[Location], Any]:
            parts = run_per_partition(frame(), partial(save, Parts(folder, key)))
            return [file for file, _ in parts], sum(rows for _, rows in parts)

        return self.cache.stage(stage, key, compute)
