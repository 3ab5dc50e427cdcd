"""Tasks that write the training files, and read them back as rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from entaug.lib.corpus.blocks import Block
from entaug.lib.corpus.spool import conform
from entaug.lib.formats.output import Pairs, Write
from entaug.lib.storage.location import Location

PAIRS = pa.schema(
    [("line", pa.int64()), ("source", pa.string()), ("target", pa.string()), ("synthetic", pa.bool_())]
)


@dataclass(frozen=True)
class PairsFile:
    """Parquet with the columns source and target."""

    file: Location

    def lines(self, side: int) -> Iterator[bytes]:
        name = ("source", "target")[side]
        with self.file.open() as stream:
            for batch in pq.ParquetFile(stream).iter_batches(20_000, columns=[name]):
                yield b"\n".join([*batch[name].cast(pa.binary()).to_pylist(), b""])


@dataclass(frozen=True)
class Formatted:
    """The content of a training file."""

    write: Write
    parts: Sequence[Pairs]


def write_file(task: tuple[Location, Formatted | Location]) -> None:
    """Stream the parts into one file, or copy a file. No task holds more than one block."""
    file, content = task
    if isinstance(content, Location):
        content.copy_to(file)
    else:
        with file.create() as stream:
            content.write(stream, content.parts)


def read_pairs(extras: pa.Schema, part: Block | tuple[int, Location]) -> pa.Table:
    """A block of original pairs, or a file of synthetic ones with the number of lines before it."""
    if isinstance(part, Block):
        first, source, target = part.first, part.source.all(), part.target.all()
        others = part.extras.read_table() if part.extras else pa.table({})
    else:
        first, others = part[0], part[1].read_table()
        source, target = others["source"], others["target"]
    count = len(source)
    columns = [np.arange(count) + first + 1, source, target, np.full(count, not isinstance(part, Block))]
    return pa.table([*columns, *conform(others, extras, count).columns], schema=pa.schema([*PAIRS, *extras]))
