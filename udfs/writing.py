"""Tasks that write the training files, and read them back as rows."""

import errno
import io
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, cast

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from entaug.lib.corpus.chunks import count_newlines
from entaug.lib.corpus.parts import Originals, PairsFile
from entaug.lib.corpus.spool import conform
from entaug.lib.errors import EntaugError
from entaug.lib.formats.outputs.output import SCHEMA, Pairs, Write
from entaug.lib.storage.location import Location

PAIRS = pa.schema(
    [("line", pa.int64()), ("source", pa.string()), ("target", pa.string()), ("synthetic", pa.bool_())]
)


@dataclass(frozen=True)
class Formatted:
    """The content of a training file."""

    write: Write
    parts: Sequence[Pairs]


@dataclass
class Written:
    """What went into a file, counted on the way."""

    pairs: int = 0
    size: int = 0  # In bytes.
    digest: str = ""
    altered: Counter[str] = field(default_factory=Counter)  # What the format could not hold, by kind.


@dataclass(frozen=True)
class _Counted:
    part: Pairs
    written: Written

    def tables(self) -> Iterator[pa.Table]:
        for table in self.part.tables():
            self.written.pairs += len(table)
            yield table

    def lines(self, side: int) -> Iterator[bytes]:
        for data in self.part.lines(side):
            self.written.pairs += count_newlines(data)
            yield data


class _Digested(io.RawIOBase):
    """Hashing on the way spares the manifest a second reading of the whole corpus."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self.state = stream, xxhash.xxh3_128()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.state.update(data)
        return self._stream.write(data)


def write_file(task: tuple[Location, Formatted | Location]) -> Written:
    """Stream the parts into one file, or copy a Parquet file."""
    file, content = task
    written = Written()
    with file.create() as stream:
        digested = _Digested(stream)
        if isinstance(content, Location):
            with content.open() as parquet:
                shutil.copyfileobj(parquet, digested, 1 << 22)
                written.pairs = pq.ParquetFile(parquet).metadata.num_rows
        else:
            parts = [_Counted(part, written) for part in content.parts]
            written.altered.update(content.write(cast(BinaryIO, digested), parts))
        written.size, written.digest = stream.tell(), digested.state.hexdigest()
    return written


def write_if_room(task: tuple[Location, Formatted | Location]) -> Written | EntaugError:
    """A full disk is a result. Were it raised, the other tasks would write on after the driver has cleaned up."""
    try:
        return write_file(task)
    except EntaugError as error:
        if getattr(error.__cause__, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            return error
        raise


def read_pairs(extras: pa.Schema, part: Originals | tuple[int, PairsFile]) -> pa.Table:
    """A block's original pairs, or a file of synthetic ones with the number of lines before it."""
    if isinstance(part, Originals):
        block, kept = part.block, part.kept()
        lines, (table,) = kept + block.first, part.tables()
        others = block.extras.read_table().take(kept) if block.extras else pa.table({})
    else:
        first, file = part
        table, others = pa.concat_tables([SCHEMA.empty_table(), *file.tables()]), file.file.read_table()
        lines = np.arange(len(table)) + first
    columns = [lines + 1, *table.columns, *conform(others, extras, len(table)).columns]
    return pa.table(columns, schema=pa.schema([*PAIRS, *extras]))
