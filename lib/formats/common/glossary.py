"""The user's dictionary, whatever file its rows come from."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from entaug.lib.entries import LOC, MAX_ENTRIES, MAX_NAME_LENGTH, ORG, PER, TERM, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.cells import unescape, unquote
from entaug.lib.forms import check_forms
from entaug.lib.text.tokens import subword_fault
from entaug.lib.text.view import plain

TAGS = (PER, LOC, ORG, TERM)
_SPACES = re.compile(r"[ \t\r\n]+")
_EDGES = " \u00a0\u3000\u200b\ufeff"


class GlossaryRow(NamedTuple):
    line: int
    source: str
    target: str
    tag: str = ""
    has_header: bool = True  # False where the file does not say which column is which.
    left_out: str = ""  # Why the row is no entry, if it is none.
    forms: str = ""
    certainty: float | None = None  # Of an entry that was mined, and that the user has left as it was.


@dataclass
class Glossary:
    entries: list[Entry] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    has_header: bool = False


OTHER_LANGUAGES = "rows_of_other_languages"


def glossary_of(files: Mapping[str, Iterable[GlossaryRow]], may_be_empty: bool = False) -> Glossary:
    """From each file's rows, by its name."""
    glossary = Glossary()
    tags: dict[tuple[str, str], str] = {}
    forms: dict[tuple[str, str], str] = {}
    mined: dict[tuple[str, str], float] = {}
    spellings = {tag.lower(): tag for tag in TAGS}
    # Two spellings of a name are one entry. It keeps the user's own, unless a row has the plain one.
    written: dict[str, str] = {}
    for file, rows in files.items():
        for line, source, target, tag, has_header, left_out, cell, certainty in rows:
            glossary.has_header |= has_header
            if left_out or not (source and target):
                glossary.dropped[left_out or "rows_with_an_empty_side"] += 1
                continue
            if len(source) > MAX_NAME_LENGTH or len(target) > MAX_NAME_LENGTH:
                raise EntaugError(
                    f"{file}, line {line}: a name is past the limit of {MAX_NAME_LENGTH} characters."
                )
            tag = spellings.setdefault(tag.lower(), tag)
            key = plain(source) or source, plain(target) or target
            for name, own in zip(key, (source, target), strict=True):
                if name == own and name in written:
                    written[name] = name
                elif name != own and key not in tags:
                    written.setdefault(name, own)
            if (known := tags.get(key)) is not None:
                if known and tag and known != tag:
                    raise EntaugError(
                        f"{file}, line {line}: {source} → {target} is both {known} and {tag}. Keep one."
                    )
                glossary.dropped["repeated_rows"] += 1
            if certainty is None:
                mined.pop(key, None)
            elif known is None:
                mined[key] = certainty
            tags[key] = tag or known or ""
            if cell and cell != forms.get(key):
                try:
                    check_forms(cell, source, target)
                except EntaugError as error:
                    raise EntaugError(f"{file}, line {line}: {error}") from None
                forms[key] = "; ".join(sorted(filter(None, (forms.get(key), cell))))
            if len(tags) > MAX_ENTRIES:
                raise EntaugError(f"{file} is past the limit of {MAX_ENTRIES:,} entries.")
    if not tags and glossary.dropped[OTHER_LANGUAGES]:
        raise EntaugError(
            f"{next(iter(files))} holds entries for other languages only. Check the two language codes."
        )
    for side in zip(*itertools.islice(tags, 200), strict=True):
        if fault := subword_fault(side):
            raise EntaugError(f"{next(iter(files))} {fault}")
    if not (tags or (may_be_empty and not glossary.dropped)):
        raise EntaugError(
            f"{next(iter(files))} holds no entry. It needs the columns source and target, and optionally tag, "
            "with tabs, commas or semicolons between them."
        )
    glossary.entries = [
        Entry(
            written.get(source, source),
            written.get(target, target),
            tag,
            mined.get((source, target), 1.0),
            (source, target) in mined,
            forms=forms.get((source, target), ""),
        )
        for (source, target), tag in tags.items()
    ]
    return glossary


def clean(cell: str) -> str:
    cell = cell.strip(_EDGES)
    if cell[:1] in ('"', "'"):
        cell = unescape(unquote(cell))
    return _SPACES.sub(" ", cell).strip(_EDGES) if "  " in cell or not cell.isprintable() else cell
