"""The text to translate, in batches, so that a file or a stream of any length takes the same memory."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.catalogues.catalogue import Catalogue
from entaug.lib.formats.common.glossary import glossary_of
from entaug.lib.formats.common.lines import Encoding, decoded_lines, extension, read_lines
from entaug.lib.formats.common.segments import SOURCE, Wanted
from entaug.lib.formats.corpora import jsonl
from entaug.lib.formats.readers import (
    READERS,
    check_length,
    format_by_start,
    format_of,
    is_plain_text,
    read_segments,
)
from entaug.lib.formats.testsets.xc_translate import holds_questions, read_questions
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location
from entaug.lib.text.tokens import subword_fault

LINES_AT_ONCE = 1000
_UTF8 = Encoding(setting="")
_STANDARD_INPUT = "Standard input"
_MARKDOWN = ("md", "markdown", "mdx", "rmd", "qmd")
_FENCE = re.compile(r"(?:[ \t>]|[-*+] |\d+[.)] )*+(`{3,}+|~{3,}+)(.*)")  # Also in a quotation or a list.


class SourceLine(NamedTuple):
    text: str
    terms: tuple[Entry, ...] = ()  # That hold for this line alone.
    is_code: bool = False  # It is in a code fence, and is copied.
    document: int | None = None  # Lines in a row that have the same are one document.


class _Fences:
    """Finds Markdown's fenced code. Elsewhere than in a Markdown file, a row of tildes is only a rule."""

    def __init__(self, name: str, is_markdown: bool = False) -> None:
        self._name, self._is_markdown = name, is_markdown
        self._count, self._opened, self._fence = 0, 0, ""

    def line(self, text: str) -> SourceLine:
        self._count += 1
        found, was_open = _FENCE.fullmatch(text), bool(self._fence)
        if found and was_open:
            self._fence *= not (found[1].startswith(self._fence) and not found[2].strip())
        elif found and ("`" not in found[2] if found[1][0] == "`" else self._is_markdown):
            self._opened, self._fence = self._count, found[1]
        return SourceLine(text, is_code=was_open or bool(self._fence))

    def close(self) -> None:
        if self._fence:
            raise EntaugError(
                f"{self._name}, line {self._opened}: {self._fence[:9]} opens a code fence that is never closed, "
                "so nothing after it is translated. Close or remove it."
            )

    def whole(self, lines: Iterable[str]) -> Iterator[SourceLine]:
        yield from map(self.line, lines)
        self.close()


def is_catalogue(file: Location) -> bool:
    return file.info().is_file and format_of(file, _UTF8)[1].catalogue is not None


def catalogue_to_fill(
    file: Location | None, output: Location | None, langs: tuple[str, str]
) -> Catalogue | None:
    """None where the output is text, as it is under a name that no such catalogue has. A stream is no file."""
    inner, found = format_of(file, _UTF8) if file and is_catalogue(file) else (None, None)
    ending, own = extension(output) if output else "", extension(inner) if inner else ""
    named = next((one for one in READERS.values() if one.catalogue and ending in one.endings), None)
    if named and (named is not found or ending == "mo"):
        raise EntaugError(
            f"--output {output} is named as {named.name}, but only a .po or .pot file as --source gives a .po, and "
            "only XLIFF gives XLIFF. For a line of text for each segment, give it another ending."
        )
    if not (inner and found and found.catalogue and (named or (own != "mo" and ending in ("", own)))):
        return None
    catalogue = found.catalogue(inner, Wanted(SOURCE, langs, codes=True))
    catalogue.check_fillable()
    return catalogue


def empty_messages(catalogue: Catalogue) -> Iterator[list[SourceLine]]:
    lines = (SourceLine(catalogue.messages[at].source.strip()) for at in catalogue.empty())
    return _checked(str(catalogue.file), batches(lines, LINES_AT_ONCE))


def read_source(file: Location, langs: tuple[str, str]) -> Iterator[list[SourceLine]]:
    wanted = Wanted(SOURCE, langs, codes=True)
    lines: Iterable[SourceLine]
    if holds_questions(file):
        return batches((SourceLine(one.source) for one in read_questions(file)), LINES_AT_ONCE)
    inner, found = format_of(file, _UTF8) if file.info().is_file else (file, None)
    if found is READERS["jsonl"]:
        lines = _records(str(file), enumerate(read_lines(inner, _UTF8), 1), wanted)
    elif found and (extension(file) in _MARKDOWN or is_plain_text(file, _UTF8)):
        lines = _Fences(str(file), extension(file) in _MARKDOWN).whole(read_lines(inner, _UTF8))
    else:
        lines = map(SourceLine, read_segments(file, wanted).texts)
    return _checked(str(file), batches(lines, LINES_AT_ONCE))


def read_stream(pieces: Iterable[bytes], langs: tuple[str, str]) -> Iterator[list[SourceLine]]:
    """A batch has the lines that have come, so a program can wait for each answer before it sends more."""
    return _checked(_STANDARD_INPUT, _arrivals(pieces, Wanted(SOURCE, langs, codes=True)))


def _arrivals(pieces: Iterable[bytes], wanted: Wanted) -> Iterator[list[SourceLine]]:
    count, is_json, fences = 0, None, _Fences(_STANDARD_INPUT)
    for lines in decoded_lines(chain(pieces, [b""]), _STANDARD_INPUT, _UTF8):
        if is_json is None and (full := [line for line in lines if line.strip()]):
            is_json = jsonl.fits(full)
            if (found := format_by_start("\n".join(full).encode(), _UTF8)).catalogue:
                raise EntaugError(f"{_STANDARD_INPUT} is {found.name}. Give it as a file, with --source.")
        own = (
            _records(_STANDARD_INPUT, enumerate(lines, count + 1), wanted)
            if is_json
            else map(fences.line, lines)
        )
        yield from batches(own, LINES_AT_ONCE)
        count += len(lines)
    fences.close()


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
