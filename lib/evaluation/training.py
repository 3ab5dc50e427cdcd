"""What the training data gave each name: the columns count, difficulty and diversity of entities.tsv."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.cells import unescape, unquote
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.delimited import read_rows
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.readers import is_delimited
from entaug.lib.storage.location import Location
from entaug.lib.text.view import plain

_GROUPED = re.compile(r"\d{1,3}(?:[,.'\s]\d{3})+")


class Seen(NamedTuple):
    mentions: float | None
    difficulty: float | None
    diversity: float | None


class Training:
    def __init__(self, rows: Iterable[tuple[str, str, Seen]] = ()) -> None:
        self._entries = {(_key(source), _key(target)): seen for source, target, seen in rows}
        self._totals: dict[str, float] = {}
        for (_, target), seen in self._entries.items():
            if seen.mentions is not None:
                self._totals[target] = self._totals.get(target, 0) + seen.mentions

    @property
    def has_counts(self) -> bool:
        return bool(self._totals)

    def of(self, source: str, target: str) -> Seen:
        """For an unknown source, the count is that of all entries with this translation."""
        return self._entries.get((_key(source), _key(target))) or Seen(
            self._totals.get(_key(target)), None, None
        )


def _key(name: str) -> str:
    return "".join(plain(name).split())


def read_training(files: Iterable[Location], encoding: Encoding, columns: Columns) -> Training:
    found = []
    for file in files:
        if not is_delimited(file, encoding):
            continue
        header, rows = read_rows(read_lines(file, encoding), str(file), lambda row: bool(columns.find(row)))
        names = [name.lower() for name in header or ()]
        sides = columns.find(names)
        if not sides or not {"count", "difficulty", "diversity"} & set(names):
            continue
        for line, row in rows:
            cells = [unescape(unquote(cell.strip())) for cell in row] + [""] * len(names)
            if columns.find(cells) != sides:
                by_name = dict(zip(names, cells, strict=False))
                numbers = (
                    _number(by_name.get(name, ""), name, f"{file}, line {line}")
                    for name in ("count", "difficulty", "diversity")
                )
                found.append((cells[sides[0]], cells[sides[1]], Seen(*numbers)))
    return Training(found)


def _number(cell: str, column: str, where: str) -> float | None:
    """Nothing is ambiguous: a count is whole, and a score is never in the thousands."""
    if not cell:
        return None
    grouped = column == "count" and _GROUPED.fullmatch(cell)
    try:
        number = float(re.sub(r"\D", "", cell) if grouped else cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise EntaugError(f"{where}: the {column} is {cell}. Give a number of 0 or more, or leave it empty.")
    return number
