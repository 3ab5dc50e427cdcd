"""The text to translate, in batches, so that a file or a stream of any length takes the same memory."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.glossary import glossary_of
from entaug.lib.formats.common.lines import Encoding, decoded_lines, read_lines
from entaug.lib.formats.common.segments import SOURCE, Wanted
from entaug.lib.formats.corpora import jsonl
from entaug.lib.formats.readers import READERS, check_length, format_of, is_plain_text, read_segments
from entaug.lib.formats.testsets.xc_translate import holds_questions, read_questions
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location
from entaug.lib.text.tokens import subword_fault

LINES_AT_ONCE = 1000
_UTF8 = Encoding(setting="")
_STANDARD_INPUT = "Standard input"


class SourceLine(NamedTuple):
    text: str
    terms: tuple[Entry, ...] = ()  # That hold for this line alone.


def read_source(file: Location, langs: tuple[str, str]) -> Iterator[list[SourceLine]]:
    wanted = Wanted(SOURCE, langs)
    lines: Iterable[SourceLine]
    if holds_questions(file):
        return batches((SourceLine(one.source) for one in read_questions(file)), LINES_AT_ONCE)
    inner, found = format_of(file, _UTF8) if file.info().is_file else (file, None)
    if found is READERS["jsonl"]:
        lines = _records(str(file), enumerate(read_lines(inner, _UTF8), 1), wanted)
    elif found and is_plain_text(file, _UTF8):
        lines = map(SourceLine, read_lines(inner, _UTF8))
    else:
        lines = map(SourceLine, read_segments(file, wanted).texts)
    return _checked(str(file), batches(lines, LINES_AT_ONCE))


def read_stream(pieces: Iterable[bytes], langs: tuple[str, str]) -> Iterator[list[SourceLine]]:
    """A batch has the lines that have come, so a program can wait for each answer before it sends more."""
    return _checked(_STANDARD_INPUT, _arrivals(pieces, Wanted(SOURCE, langs)))


def _arrivals(pieces: Iterable[bytes], wanted: Wanted) -> Iterator[list[SourceLine]]:
    count, is_json = 0, None
    for lines in decoded_lines(chain(pieces, [b""]), _STANDARD_INPUT, _UTF8):
        if is_json is None and (full := [line for line in lines if line.strip()]):
            is_json = jsonl.fits(full)
        own = (
            _records(_STANDARD_INPUT, enumerate(lines, count + 1), wanted)
            if is_json
            else map(SourceLine, lines)
        )
        yield from batches(own, LINES_AT_ONCE)
        count += len(lines)


def _records(name: str, lines: Iterable[tuple[int, str]], wanted: Wanted) -> Iterator[SourceLine]:
    for text, rows in jsonl.sentences_with_terms(name, lines, wanted):
        full = [row for row in rows if row.source and row.target]
        yield SourceLine(text, tuple(glossary_of({name: full}).entries) if full else ())


def _checked(name: str, some: Iterable[list[SourceLine]]) -> Iterator[list[SourceLine]]:
    count = 0
    for batch in some:
        if not count and (fault := subword_fault([line.text for line in batch[:200]])):
            raise EntaugError(f"{name} {fault}")
        check_length(name, (line.text for line in batch), count + 1)
        count += len(batch)
        yield batch
