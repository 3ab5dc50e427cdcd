"""What every writer of training files is given."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO, Protocol

import pyarrow as pa

SCHEMA = pa.schema([("source", pa.string()), ("target", pa.string()), ("synthetic", pa.bool_())])


class Pairs(Protocol):
    """A run of pairs: a block of the corpus, or a file of synthetic or shuffled ones."""

    def tables(self) -> Iterator[pa.Table]:
        """In SCHEMA."""

    def lines(self, side: int) -> Iterator[bytes]:
        """The source (0) or the target (1) as UTF-8, in pieces of whole lines that each end in LF."""


@dataclass(frozen=True)
class Layout:
    """The settings that a format may depend on."""

    langs: tuple[str, str]
    prompt: str = ""


# Writes one file. It returns what it had to alter, by kind, if the format cannot hold every sentence.
Write = Callable[[BinaryIO, Iterable[Pairs]], Counter[str] | None]


def as_lines(texts: pa.Array | pa.ChunkedArray) -> bytes:
    return b"\n".join([*texts.cast(pa.binary()).to_pylist(), b""])
