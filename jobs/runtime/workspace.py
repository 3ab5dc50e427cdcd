"""Where stages run, and leave what they have done. It holds no setting: a stage's signature names those."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from entaug.jobs.runtime.progress import Progress, is_remote
from entaug.jobs.runtime.refresh import Guard
from entaug.jobs.runtime.tasks import run_each, run_per_partition
from entaug.lib.models.files import ModelFiles
from entaug.lib.storage.cache import Cache, Sizes, Stage
from entaug.lib.storage.location import Location
from entaug.udfs.parts import Parts, save

_READ_BY_THE_DRIVER = 256 << 20  # Bytes. Starting a job would take longer.


def runs_here(spark: SparkSession) -> bool:
    """Whether the executors share the driver's disk."""
    return not is_remote(spark) and str(spark.sparkContext.master).partition("[")[0] == "local"


def digests(spark: SparkSession, files: Sizes) -> list[str]:
    is_little = sum(files.values()) <= _READ_BY_THE_DRIVER
    return (
        list(map(Location.digest, files)) if is_little else run_each(spark, Location.digest, list(files), 4)
    )


@dataclass
class Searches:
    """The files of the names that were searched for. An earlier search spares a like one most of its work."""

    last_run: list[str] = field(default_factory=list)
    own: list[str] = field(default_factory=list)


class Workspace:
    def __init__(self, spark: SparkSession, cache: Location, guard: Guard, last_searches: list[str]) -> None:
        self.spark = spark
        self.cache = Cache(cache, partial(digests, spark))
        self.progress = Progress(spark)
        self.guard = guard
        self.searches = Searches(last_searches)
        self._shipped: dict[ModelFiles, ModelFiles] = {}
        # For the manifest.
        self.dropped: dict[str, Counter[str]] = defaultdict(Counter)
        self.host_models: dict[
            str, str
        ] = {}  # The models that found names to lend hosts, if any were needed.
        self.computed: Counter[str] = Counter()  # What was not in the cache.

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For stages that are not about the run's dictionary, and so leave no trace in its manifest's counts."""
        own = self.searches, self.dropped
        self.searches, self.dropped = Searches(), defaultdict(Counter)
        try:
            yield
        finally:
            self.searches, self.dropped = own

    def shipped(self, model: ModelFiles) -> ModelFiles:
        """The model where the executors can read it: in the cache, unless they are on this machine."""
        if not model.files or runs_here(self.spark):
            return model
        if model not in self._shipped:
            copy = self._shipped[model] = model.copied_to(
                self.cache.folder / "models" / model.key, Location.digest
            )
            self.cache.keep(copy.folder / name for name in copy.files)
        return self._shipped[model]

    def save(self, stage: str, key: str, frame: Callable[[], DataFrame]) -> Stage:
        """A DataFrame as a stage. Its facts are the number of rows."""

        def compute(folder: Location) -> tuple[list[Location], Any]:
            parts = run_per_partition(frame(), partial(save, Parts(folder, key)))
            return [file for file, _ in parts], sum(rows for _, rows in parts)

        return self.cache.stage(stage, key, compute)
