"""The one door for every file that is read. To add a format, write its file and give it a line in READERS."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.formats import glossary_table, jsonl, parquet, segments, sgm, tables, terminology
from entaug.lib.formats.columns import Columns, split_sides
from entaug.lib.formats.glossary import Glossary, GlossaryRow, glossary_of
from entaug.lib.formats.lines import Encoding, extension, read_lines
from entaug.lib.formats.segments import Segments
from entaug.lib.storage.location import Location

MAX_CHARACTERS = 20_000  # Of a segment. The edit distance takes memory by the square of the length.


class Format(NamedTuple):
    """A format: how to know it, and a function for each thing that a file in it can be."""

    endings: tuple[str, ...] = ()
    opening: re.Pattern[str] | None = None  # Its first line, under any other ending.
    pairs: Callable[[Location, Encoding, Columns], Iterator[pa.Table]] | None = None  # A corpus.
    terms: Callable[[Location, Encoding, Columns], Iterator[GlossaryRow]] | None = None  # A glossary.
    segments: Callable[[Location, list[str]], Segments] | None = None  # A test set, or a system's output.
    sentences: Callable[[Location, Encoding, Columns], Iterator[str]] | None = (
        None  # To exclude; else `pairs`.
    )


READERS = {
    "csv": Format(("csv",), pairs=tables.read_csv),
    "jsonl": Format(("jsonl", "ndjson", "json"), pairs=jsonl.read_pairs),
    "parquet": Format(("parquet", "pq"), pairs=parquet.read_pairs),
    "sgm": Format(("sgm", "sgml"), sgm.OPENING, None, sgm.read_terms, sgm.read_segments, sgm.read_sentences),
    "xml": Format(("xml",), sentences=sgm.read_sentences),
    "wmt21-terms": Format(opening=terminology.ROW, terms=terminology.read_terms),
}
# For any file that is none of those.
_PLAIN = Format((), None, tables.read_tsv, glossary_table.read_terms, segments.read_plain, tables.read_cells)


def _reader(file: Location, encoding: Encoding, *uses: str) -> Format:
    """Of the formats that have one of these uses, the file's: by its ending, else by its first line."""
    able = [reader for reader in READERS.values() if any(getattr(reader, use) for use in uses)]
    if named := next((reader for reader in able if extension(file) in reader.endings), None):
        return named
    if not any(reader.opening for reader in able):
        return _PLAIN
    first = next(filter(str.strip, read_lines(file, encoding)), "")
    return next((reader for reader in able if reader.opening and reader.opening.match(first)), _PLAIN)


def _read_as(use: str, file: Location, encoding: Encoding) -> Any:
    return getattr(_reader(file, encoding, use), use)


def read_table(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    return _read_as("pairs", file, encoding)(file, encoding, columns)


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    return _read_as("terms", file, encoding)(file, encoding, columns)


def read_glossary(
    files: Sequence[Location], encoding: Encoding, source_lang: str, target_lang: str
) -> Glossary:
    for file in files:
        if extension(file) in ("xlsx", "xls", "ods", "parquet"):
            raise EntaugError(f"{file}: save the dictionary as CSV or TSV.")
    columns = Columns.usual(source_lang, target_lang)
    return glossary_of({str(file): read_terms(file, encoding, columns) for file in files})


def read_segments(file: Location) -> Segments:
    if not file.info().is_file:
        raise EntaugError(f"{file} is a folder. Name one file." if file.exists() else f"No such file: {file}")
    encoding = Encoding(setting="")
    lines = list(read_lines(file, encoding))
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise EntaugError(f"{file} is empty.")
    if "\0" in first:
        raise EntaugError(f"{file} is not UTF-8 text. Save it as UTF-8.")
    found: Segments = _read_as("segments", file, encoding)(file, lines)
    for number, text in enumerate(found.texts, 1):
        if len(text) > MAX_CHARACTERS:
            raise EntaugError(
                f"{file}, segment {number} is past the limit of {MAX_CHARACTERS:,} characters. "
                "Give one sentence a line."
            )
    return found


def read_sentences(file: Location, encoding: Encoding, columns: Columns) -> Iterator[str]:
    """Every sentence of a test set or a corpus, on either side."""
    if read := _reader(file, encoding, "sentences", "pairs").sentences:
        yield from read(file, encoding, columns)
        return
    for table in read_table(file, encoding, columns):
        source, target, _ = split_sides(table, columns, str(file))
        yield from source + target
