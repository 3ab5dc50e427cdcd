"""A corpus as TSV or CSV."""

import itertools
from collections.abc import Iterator

import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.delimited import Row, read_rows
from entaug.lib.formats.lines import Encoding, read_lines
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location


def _from_cells(
    file: Location, header: Row | None, rows: Iterator[tuple[int, Row]], columns: Columns
) -> Iterator[pa.Table]:
    names = header
    for batch in batches(rows):
        if not names:
            full = [row for _, row in batch if any(row)]
            numbered = full and len(full[0]) > 2 and all(row[0].isdigit() for row in full[1:] or full)
            if full and (columns.named or numbered):
                raise columns.missing(str(file), full[0])
            width = max(2, len(full[0]) if full else 2)
            names = [columns.source[0], columns.target[0], *(f"column_{at + 1}" for at in range(2, width))]
        for line, row in batch:
            # A stray separator would put half a sentence in the next column, so no row may differ.
            if len(row) != len(names) and any(cell.strip() for cell in row):
                raise EntaugError(
                    f"{file}, line {line}: {len(row)} column(s) where {len(names)} were expected. "
                    "Is a separator missing, or is there one inside a sentence?"
                )
        cells = zip(*(row if len(row) == len(names) else [""] * len(names) for _, row in batch), strict=True)
        table = pa.table([pa.array(column, pa.string()) for column in cells], names=names)
        yield table.select([at for at, name in enumerate(names) if name])


def read_tsv(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    rows = enumerate((line.split("\t") for line in read_lines(file, encoding)), 1)
    head = list(itertools.islice(rows, 10))
    # A TSV corpus has no header, but a row that names both columns is no sentence pair.
    above = next((line for line, row in head if columns.find(row)), 0)
    if any(len(row) > 1 and all(row[:2]) for _, row in head[: max(above - 1, 0)]):
        above = 0
    header = [cell.strip() for cell in head[above - 1][1]] if above else None
    return _from_cells(file, header, itertools.chain(head[above:], rows), columns)


def read_csv(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    header, rows = read_rows(read_lines(file, encoding), str(file), lambda row: bool(columns.find(row)), True)
    first = list(itertools.islice(rows, 1))
    if not header and first and len(first[0][1]) > 2:
        raise columns.missing(str(file), first[0][1])
    return _from_cells(file, header, itertools.chain(first, rows), columns)


def read_cells(file: Location, encoding: Encoding, columns: Columns) -> Iterator[str]:
    """Each line, and each of its parts between tabs: the file may be one side or both."""
    for line in read_lines(file, encoding):
        yield from {line, *line.split("\t")}
