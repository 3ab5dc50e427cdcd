"""Rows of a file as a spreadsheet saves it: any of three separators, and a title above the header."""

import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.header import LOOK_AHEAD, Row, find_header
from entaug.lib.formats.common.lines import MAX_LINE_BYTES

SEPARATORS = "\t,;"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?')


def read_rows(
    lines: Iterable[str], name: str, is_header: Callable[[Row], bool], tabs_quoted: bool = False
) -> tuple[Row | None, Iterator[tuple[int, Row]]]:
    """The header, if there is one, and the rows below it with their line numbers."""
    lines = iter(lines)
    head = list(itertools.islice(lines, LOOK_AHEAD))
    skipped, separator, header = _find_layout(name, head, is_header)
    body = itertools.chain(head[skipped:], lines)
    if separator == "\t" and not tabs_quoted:
        return header, enumerate((line.split("\t") for line in body), skipped + 1)
    return header, quoted_rows(body, separator, name, skipped)


def headerless_separator(lines: Iterable[str]) -> str:
    return _find_layout("", list(itertools.islice(lines, LOOK_AHEAD)), lambda _: False)[1]


def cells_of(line: str, separator: str) -> Row:
    return next(
        csv.reader([line[:100_000].replace("\r", " ")], delimiter=separator, skipinitialspace=True), []
    )


def _find_layout(name: str, head: list[str], is_header: Callable[[Row], bool]) -> tuple[int, str, Row | None]:
    headed = (
        mark
        for line in head
        for mark in SEPARATORS
        if is_header([cell.strip() for cell in cells_of(line, mark)])
    )
    if separator := next(headed, ""):
        rows = [cells_of(line, separator) for line in head]
        if number := find_header(name, rows, is_header):
            return number, separator, [cell.strip() for cell in rows[number - 1]]
    if head and (declared := _SEPARATOR_LINE.fullmatch(head[0])):
        return 1, declared[1], None
    # The separator that divides most lines. A name may hold a comma, so a comma is the last resort.
    return 0, max("\t;,", key=lambda mark: sum(len(cells_of(line, mark)) > 1 for line in head)), None


def quoted_rows(
    lines: Iterable[str], separator: str, name: str, skipped: int = 0, escape: str | None = None
) -> Iterator[tuple[int, Row]]:
    csv.field_size_limit(MAX_LINE_BYTES)
    # csv would end a row at a lone CR, so it travels as a character that text may not hold.
    hidden = (line.replace("\r", "\ud800") + "\n" for line in lines)
    reader = csv.reader(hidden, delimiter=separator, escapechar=escape, strict=True)
    line = skipped + 1
    try:
        for row in reader:
            yield line, [cell.replace("\ud800", "\r") for cell in row]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise EntaugError(
            f'{name}, line {line}: bad quoting ({error}). Put a cell that holds a " in quotes, and double it.'
        ) from None
