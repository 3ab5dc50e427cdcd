"""The user's dictionary, whatever file its rows come from."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from entaug.lib.entries import LOC, MAX_ENTRIES, MAX_NAME_LENGTH, ORG, PER, TERM, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.cells import unescape, unquote
from entaug.lib.formats.common.status import FORBIDDEN, forbids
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
    # Targets that must not translate their sources. One with no source is forbidden everywhere.
    forbidden: list[Entry] = field(default_factory=list)


OTHER_LANGUAGES = "rows_of_other_languages"
_FORBIDDEN_ROWS = "forbidden_rows"


def concept_rows(
    row: GlossaryRow, sources: list[tuple[str, bool]], targets: list[tuple[str, bool]]
) -> Iterator[GlossaryRow]:
    """Each of a concept's source terms with each of its translations. A term comes with whether it is forbidden."""
    for (source, is_old), (target, is_banned) in itertools.product(
        sources or [("", False)], targets or [("", False)]
    ):
        tag, left_out = FORBIDDEN if is_banned else row.tag, _FORBIDDEN_ROWS * (is_old and not is_banned)
        yield row._replace(source=source, target=target, tag=tag, left_out=row.left_out or left_out)


def glossary_of(files: Mapping[str, Iterable[GlossaryRow]], may_be_empty: bool = False) -> Glossary:
    """From each file's rows, by its name."""
    glossary = Glossary()
    tags: dict[tuple[str, str], str] = {}
    forms: dict[tuple[str, str], str] = {}
    mined: dict[tuple[str, str], float] = {}
    spellings = {tag.lower(): tag for tag in TAGS}
    # Two spellings of a name are one entry. It keeps the user's own, unless a row has the plain one.
    written: dict[str, str] = {}
    banned: dict[tuple[str, str], Entry] = {}
    for file, rows in files.items():
        for line, source, target, tag, has_header, left_out, cell, certainty in rows:
            glossary.has_header |= has_header
            is_banned = bool(target and tag) and forbids("status", tag)
            if left_out or not (is_banned or (source and target)):
                glossary.dropped[left_out or "rows_with_an_empty_side"] += 1
                continue
            if len(source) > MAX_NAME_LENGTH or len(target) > MAX_NAME_LENGTH:
                raise EntaugError(
                    f"{file}, line {line}: a name is past the limit of {MAX_NAME_LENGTH} characters."
                )
            key = plain(source) or source, plain(target) or target
            if is_banned:
                glossary.dropped[_FORBIDDEN_ROWS] += 1
                banned[key] = Entry(source, target)
                continue
            tag = spellings.setdefault(tag.lower(), tag)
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
    if not (tags or banned) and glossary.dropped[OTHER_LANGUAGES]:
        raise EntaugError(
            f"{next(iter(files))} holds entries for other languages only. Check the two language codes."
        )
    for side in zip(*itertools.islice(tags, 200), strict=True):
        if fault := subword_fault(side):
            raise EntaugError(f"{next(iter(files))} {fault}")
    glossary.forbidden = [entry for key, entry in banned.items() if key not in tags]
    if not (tags or may_be_empty) and banned:
        raise EntaugError(f"{next(iter(files))} holds no entry: each of its terms is marked as forbidden.")
    if not (tags or banned or (may_be_empty and not glossary.dropped)):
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
