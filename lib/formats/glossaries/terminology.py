"""The glossary of the WMT21 terminology task."""

import re
from collections.abc import Iterator

from entaug.lib.entries import TERM
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.glossary import GlossaryRow, clean
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.storage.location import Location

# An id, the two languages, the term, and its translations.
_ROW = re.compile(r"\d+\t[a-z]{2}\t[a-z]{2}\t([^\t\n]+)\t([^\t\n]*)\t*$", re.MULTILINE)


def fits(lines: list[str]) -> bool:
    return bool(_ROW.match(lines[0]))


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    for number, line in enumerate(read_lines(file, encoding), 1):
        if row := _ROW.match(line):
            for form in re.split(r"\|| : ", row[2]):
                yield GlossaryRow(number, clean(row[1]), clean(form), TERM)
        elif line.strip():
            raise EntaugError(
                f"{file}, line {number}: WMT21's table has an id, two languages, a term and its translations."
            )
