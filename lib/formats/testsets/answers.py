"""The judges' sheet, as CSV or as an Excel workbook."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.cells import escape
from entaug.lib.formats.common.delimited import read_rows
from entaug.lib.formats.common.header import Row
from entaug.lib.formats.common.lines import extension
from entaug.lib.formats.corpora.xlsx import worksheets
from entaug.lib.storage.location import Location

ID = "id"
_CONTROLS = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")  # XML, and so a workbook, cannot hold them.


class Answer(NamedTuple):
    """The column that the judges fill."""

    name: str
    options: tuple[str, ...]

    @property
    def listed(self) -> str:
        return f"{', '.join(self.options[:-1])} or {self.options[-1]}"


def write_sheet(file: Location, columns: Sequence[str], answer: Answer, rows: Sequence[Row]) -> None:
    """Each row has an id, then a cell for each column."""
    table = [[ID, *columns, f"{answer.name} ({answer.listed})"], *([*row, ""] for row in rows)]
    rows = [[_CONTROLS.sub(" ", cell).strip() for cell in row] for row in table]
    if extension(file) == "xlsx":
        file.write(_workbook(rows, answer))
        return
    text = io.StringIO()
    # All in quotes, so that a spreadsheet that also splits at semicolons leaves each cell whole.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(escape, row) for row in rows)
    file.write(text.getvalue().encode("utf-8-sig"))  # Excel needs the BOM to read UTF-8.


def _workbook(rows: Sequence[Row], answer: Answer) -> bytes:
    import openpyxl
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, text or None)
            if text:
                cell.data_type = "s"  # Never a formula.
            cell.alignment, cell.font = Alignment(wrap_text=True, vertical="top"), Font(bold=number == 1)
    for column in range(1, len(rows[0]) + 1):
        sheet.column_dimensions[get_column_letter(column)].width = 16 if column in (1, len(rows[0])) else 45
    menu = DataValidation(type="list", formula1=f'"{",".join(answer.options)}"')
    last = get_column_letter(len(rows[0]))
    menu.add(f"{last}2:{last}{len(rows)}")
    sheet.add_data_validation(menu)
    sheet.freeze_panes = "A2"
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def read_answers(file: Location, name: str) -> list[tuple[int, str, str]]:
    """The number, id and answer of each row. `name` starts the heading of the answers."""
    if extension(file) in ("xls", "ods", "numbers"):
        raise EntaugError(f"{file}: save the sheet as .xlsx or CSV.")
    if extension(file) == "xlsx":
        rows = _workbook_rows(file, name)
        above = next((number for number, row in rows if _columns(row, name)), 0)
        header, rows = rows[above - 1][1] if above else None, rows[above:]
    else:
        # Ids and answers are ASCII, so the code page that a spreadsheet saved the sentences in is no matter.
        text = file.read().decode("utf-8-sig", "replace")
        if "\0" in text:
            raise EntaugError(f"{file} is UTF-16, or not text. Save the sheet as .xlsx or CSV.")
        header, below = read_rows(
            re.split("\r\n?|\n", text), str(file), lambda row: bool(_columns(row, name)), True
        )
        rows = list(below) if header else []
    if not (header and (columns := _columns(header, name))):
        raise EntaugError(f"{file} has no columns `id` and `{name}`. Keep the header of the exported sheet.")
    answers = []
    for number, row in rows:
        id, answer = (row[at].strip() if at < len(row) else "" for at in columns)
        if (id or answer) and id.lower() != ID:
            answers.append((number, id, answer))
    return answers


def _columns(row: Row, answers: str) -> tuple[int, int] | None:
    names = [cell.strip().lower() for cell in row]
    answer = next((at for at, name in enumerate(names) if name.startswith(answers)), None)
    return (names.index(ID), answer) if ID in names and answer is not None else None


def _workbook_rows(file: Location, name: str) -> list[tuple[int, Row]]:
    """Of the first worksheet that has the header."""
    for _, rows in worksheets(file):
        if any(_columns(row, name) for row in rows):
            return list(enumerate(rows, 1))
    return []
