"""Tasks that write the training files, and read them back as rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from entaug.lib.corpus.parts import Originals, PairsFile
from entaug.lib.corpus.spool import conform
from entaug.lib.formats.output import SCHEMA, Pairs, Write
from entaug.lib.storage.location import Location

PAIRS = pa.schema(
    [("line", pa.int64()), ("source", pa.string()), ("target", pa.string()), ("synthetic", pa.bool_())]
)


@dataclass(frozen=True)
class Formatted:
    """The content of a training file."""

    write: Write
    parts: Sequence[Pairs]


def write_file(task: tuple[Location, Formatted | Location]) -> Counter[str]:
    """Stream the parts into one file, or copy a file. Returns what the format had to alter."""
    file, content = task
    if isinstance(content, Location):
        content.copy_to(file)
        return Counter()
    with file.create() as stream:
        return content.write(stream, content.parts) or Counter()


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
