"""A glossary as a spreadsheet saves it, or as entities.tsv has it."""

import itertools
from collections.abc import Iterable, Iterator

import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns, language_of_heading, split_sides
from entaug.lib.formats.common.contents import NUMBERS, URLS, kind_of_cells, most
from entaug.lib.formats.common.delimited import cells_of, headerless_separator, read_rows
from entaug.lib.formats.common.glossary import OTHER_LANGUAGES, TAGS, GlossaryRow, clean, concept_rows
from entaug.lib.formats.common.header import LOOK_AHEAD, Row, find_header
from entaug.lib.formats.common.language_names import best_fits, is_major, language_named
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.common.status import FORBIDDEN, forbids, is_status
from entaug.lib.formats.common.units import units_left_out
from entaug.lib.formats.glossaries.headings import TAG_HEADINGS, as_header
from entaug.lib.formats.glossaries.layout import find_sides, header_by_codes, language_columns, term_columns
from entaug.lib.formats.outputs.sheet import certainty_in
from entaug.lib.storage.location import Location

_FORM_HEADINGS = ("forms", "inflections", "inflected forms")
_NO_NAMES = {NUMBERS, URLS}
Rows = Iterable[tuple[int, Row]]


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    head = list(itertools.islice(read_lines(file, encoding), LOOK_AHEAD))
    separator = headerless_separator(head)
    has_codes = header_by_codes([cells_of(line, separator) for line in head], columns)
    header, rows = read_rows(
        read_lines(file, encoding),
        str(file),
        lambda row: bool(not has_codes and find_sides(row, columns, str(file))),
    )
    return terms_in(str(file), header, rows, columns, separator)


def terms_in_cells(name: str, rows: list[Row], columns: Columns) -> Iterator[GlossaryRow]:
    """From a worksheet or a table, whose cells need no separator."""
    above = header_row(name, rows, columns)
    header = [cell.strip() for cell in rows[above - 1]] if above else None
    return terms_in(name, header, enumerate(rows[above:], above + 1), columns)


def terms_in_tables(name: str, tables: Iterable[pa.Table], columns: Columns) -> Iterator[GlossaryRow]:
    """From anything that can be a corpus."""
    line = 0
    for table in tables:
        sources, targets, rest = split_sides(table, columns, name)
        tags, forms = (
            _cells_under(headings, rest, len(table)) for headings in (TAG_HEADINGS, _FORM_HEADINGS)
        )
        for heading in filter(is_status, rest.column_names):
            statuses = _cells_under((heading.lower(),), rest, len(table))
            tags = [
                FORBIDDEN if forbids(heading, own) else tag for own, tag in zip(statuses, tags, strict=True)
            ]
        for source, target, tag, cell in zip(sources, targets, tags, forms, strict=True):
            yield GlossaryRow(line := line + 1, clean(source), clean(target), tag, forms=cell)
        yield from [GlossaryRow(line, "", "")] * units_left_out(table)


def _cells_under(headings: tuple[str, ...], table: pa.Table, rows: int) -> list[str]:
    column = next((own for heading in headings for own in table.column_names if own.lower() == heading), None)
    return [clean(str(cell or "")) for cell in table[column].to_pylist()] if column else [""] * rows


def header_row(name: str, rows: list[Row], columns: Columns) -> int:
    """From 1, or 0 if there is none."""
    if header_by_codes(rows[:LOOK_AHEAD], columns):
        return 0
    return find_header(name, rows, lambda row: bool(find_sides(row, columns, name)))


