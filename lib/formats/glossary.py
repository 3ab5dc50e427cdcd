"""Reading the user's dictionary, as a spreadsheet saves it or as entities.tsv has it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from entaug.lib.entries import LOC, MAX_ENTRIES, MAX_NAME_LENGTH, ORG, PER, TERM, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.cells import unescape, unquote
from entaug.lib.formats.delimited import Row, headerless_separator, read_rows
from entaug.lib.formats.lines import Encoding, extension, read_lines
from entaug.lib.formats.tables import Columns
from entaug.lib.formats.terminology import is_terminology, read_terms
from entaug.lib.storage.location import Location

_TAGS = (PER, LOC, ORG, TERM)
_SPACES = re.compile(r"[ \t\r\n]+")
_EDGES = " \u00a0\u3000\u200b\ufeff"


@dataclass
class Glossary:
    entries: list[Entry] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    has_header: bool = False


def read_glossary(files: list[Location], encoding: Encoding, source_lang: str, target_lang: str) -> Glossary:
    columns = Columns.usual(source_lang, target_lang)
    glossary = Glossary()
    tags: dict[tuple[str, str], str] = {}
    spellings = {tag.lower(): tag for tag in _TAGS}
    for file in files:
        for line, source, target, tag in _read_cells(file, encoding, columns, glossary):
            if not (source and target):
                glossary.dropped["rows_with_an_empty_side"] += 1
                continue
            if len(source) > MAX_NAME_LENGTH or len(target) > MAX_NAME_LENGTH:
                raise EntaugError(
                    f"{file}, line {line}: a name is past the limit of {MAX_NAME_LENGTH} characters."
                )
            tag = spellings.setdefault(tag.lower(), tag)
            if (known := tags.get((source, target))) is not None:
                if known and tag and known != tag:
                    raise EntaugError(
                        f"{file}, line {line}: {source} → {target} is both {known} and {tag}. Keep one."
                    )
                glossary.dropped["repeated_rows"] += 1
            tags[source, target] = tag or known or ""
            if len(tags) > MAX_ENTRIES:
                raise EntaugError(f"{file} is past the limit of {MAX_ENTRIES:,} entries.")
    if not tags:
        raise EntaugError(
            f"{files[0]} holds no entry. It needs the columns source and target, and optionally tag, "
            "with tabs, commas or semicolons between them."
        )
    glossary.entries = [Entry(source, target, tag) for (source, target), tag in tags.items()]
    return glossary


def _read_cells(
    file: Location, encoding: Encoding, columns: Columns, glossary: Glossary
) -> Iterator[tuple[int, str, str, str]]:
    if extension(file) in ("xlsx", "xls", "ods", "parquet"):
        raise EntaugError(f"{file}: save the dictionary as CSV or TSV.")
    if is_terminology(file, encoding):
        glossary.has_header = True
        yield from (
            (line, _clean(term), _clean(form), TERM) for line, term, form in read_terms(file, encoding)
        )
        return
    header, rows = read_rows(read_lines(file, encoding), str(file), lambda row: bool(columns.find(row)))
    glossary.has_header |= bool(header)
    source_at, target_at = columns.find(header or []) or (0, 1)
    names = [name.lower() for name in header or ["", "", "tag"]]
    tag_at = next((names.index(name) for name in ("tag", "type", "label") if name in names), None)
    width = len(header) if header else 0
    may_head = re.compile("|".join(re.escape(name.lower()) for name in columns.source)).search  # For speed.
    cut_name: tuple[int, Row] | None = None
    has_two_columns = False
    for line, row in rows:
        if any(len(cell) > 1 and cell[0] == '"' and cell.count('"') % 2 for cell in row):
            raise EntaugError(
                f"{file}, line {line}: a quote is not closed. Is there a line break in that cell?"
            )
        cells = [_clean(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if not cells:
            continue
        if len(cells) > (width or 3):
            raise _too_wide(file, line, cells, header)
        if not header:
            has_two_columns |= len(row) == 2
            cut_name = cut_name or ((line, row) if len(cells) == 3 and _looks_cut(row) else None)
        cells += [""] * ((width or 3) - len(cells))
        if header and may_head(cells[source_at].lower()) and columns.find(cells) == (source_at, target_at):
            continue  # The header again, where two files were joined.
        yield line, cells[source_at], cells[target_at], "" if tag_at is None else cells[tag_at]
    if cut_name and has_two_columns and headerless_separator(read_lines(file, encoding)) == ",":
        line, row = cut_name
        raise EntaugError(
            f"{file}, line {line}: a name seems to hold a comma, so that {row[2].strip()} would be read as a tag. "
            "Put the name in quotes. If it is a tag, add the header source,target,tag."
        )


def _looks_cut(row: Row) -> bool:
    """A comma inside a name has a space after it, unlike the row's other comma."""
    return row[1].startswith(" ") != row[2].startswith(" ") and _clean(row[2]).upper() not in _TAGS


def _clean(cell: str) -> str:
    cell = cell.strip(_EDGES)
    if cell[:1] in ('"', "'"):
        cell = unescape(unquote(cell))
    return _SPACES.sub(" ", cell).strip(_EDGES) if "  " in cell or not cell.isprintable() else cell


def _too_wide(file: Location, line: int, cells: Row, header: Row | None) -> EntaugError:
    if header:
        advice = f"but the header has {len(header)}. Put a name that holds the separator in quotes."
    else:
        advice = (
            "and no header says which they are. Add one that names source, target and optionally tag, "
            "or put a name that holds the separator in quotes."
        )
    return EntaugError(f"{file}, line {line}: {len(cells)} columns, {advice}")
