"""Which row of a table is its header: one rule for text, worksheets and lists, corpora and glossaries."""

from collections.abc import Callable, Sequence

from entaug.lib.entries import LOC, ORG, PER, TERM
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.language_names import is_language_name

Row = list[str]
LOOK_AHEAD = 30


def find_header(name: str, rows: Sequence[Row], is_header: Callable[[Row], bool]) -> int:
    """The row's number from 1, or 0 if there is none. Only a title may stand above it."""
    head = [[cell.strip() for cell in row] for row in rows[:LOOK_AHEAD]]
    number = next((number for number, row in enumerate(head, 1) if is_header(row)), 0)
    first = [row for row in head if any(row)][:10]
    # Some corpora give the two language codes in every row.
    if not number or (len(first) > 2 and all(map(is_header, first))):
        return 0
    headings = [cell for cell in head[number - 1] if cell and cell not in (PER, LOC, ORG, TERM)]
    if all(_is_title(row, len(headings)) for row in head[: number - 1]):
        return number
    if sum(map(is_language_name, headings)) > 1:  # English → Deutsch is an entry like any other.
        return 0
    raise EntaugError(
        f"{name}, line {number}: this looks like a header, but there are full rows above it, "
        "which would be lost. Move the header to the top, or delete it."
    )


def _is_title(row: Row, width: int) -> bool:
    """It has fewer cells than the header, or is a label and its value: `Customer:`, `ACME`."""
    cells = [cell for cell in row if cell]
    return len(cells) < max(width, 2) or (cells[0][-1] in ":：" and cells[1][-1] not in ":：")
