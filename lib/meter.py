"""tqdm's progress as lines of the log, which a notebook and a scheduler's log file both show."""

import io
import logging
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

log = logging.getLogger("entaug")
Item = TypeVar("Item")
_SECONDS_BETWEEN_LINES = 15


class Meter(tqdm):
    def __init__(self, label: str, doing: str, total: int, done: int = 0) -> None:
        log.info("%-11s %s", label, doing)
        shape, pause = "{n:,} of {total:,}{postfix}, {remaining} left", _SECONDS_BETWEEN_LINES
        super().__init__(
            total=total,
            initial=done,
            file=io.StringIO(),
            bar_format=shape,
            delay=pause,
            mininterval=pause,
            miniters=1,
            smoothing=0,
            leave=False,
        )

    def over(self, items: Iterable[Item]) -> Iterator[Item]:
        with self:
            for item in items:
                yield item
                self.update()

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None and self.n < self.total:
            log.info("%-11s   %s", "", self)
