"""Telling the user which stage is running, and timing it."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

log = logging.getLogger("entaug")
_SECONDS_BETWEEN_LINES = 15


class _ToStandardError(logging.Handler):
    """Looks the stream up for each line, since a notebook replaces it for each cell."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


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
        self.warnings: list[str] = []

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

    def note(self, text: str) -> None:
        log.info("%-11s   %s", "", text)

    def warn(self, text: str) -> None:
        self.warnings.append(text)
        log.warning(text)

    def _tasks(self) -> str:
        if is_remote(self._spark):
            return ""
        tracker = self._spark.sparkContext.statusTracker()
        stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
        done, total = sum(s.numCompletedTasks for s in stages), sum(s.numTasks for s in stages)
        return f", {done} of {total} tasks done" if total else ""
