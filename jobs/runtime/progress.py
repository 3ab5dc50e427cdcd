"""Telling the user which stage is running, and timing it."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from entaug.lib.secrets import without_secrets

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

log = logging.getLogger("entaug")
_SECONDS_BETWEEN_LINES = 10


class _ToStandardError(logging.Handler):
    """Looks the stream up for each line, since a notebook replaces it for each cell."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + without_secrets(record.getMessage()), file=sys.stderr, flush=True)


def show_progress() -> None:
    """Print entaug's log, unless the caller has given it a handler or a level."""
    if not log.handlers and log.level == logging.NOTSET:
        log.addHandler(_ToStandardError())
        log.setLevel(logging.INFO)
        log.propagate = False


def is_remote(spark: "SparkSession") -> bool:
    return ".connect." in type(spark).__module__


class Progress:
    def __init__(self, spark: "SparkSession") -> None:
        self._spark = spark
        self.seconds: dict[str, float] = {}
        self.warnings: list[tuple[str, str]] = []  # Each code, with its text.
        self.ignored: set[str] = set()  # The codes of warnings that mean nothing to this command.
        self._counted: tuple[int, str] | None = None
        self._first_seen: dict[
            int, tuple[float, int]
        ] = {}  # By Spark's stage: when, and with how many tasks done.

    @contextmanager
    def stage(self, name: str, doing: str) -> Iterator[None]:
        log.info("%-11s %s", name, doing)
        start, done = time.monotonic(), threading.Event()

        def report() -> None:
            while not done.wait(_SECONDS_BETWEEN_LINES):
                self.note(f"{time.monotonic() - start:.0f} s{self._tasks()}")

        threading.Thread(target=report, daemon=True).start()
        try:
            yield
        finally:
            done.set()
        self.seconds[name] = round(self.seconds.get(name, 0) + time.monotonic() - start, 2)

    @contextmanager
    def counting(self, amount: int, things: str) -> Iterator[None]:
        """The tasks that run meanwhile share this work about evenly."""
        self._counted = amount, things
        try:
            yield
        finally:
            self._counted = None

    def note(self, text: str) -> None:
        log.info("%-11s   %s", "", text)

    def warn(self, code: str, text: str) -> None:
        """docs/running.md lists the codes, on which scheduled jobs rely."""
        if code not in self.ignored:
            self.warnings.append((code, text))
            log.warning(text)

    def _tasks(self) -> str:
        if is_remote(self._spark):
            return ""
        tracker = self._spark.sparkContext.statusTracker()
        stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
        if not stages:
            return ""
        done, total = sum(s.numCompletedTasks for s in stages), sum(s.numTasks for s in stages)
        # The pace is that since the first look, which leaves out the workers' start.
        since, before = self._first_seen.setdefault(stages[0].stageId, (time.monotonic(), done))
        return how_far(
            done, total, self._counted, (time.monotonic() - since) / (done - before) if done > before else 0
        )


def how_far(done: int, tasks: int, counted: tuple[int, str] | None, seconds_per_task: float) -> str:
    amount, things = counted or (tasks, "tasks")
    left = seconds_per_task * (tasks - done)
    about = f"{left / 60:.0f} min" if left >= 100 else f"{left:.0f} s"
    return (
        f", {amount * done // max(tasks, 1):,} of {amount:,} {things} done"
        + f", about {about} left" * bool(left)
    )
