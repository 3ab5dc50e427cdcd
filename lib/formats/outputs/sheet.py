"""entities.tsv: the dictionary with its scores, which is itself a valid dictionary."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import starmap
from typing import Any

import pyarrow as pa

from entaug.lib.entries import Entry
from entaug.lib.formats.common.cells import escape, tsv_bytes, unescape
from entaug.lib.hashing import pair_hash
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import upgraded_entities
from entaug.lib.text.view import plain

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "target", "tag")),
        ("count", pa.int64()),
        *((name, pa.float64()) for name in ("difficulty", "diversity", "factor")),
        *((name, pa.int64()) for name in ("planned", "written")),
        ("certainty", pa.float64()),
        ("forms", pa.string()),
        ("carried", pa.int64()),
        ("mined", pa.string()),
        ("model_accuracy", pa.float64()),
        ("model_writes", pa.string()),
    ]
)
COLUMNS = SCHEMA.names
_ROW = "{}\t{}\t{}\t{}\t{:.8f}\t{:.8f}\t{:.8f}\t{}\t{}\t{:.4f}\t{}\t{}\t{}\t{}\t{}\n"


def sheet_bytes(entities: pa.Table) -> Iterator[bytes]:
    yield tsv_bytes([COLUMNS])
    for start in range(0, len(entities), 50_000):
        yield "".join(starmap(_line, rows_of(entities.slice(start, 50_000), *COLUMNS))).encode()


def _line(source: str, target: str, tag: str, *cells: Any) -> str:
    *numbers, forms, carried, mined, accuracy, writes = cells
    tried = "" if accuracy is None else f"{accuracy:.2f}", escape(" ".join((writes or "").split()))
    seal = _seal(source, target) if mined else ""
    return _ROW.format(
        escape(source), escape(target), escape(tag), *numbers, escape(forms), carried, seal, *tried
    )


def _seal(source: str, target: str) -> str:
    """It shows later whether the two names were edited. With its letter, no spreadsheet takes it for a number."""
    return f"m{pair_hash(plain(source), plain(target)) % 16**6:06x}"


def certainty_in(row: Mapping[str, str]) -> float | None:
    """Of a row that comes back in a dictionary. None if it is the user's own word."""
    try:
        certainty = float(row["certainty"].replace(",", "."))
    except ValueError:  # A column of the user's own.
        return None
    if "mined" in row and row["mined"] != _seal(
        *(unescape(row.get(side, "")) for side in ("source", "target"))
    ):
        return None
    return certainty if 0 <= certainty < 1 else None


def counted_bytes(entries: Iterable[tuple[Entry, int]]) -> bytes:
    """Its first four columns, and the forms."""
    rows = [
        [*COLUMNS[:4], "forms"],
        *([*map(escape, entry[:3]), str(count), escape(entry.forms)] for entry, count in entries),
    ]
    return tsv_bytes(rows)


def read_sheet(file: Location) -> pa.Table:
    lines = file.read().decode("utf-8-sig").split("\n")[:-1]
    rows = ([*map(unescape, line.split("\t"))] for line in lines)
    columns = upgraded_entities({heading: cells for heading, *cells in zip(*rows, strict=False)})
    texts = {
        name: pa.array([cell if cell or kind == pa.string() else None for cell in columns[name]], pa.string())
        for name, kind in zip(COLUMNS, SCHEMA.types, strict=True)
    }
    return pa.table(texts).cast(SCHEMA)


def names_in_sheet(data: bytes) -> set[tuple[str, str]]:
    """Lenient, since someone may have edited the file where it lies."""
    rows = (line.split("\t", 2) for line in data.decode(errors="replace").split("\n")[1:])
    return {(unescape(row[0]), unescape(row[1])) for row in rows if len(row) > 2}
