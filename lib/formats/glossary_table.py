"""A glossary as a spreadsheet saves it, or as entities.tsv has it."""

import re
from collections.abc import Iterator

from entaug.lib.errors import EntaugError
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.delimited import Row, headerless_separator, read_rows
from entaug.lib.formats.glossary import TAGS, GlossaryRow, clean
from entaug.lib.formats.lines import Encoding, read_lines
from entaug.lib.storage.location import Location


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    header, rows = read_rows(read_lines(file, encoding), str(file), lambda row: bool(columns.find(row)))
    source_at, target_at = columns.find(header or []) or (0, 1)
    names = [name.lower() for name in header or ["", "", "tag"]]
    tag_at = next((names.index(name) for name in ("tag", "type", "label") if name in names), None)
    width = len(header) if header else 0
    may_head = re.compile("|".join(re.escape(name.lower()) for name in columns.source)).search  # For speed.
    cut_name: tuple[int, Row] | None = None
    has_two_columns = False
    for line, row in rows:
        if any(len(cell) > 1 and cell[0] == '"' and cell.count('"') % 2 for cell in row):
            raise EntaugError(
                f"{file}, line {line}: a quote is not closed. Is there a line break in that cell?"
            )
        cells = [clean(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            continue
        if len(cells) > (width or 3):
            raise _too_wide(file, line, cells, header)
        if not header:
            has_two_columns |= len(row) == 2
            cut_name = cut_name or ((line, row) if len(cells) == 3 and _looks_cut(row) else None)
        cells += [""] * ((width or 3) - len(cells))
        if header and may_head(cells[source_at].lower()) and columns.find(cells) == (source_at, target_at):
            continue  # The header again, where two files were joined.
        tag = "" if tag_at is None else cells[tag_at]
        yield GlossaryRow(line, cells[source_at], cells[target_at], tag, has_header=bool(header))
    if cut_name and has_two_columns and headerless_separator(read_lines(file, encoding)) == ",":
        line, row = cut_name
        raise EntaugError(
            f"{file}, line {line}: a name seems to hold a comma, so that {row[2].strip()} would be read as a tag. "
            "Put the name in quotes. If it is a tag, add the header source,target,tag."
        )


def _looks_cut(row: Row) -> bool:
    """A comma inside a name has a space after it, unlike the row's other comma."""
    return row[1].startswith(" ") != row[2].startswith(" ") and clean(row[2]).upper() not in TAGS


def _too_wide(file: Location, line: int, cells: Row, header: Row | None) -> EntaugError:
    if header:
        advice = f"but the header has {len(header)}. Put a name that holds the separator in quotes."
    else:
        advice = (
            "and no header says which they are. Add one that names source, target and optionally tag, "
            "or put a name that holds the separator in quotes."
        )
    return EntaugError(f"{file}, line {line}: {len(cells)} columns, {advice}")
