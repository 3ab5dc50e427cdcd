"""Parquet."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.contents import strings_in
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.rows import BATCH_ROWS
from entaug.lib.storage.location import Location


def read_pairs(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    try:
        with file.open() as stream:
            for batch in pq.ParquetFile(stream).iter_batches(BATCH_ROWS):
                yield pa.Table.from_batches([batch])
    except (pa.ArrowException, OSError) as error:
        raise EntaugError(f"{file} is not a whole Parquet file: {first_line(error)}") from None


def read_sentences(file: Location, encoding: Encoding) -> Iterator[str]:
    for table in read_pairs(file, encoding, Columns((), ())):
        yield from strings_in(table.to_pydict())
