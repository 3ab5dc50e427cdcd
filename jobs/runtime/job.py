"""One run: its inputs, its output folder, and the workspace that its stages share."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from pyspark.sql import SparkSession

from entaug.conf.settings import Settings
from entaug.jobs.runtime.inputs import Inputs, check_inputs
from entaug.jobs.runtime.refresh import Guard
from entaug.jobs.runtime.session import session
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.storage.leases import lease
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import Output, unique_name


class Job:
    def __init__(self, spark: SparkSession, inputs: Inputs, work: Workspace | None = None) -> None:
        """With the `work` of another job, it goes on from that one's stages."""
        self.inputs = inputs
        self.settings = inputs.settings
        self.name = unique_name()
        self.output = Output(Location.of(self.settings.output))
        self.previous = self.output.current()
        guard = Guard(self.previous, self.settings.max_shrink)
        searches = self.previous["searches"] if self.previous else []
        self.work = work or Workspace(spark, self.output.folder / "cache", guard, searches)

    def at_work(self) -> AbstractContextManager[None]:
        """While this is held, no other run prunes the output folder."""
        return lease(self.output.folder, self.name)


@contextmanager
def started(settings: Settings, task: str) -> Iterator[Job]:
    """A command's job. Its inputs are checked before Spark starts."""
    inputs = check_inputs(settings, task)
    with session(settings.master) as spark, (job := Job(spark, inputs)).at_work():
        yield job