def terms_in(
    file: str, header: Row | None, rows: Rows, columns: Columns, separator: str = ""
) -> Iterator[GlossaryRow]:
    rows = iter(rows)
    head = list(itertools.islice(rows, LOOK_AHEAD))
    first = next(
        (at for at, (_, row) in enumerate(head) if sum(bool(cell.strip()) for cell in row) > 1), None
    )
    if not header and (by_codes := header_by_codes([row for _, row in head], columns)):
        header, head = by_codes[0], head[by_codes[1] :]
    elif not header and first is not None:
        header = as_header(list(map(clean, head[first][1])), columns.langs)
        head = head[first + 1 :] if header else head
    rows = itertools.chain(head, rows)
    third = ""
    if not header:
        _refuse_other_languages(file, head, columns.langs)
        third = _check_columns(file, [row for _, row in head])
    sides = term_columns(header or [], columns)
    source_at, target_at = (side[0].at for side in sides)
    for at in (source_at, target_at) if len(head) > 1 else ():
        if header and most(row[at : at + 1] == [header[at]] for _, row in head):
            raise EntaugError(
                f"{file}: column {at + 1} has {header[at]} in most rows, so it names a language and holds no terms. "
                "Add a header that calls two other columns source and target."
            )
    names = [name.lower() for name in header or ["", "", third]]
    tag_at, forms_at = (
        next((names.index(name) for name in headings if name in names), None)
        for headings in (TAG_HEADINGS, _FORM_HEADINGS)
    )
    languages_at = language_columns(names)
    width = len(header) if header else 0
    cut_name: tuple[int, Row] | None = None
    has_two_columns = False
    for line, row in rows:
        if separator and any(len(cell) > 1 and cell[0] == '"' and cell.count('"') % 2 for cell in row):
            raise EntaugError(
                f"{file}, line {line}: a quote is not closed. Is there a line break in that cell?"
            )
        cells = [clean(cell) for cell in row]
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
        if (
            header
            and cells[source_at].lower() in (names[source_at], "source")
            and find_sides(cells, columns) == (source_at, target_at)
        ):
            continue  # The header again, where two files were joined.
        tag, forms = ("" if at is None else cells[at] for at in (tag_at, forms_at))
        term = GlossaryRow(line, "", "", tag, has_header=bool(header), forms=forms)
        if "certainty" in names:
            term = term._replace(certainty=certainty_in(dict(zip(names, cells, strict=True))))
        if "decision" in names and cells[names.index("decision")].lower() in ("reject", "rejected"):
            term = term._replace(left_out="rejected_in_a_review")
        codes = [language_named(cells[at]) for at in languages_at if cells[at]]
        # A row that names its own languages is taken as it is, turned round, or left out.
        order = best_fits(codes, columns.langs) if len(codes) == 2 else ([0], [1])
        if not all(order):
            yield term._replace(left_out=OTHER_LANGUAGES)
            continue
        terms = (
            [(cells[one.at], one.is_forbidden(cells)) for one in sides[at] if cells[one.at]]
            for at, *_ in order
        )
        yield from concept_rows(term, *terms)
    if cut_name and has_two_columns and separator == ",":
        line, row = cut_name
        raise EntaugError(
            f"{file}, line {line}: a name seems to hold a comma, so that {row[2].strip()} would be read as a tag. "
            "Put the name in quotes. If it is a tag, add the header source,target,tag."
        )


def _refuse_other_languages(file: str, head: Rows, langs: tuple[str, str]) -> None:
    """A header that has only one of the two languages would otherwise be taught as a name."""
    line, row = next(((line, row) for line, row in head if sum(map(bool, row)) > 1), (0, []))
    tags = [language_of_heading(clean(cell)) for cell in row]
    known = {tag.partition("-")[0] for tag in tags if is_major(tag)}
    sides = best_fits(tags, langs)
    has_tag_column = any(clean(cell).lower() in TAG_HEADINGS for cell in row) and any(sides)
    if has_tag_column or (
        len(known) > 1
        and (any(sides) or all(len(cell) > 3 for cell, tag in zip(row, tags, strict=True) if tag))
    ):
        lacking = " or ".join(code for code, found in zip(langs, sides, strict=True) if not found)
        raise EntaugError(
            f"{file}, line {line}: the header ({', '.join(row)[:200]}) has no column for the language {lacking}. "
            "Check the two language codes, or head the columns source and target."
        )


def _check_columns(file: str, rows: list[Row]) -> str:
    """With no header, the first two columns must hold names. Returns the third's heading: a score is no tag."""
    full = [row for row in rows if sum(bool(cell.strip()) for cell in row) > 1]
    source, target, third = (kind_of_cells([row[at] for row in full if at < len(row)]) for at in range(3))
    if full and most(clean(row[1]) in TAGS or clean(row[1]).lower() in TAG_HEADINGS for row in full):
        raise EntaugError(
            f"{file} has tags in its second column, where the translations belong. Add that column."
        )
    # A name or two may well be a number.
    if (
        source != target
        and (len(full) > 2 or any(any(row[2:]) for row in full))
        and {source, target} & _NO_NAMES
    ):
        raise EntaugError(
            f"{file} does not start with two columns of names: column 1 has {source} ({full[0][0][:30]}), and 2 has "
            f"{target} ({full[0][1][:30]}). Add a header that calls two columns source and target."
        )
    return "" if third in _NO_NAMES else "tag"


def _looks_cut(row: Row) -> bool:
    """A comma inside a name has a space after it, unlike the row's other comma."""
    return row[1].startswith(" ") != row[2].startswith(" ") and clean(row[2]).upper() not in TAGS


def _too_wide(file: str, line: int, cells: Row, header: Row | None) -> EntaugError:
    if header:
        advice = f"but the header has {len(header)}. Put a name that holds the separator in quotes."
    else:
        advice = (
            "and no header says which they are. Add one that names source, target and optionally tag, "
            "or put a name that holds the separator in quotes."
        )
    return EntaugError(f"{file}, line {line}: {len(cells)} columns, {advice}")
