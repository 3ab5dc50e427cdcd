"""Progress lines for work that is counted."""

import logging
import time

log = logging.getLogger("entaug")
SECONDS_BETWEEN_LINES = 15


class Meter:
    def __init__(self, label: str, doing: str, total: int, done: int = 0) -> None:
        log.info("%-11s %s", label, doing)
        self._total, self._first, self._done = total, done, done
        self._start = self._shown = time.monotonic()

    def add(self, count: int, note: str = "") -> None:
        self._done += count
        if self._first < self._done < self._total and time.monotonic() - self._shown >= SECONDS_BETWEEN_LINES:
            self._shown = time.monotonic()
            left = (self._shown - self._start) / (self._done - self._first) * (self._total - self._done)
            log.info(
                "%-11s   %s of %s%s, %.0f min left",
                "",
                f"{self._done:,}",
                f"{self._total:,}",
                note,
                left / 60,
            )
