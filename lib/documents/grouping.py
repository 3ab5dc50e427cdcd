"""Which lines are one document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from entaug.lib.coref.files.documents import split_documents
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.segments import Segments
from entaug.lib.formats.sources import LINES_AT_ONCE, SourceLine
from entaug.lib.storage.location import Location

LINES, BLANK = "lines", "blank"  # Any other value of --documents is a file of ids.
MOST_LINES = 5000  # Of one document.


def in_documents(lines: Sequence[SourceLine], how: str, source: Segments) -> list[SourceLine]:
    """`source` has the file's name, and the documents of SGM."""
    if how == LINES:
        return list(lines)
    if how != BLANK and not Location.of(how).exists():
        raise EntaugError(
            f"--documents {how}: no such file of ids. Give no value for blank lines, or `lines`."
        )
    documents = split_documents(
        replace(source, texts=[line.text for line in lines]), "" if how == BLANK else how
    )
    numbers = {
        at: number for number, one in enumerate(documents) for at in range(one.lines[0], one.lines[-1] + 1)
    }
    return with_ids(lines, [numbers.get(at) for at in range(len(lines))])


def with_ids(lines: Sequence[SourceLine], ids: Sequence[object]) -> list[SourceLine]:
    """Lines in a row that have the same id are one document, and a line with None is its own."""
    if len(ids) != len(lines):
        raise EntaugError("`documents` must have an id or None for each line.")
    found: list[SourceLine] = []
    for label, run in groupby(zip(lines, ids, strict=True), lambda one: one[1]):
        own, first = [line for line, _ in run], len(found)
        if label is not None and len(own) > MOST_LINES:
            raise EntaugError(
                f"The document that starts in line {first + 1:,} has {len(own):,} lines, past the limit of "
                f"{MOST_LINES:,}. Part the documents by blank lines, or give their ids."
            )
        found += [line._replace(document=None if label is None else first) for line in own]
    return found


def whole_documents(lines: Iterable[SourceLine]) -> Iterator[list[SourceLine]]:
    """In batches that cut no document."""
    batch: list[SourceLine] = []
    for line in lines:
        if len(batch) >= LINES_AT_ONCE and (line.document is None or line.document != batch[-1].document):
            yield batch
            batch = []
        batch.append(line)
    yield from [batch] * bool(batch)
