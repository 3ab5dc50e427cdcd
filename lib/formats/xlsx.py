"""Excel workbooks."""

import datetime
import io
import warnings
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.contents import worded
from entaug.lib.formats.delimited import Row
from entaug.lib.formats.glossary import GlossaryRow
from entaug.lib.formats.glossary_table import header_row, terms_in_cells
from entaug.lib.formats.lines import Encoding, read_bytes
from entaug.lib.formats.tables import below_header, from_cells
from entaug.lib.storage.location import Location


def worksheets(file: Location) -> list[tuple[str, list[Row]]]:
    """Those that are shown and hold something, each with its name. A formula gives the value that was saved."""
    import openpyxl

    data = io.BytesIO(b"".join(read_bytes(file)))
    found = []
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles that openpyxl does not keep.
            for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs save a wrong size.
                rows = [[_text(value) for value in row] for row in sheet.values]
                if sheet.sheet_state == "visible" and any(map(any, rows)):
                    found.append((sheet.title, _trimmed(rows)))
    except Exception as error:  # The errors of zipfile, the XML parser and openpyxl share no class.
        raise EntaugError(f"{file} is no Excel workbook ({first_line(error)}). Save it again.") from error
    return found


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value).replace("_x000D_", "")  # So Excel stores a CR.


def _trimmed(rows: list[Row]) -> list[Row]:
    """All of one width, without the empty columns on either side."""
    used = {at for row in rows for at, cell in enumerate(row) if cell}
    return [(row + [""] * (max(used) + 1 - len(row)))[min(used) : max(used) + 1] for row in rows]


def _chosen(
    file: Location, headed: list[tuple[str, list[Row]]], sheets: list[tuple[str, list[Row]]]
) -> list[tuple[str, list[Row]]]:
    """A sheet with no header, beside one that has it, holds notes."""
    if not headed and len(sheets) > 1:
        raise EntaugError(
            f"{file} has the sheets {', '.join(title for title, _ in sheets)}, and none has a header for the two "
            "languages. Head the columns source and target in each sheet that should be read."
        )
    return headed or sheets


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    sheets = worksheets(file)
    for title, rows in _chosen(
        file, [own for own in sheets if header_row(str(file), own[1], columns)], sheets
    ):
        yield from terms_in_cells(f"{file}, sheet {title}", rows, columns)


def read_pairs(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    sheets = worksheets(file)
    for _, rows in _chosen(
        file, [own for own in sheets if below_header(file, enumerate(own[1]), columns)[0]], sheets
    ):
        full = ((line, row) for line, row in enumerate(rows, 1) if any(row))
        yield from from_cells(file, *below_header(file, full, columns), columns)


def read_sentences(file: Location, encoding: Encoding) -> Iterator[str]:
    return (cell for _, rows in worksheets(file) for row in rows for cell in worded(row))
