"""What every writer of training files is given."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO, Protocol


class Pairs(Protocol):
    """A run of pairs: a block of the corpus, or a file of synthetic ones."""

    def lines(self, side: int) -> Iterator[bytes]:
        """The source (0) or the target (1) as UTF-8, in pieces of whole lines that each end in LF."""


@dataclass(frozen=True)
class Layout:
    """The settings that a format may depend on."""

    langs: tuple[str, str]


Write = Callable[[BinaryIO, Iterable[Pairs]], None]
