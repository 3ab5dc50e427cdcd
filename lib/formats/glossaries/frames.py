"""Tables that a Python caller already holds: a pandas DataFrame, an Arrow table, a list, or a mapping."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.common.columns import NESTED, Columns
from entaug.lib.formats.common.glossary import GlossaryRow
from entaug.lib.formats.glossaries.glossary_table import terms_in_cells, terms_in_tables


def table_from(value: Any, name: str) -> pa.Table:
    """Columns that have no names are called 0, 1 and so on, as in pandas."""
    if isinstance(value, pa.Table):
        return value
    if hasattr(value, "iloc") and hasattr(value, "columns"):
        cells = {str(column): value.iloc[:, at] for at, column in enumerate(value.columns)}
        if len(cells) < len(value.columns):
            raise EntaugError(f"{name} has two columns of one name. Rename or drop one.")
    else:
        cells = _columns_of(value, name)
    try:
        return pa.table({column: _array(values) for column, values in cells.items()})
    except (pa.ArrowException, UnicodeError) as error:
        raise EntaugError(f"{name} cannot be read as a table: {first_line(error)}") from None


def _columns_of(value: Any, name: str) -> dict[str, Any]:
    if isinstance(value, Mapping) and value and all(isinstance(own, list) for own in value.values()):
        return {str(column): own for column, own in value.items()}
    rows: Iterable[Any] = value if isinstance(value, Iterable) else [None]
    if isinstance(value, Mapping):  # A name may have several translations.
        rows = [
            (name, one)
            for name, own in value.items()
            for one in (own if isinstance(own, list | tuple) else [own])
        ]
    records = []
    for row in rows:
        row = row.asDict() if hasattr(row, "asDict") else row._asdict() if hasattr(row, "_asdict") else row
        if isinstance(row, str | bytes) or not isinstance(row, Iterable):
            raise EntaugError(
                f"{name} must be a DataFrame, or a list of (source, target) rows or of dicts, not {value!r:.80}."
            )
        records.append(row if isinstance(row, Mapping) else dict(enumerate(row)))
    keys = dict.fromkeys(key for record in records for key in record) or [0, 1]
    return {str(key): [record.get(key) for record in records] for key in keys}


def _array(values: Any) -> pa.Array:
    try:
        return pa.array(values, from_pandas=True)  # NaN is an empty cell.
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # A spreadsheet gives numbers among the text.
        return pa.array([None if _is_missing(value) else str(value) for value in values])


def _is_missing(value: Any) -> bool:
    """By its spelling, since pandas need not be installed and its NA cannot be compared."""
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")


def _are_no_names(names: list[str]) -> bool:
    """As pandas and Spark call the columns of tuples."""
    return names in (
        [f"{prefix}{at + first}" for at in range(len(names))] for prefix, first in (("", 0), ("_", 1))
    )


def headings_for(names: list[str], columns: Columns) -> list[str]:
    """Unnamed columns are numbered from 1, as a file's are, and the first two are the sides unless others are given."""
    if not _are_no_names(names) or any(own[0].startswith("_") for own in (columns.source, columns.target)):
        return names
    numbered = [f"column_{at + 1}" for at in range(len(names))]
    return numbered if columns.named else ["source", "target", *numbered[2:]][: len(names)]


def with_sides(table: pa.Table, columns: Columns) -> pa.Table:
    return table.rename_columns(headings_for(table.column_names, columns))


def terms_in_table(name: str, table: pa.Table, columns: Columns) -> Iterator[GlossaryRow]:
    if NESTED in table.column_names and pa.types.is_nested(table[NESTED].type):
        return terms_in_tables(name, [table], columns)
    cells = zip(*(column.to_pylist() for column in table.columns), strict=True)
    rows = [["" if cell is None else str(cell) for cell in row] for row in cells]
    if _are_no_names(table.column_names):
        return terms_in_cells(name, rows, columns)
    if not columns.find(table.column_names, name):
        raise EntaugError(
            f"{name} has the columns {', '.join(table.column_names)[:200]}. Call two of them source and target."
        )
    return terms_in_cells(name, [table.column_names, *rows], columns)
