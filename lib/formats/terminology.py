"""The glossaries of the WMT21 terminology task: its table, or the tags of one of its SGM files."""

import itertools
import re
from collections.abc import Iterator

from entaug.lib.errors import EntaugError
from entaug.lib.formats.lines import Encoding, extension, read_lines
from entaug.lib.formats.segments import read_segments
from entaug.lib.storage.location import Location

# An id, the two languages, the term, and its translations.
_ROW = re.compile(r"\d+\t[a-z]{2}\t[a-z]{2}\t([^\t]+)\t([^\t]*)\t*")


def is_terminology(file: Location, encoding: Encoding) -> bool:
    first = itertools.islice(filter(str.strip, read_lines(file, encoding)), 1)
    return extension(file) in ("sgm", "sgml") or any(map(_ROW.fullmatch, first))


def read_terms(file: Location, encoding: Encoding) -> Iterator[tuple[int, str, str]]:
    """Each translation of each term, with its line or segment."""
    if extension(file) in ("sgm", "sgml"):
        for number, terms in enumerate(read_segments(file).terms, 1):
            yield from ((number, term.source, form) for term in terms for form in term.forms)
        return
    for number, line in enumerate(read_lines(file, encoding), 1):
        if row := _ROW.fullmatch(line):
            yield from ((number, row[1], form) for form in re.split(r"\|| : ", row[2]))
        elif line.strip():
            raise EntaugError(
                f"{file}, line {number}: WMT21's table has an id, two languages, a term and its translations."
            )
