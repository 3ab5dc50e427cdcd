"""The user's dictionary, whatever file its rows come from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from entaug.lib.entries import LOC, MAX_ENTRIES, MAX_NAME_LENGTH, ORG, PER, TERM, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.cells import unescape, unquote

TAGS = (PER, LOC, ORG, TERM)
_SPACES = re.compile(r"[ \t\r\n]+")
_EDGES = " \u00a0\u3000\u200b\ufeff"


class GlossaryRow(NamedTuple):
    line: int
    source: str
    target: str
    tag: str = ""
    has_header: bool = True  # False where the file does not say which column is which.


@dataclass
class Glossary:
    entries: list[Entry] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    has_header: bool = False


def glossary_of(files: Mapping[str, Iterable[GlossaryRow]]) -> Glossary:
    """From each file's rows, by its name."""
    glossary = Glossary()
    tags: dict[tuple[str, str], str] = {}
    spellings = {tag.lower(): tag for tag in TAGS}
    for file, rows in files.items():
        for line, source, target, tag, has_header in rows:
            glossary.has_header |= has_header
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
            f"{next(iter(files))} holds no entry. It needs the columns source and target, and optionally tag, "
            "with tabs, commas or semicolons between them."
        )
    glossary.entries = [Entry(source, target, tag) for (source, target), tag in tags.items()]
    return glossary


def clean(cell: str) -> str:
    cell = cell.strip(_EDGES)
    if cell[:1] in ('"', "'"):
        cell = unescape(unquote(cell))
    return _SPACES.sub(" ", cell).strip(_EDGES) if "  " in cell or not cell.isprintable() else cell
