"""entities.tsv: the dictionary with its scores, which is itself a valid dictionary."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from entaug.lib.entries import Entry
from entaug.lib.formats.cells import escape, unescape
from entaug.lib.rows import rows_of, table_of
from entaug.lib.storage.location import Location

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "target", "tag")),
        ("count", pa.int64()),
        *((name, pa.float64()) for name in ("difficulty", "diversity", "factor")),
        *((name, pa.int64()) for name in ("planned", "written")),
        ("certainty", pa.float64()),
        ("forms", pa.string()),
        ("carried", pa.int64()),
    ]
)
COLUMNS = SCHEMA.names
_ROW = "{}\t{}\t{}\t{}\t{:.8f}\t{:.8f}\t{:.8f}\t{}\t{}\t{:.4f}\t{}\t{}\n"
_SINCE_FORMAT_1 = [None, "", "0"]  # The last columns, for a sheet that lacks them.


def sheet_bytes(entities: pa.Table) -> Iterator[bytes]:
    yield ("\t".join(COLUMNS) + "\n").encode()
    for start in range(0, len(entities), 50_000):
        yield "".join(
            _ROW.format(escape(source), escape(target), escape(tag), *numbers, escape(forms), carried)
            for source, target, tag, *numbers, forms, carried in rows_of(
                entities.slice(start, 50_000), *COLUMNS
            )
        ).encode()


def counted_bytes(entries: Iterable[tuple[Entry, int]]) -> bytes:
    """Its first four columns, and the forms."""
    rows = [
        [*COLUMNS[:4], "forms"],
        *([*map(escape, entry[:3]), str(count), escape(entry.forms)] for entry, count in entries),
    ]
    return "".join("\t".join(row) + "\n" for row in rows).encode()


def read_sheet(file: Location) -> pa.Table:
    rows: list[list[str | None]] = [
        [unescape(cell) for cell in line.split("\t")] for line in file.read().decode().split("\n")[1:-1]
    ]
    rows = [
        row + _SINCE_FORMAT_1[len(row) - len(COLUMNS) :] if len(row) < len(COLUMNS) else row for row in rows
    ]
    return table_of(rows, pa.schema([(name, pa.string()) for name in COLUMNS])).cast(SCHEMA)


def names_in_sheet(data: bytes) -> set[tuple[str, str]]:
    """Lenient, since someone may have edited the file where it lies."""
    rows = (line.split("\t", 2) for line in data.decode(errors="replace").split("\n")[1:])
    return {(unescape(row[0]), unescape(row[1])) for row in rows if len(row) > 2}
