"""A corpus in one table. To add a format, write a reader and give it a line in `READERS`."""

import itertools
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.delimited import Row, read_rows
from entaug.lib.formats.lines import Encoding, extension, read_lines
from entaug.lib.languages import language
from entaug.lib.storage.location import Location

BATCH_ROWS = 10_000
_NESTED = "translation"  # Hugging Face's layout: one column that maps each language to its sentence.


_QUALIFIER = re.compile(r" ?\(.*\)$|[ _-](?:text|name|term|sentence|segment)s?$|-[a-z]{2,4}$")


def _without_qualifier(heading: str) -> str:
    """As in "Source (zh)", zh_text, "English name" and zh-CN."""
    return _QUALIFIER.sub("", heading) if len(heading) < 40 else heading


@dataclass(frozen=True)
class Columns:
    """The names that each side's column may have, best first."""

    source: tuple[str, ...]
    target: tuple[str, ...]
    named: bool = False  # By the user, who then expects a header.

    @staticmethod
    def usual(source_lang: str, target_lang: str) -> "Columns":
        source, target = (language(code) for code in (source_lang, target_lang))
        return Columns(
            ("source", source_lang, source.code, "src", source.english_name or source_lang, "原文"),
            ("target", target_lang, target.code, "tgt", target.english_name or target_lang, "译文"),
        )

    def find(self, names: Sequence[str]) -> tuple[int, int] | None:
        exact = [name.strip().lower() for name in names]
        for folded in [exact] if self.named else (exact, map(_without_qualifier, exact)):
            headings = list(folded)
            for source, target in zip(self.source, self.target, strict=True):
                if source != target and headings.count(source.lower()) == headings.count(target.lower()) == 1:
                    return headings.index(source.lower()), headings.index(target.lower())
        return None

    def missing(self, name: str, names: Sequence[str]) -> EntaugError:
        return EntaugError(
            f"{name} has no columns {self.source[0]} and {self.target[0]}, but {', '.join(names)[:200]}. "
            "Name the two with --source-column and --target-column."
        )


def split_sides(table: pa.Table, columns: Columns, name: str) -> tuple[list[str], list[str], pa.Table]:
    """The two sides, with an empty line for a null, and the other columns."""
    found = columns.find(table.column_names)
    if _NESTED in table.column_names and pa.types.is_nested(table[_NESTED].type):
        # Its languages come first: beside it, "source" is as likely to say where a pair is from.
        outer = table.num_columns - 1
        unnested = _unnest(table)
        if inner := columns.find(unnested.column_names[outer:]):
            table, found = unnested, (outer + inner[0], outer + inner[1])
    if not found:
        raise columns.missing(name, table.column_names)
    try:
        source, target = (table.column(at).cast(pa.large_string()).fill_null("").to_pylist() for at in found)
    except pa.ArrowException as error:
        raise EntaugError(
            f"{name}: the source and target columns must hold text: {first_line(error)}"
        ) from None
    return source, target, table.select([at for at in range(table.num_columns) if at not in found])


def _unnest(table: pa.Table) -> pa.Table:
    nested, table = table[_NESTED].combine_chunks(), table.drop_columns(_NESTED)
    if pa.types.is_map(nested.type):
        sides = {key: pc.map_lookup(nested, key, "first") for key in nested.keys.unique().to_pylist()}
    elif pa.types.is_struct(nested.type):
        sides = {field.name: side for field, side in zip(nested.type, nested.flatten(), strict=True)}
    else:
        sides = {_NESTED: nested}
    for code, side in sides.items():
        table = table.append_column(code, side)
    return table


def _batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    rows = iter(rows)
    while batch := list(itertools.islice(rows, BATCH_ROWS)):
        yield batch


def _from_cells(
    file: Location, header: Row | None, rows: Iterator[tuple[int, Row]], columns: Columns
) -> Iterator[pa.Table]:
    names = header
    for batch in _batches(rows):
        if not names:
            full = [row for _, row in batch if any(row)]
            numbered = full and len(full[0]) > 2 and all(row[0].isdigit() for row in full[1:] or full)
            if full and (columns.named or numbered):
                raise columns.missing(str(file), full[0])
            width = max(2, len(full[0]) if full else 2)
            names = [columns.source[0], columns.target[0], *(f"column_{at + 1}" for at in range(2, width))]
        for line, row in batch:
            # A stray separator would put half a sentence in the next column, so no row may differ.
            if len(row) != len(names) and any(cell.strip() for cell in row):
                raise EntaugError(
                    f"{file}, line {line}: {len(row)} column(s) where {len(names)} were expected. "
                    "Is a separator missing, or is there one inside a sentence?"
                )
        cells = zip(*(row if len(row) == len(names) else [""] * len(names) for _, row in batch), strict=True)
        table = pa.table([pa.array(column, pa.string()) for column in cells], names=names)
        yield table.select([at for at, name in enumerate(names) if name])


def _read_tsv(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    rows = enumerate((line.split("\t") for line in read_lines(file, encoding)), 1)
    head = list(itertools.islice(rows, 10))
    # A TSV corpus has no header, but a row that names both columns is no sentence pair.
    above = next((line for line, row in head if columns.find(row)), 0)
    if any(len(row) > 1 and all(row[:2]) for _, row in head[: max(above - 1, 0)]):
        above = 0
    header = [cell.strip() for cell in head[above - 1][1]] if above else None
    return _from_cells(file, header, itertools.chain(head[above:], rows), columns)


def _read_csv(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    header, rows = read_rows(read_lines(file, encoding), str(file), lambda row: bool(columns.find(row)), True)
    first = list(itertools.islice(rows, 1))
    if not header and first and len(first[0][1]) > 2:
        raise columns.missing(str(file), first[0][1])
    return _from_cells(file, header, itertools.chain(first, rows), columns)


def _read_json_lines(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    for batch in _batches((n, line) for n, line in enumerate(read_lines(file, encoding), 1) if line.strip()):
        records = []
        for number, line in batch:
            try:
                record = dict(json.loads(line, strict=False).items())
            except (ValueError, AttributeError):
                raise EntaugError(f"{file}, line {number}: not a JSON object. Write one a line.") from None
            nested = record.get(_NESTED)
            holder = (
                record.pop(_NESTED) if isinstance(nested, dict) and columns.find(list(nested)) else record
            )
            if not (found := columns.find(keys := list(holder))):
                raise columns.missing(
                    f"{file}, line {number},", [*keys, *(nested if isinstance(nested, dict) else ())]
                )
            sides = {
                name[0]: holder.pop(keys[at])
                for name, at in zip((columns.source, columns.target), found, strict=True)
            }
            records.append(
                {f"input_{key}" if key in sides else key: value for key, value in (holder | record).items()}
                | sides
            )
        names = dict.fromkeys(key for record in records for key in record)
        try:
            yield pa.table({name: _json_column([record.get(name) for record in records]) for name in names})
        except UnicodeError:
            raise EntaugError(
                f"{file}, from line {batch[0][0]}: a string holds half a surrogate pair."
            ) from None


def _json_column(values: list[Any]) -> pa.Array:
    """Objects, lists and values of mixed types stay JSON text, which every row can share."""
    kinds = {type(value) for value in values} - {type(None)}
    if (
        kinds <= {str}
        or kinds <= {bool}
        or (kinds <= {int, float} and all(abs(v or 0) < 2**63 for v in values))
    ):
        return pa.array(values)
    return pa.array(
        [v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values]
    )


def _read_parquet(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    try:
        with file.open() as stream:
            for batch in pq.ParquetFile(stream).iter_batches(BATCH_ROWS):
                yield pa.Table.from_batches([batch])
    except (pa.ArrowException, OSError) as error:
        raise EntaugError(f"{file} is not a whole Parquet file: {first_line(error)}") from None


READERS: dict[str, Callable[[Location, Encoding, Columns], Iterator[pa.Table]]] = {
    "tsv": _read_tsv,
    "csv": _read_csv,
    "jsonl": _read_json_lines,
    "ndjson": _read_json_lines,
    "json": _read_json_lines,
    "parquet": _read_parquet,
    "pq": _read_parquet,
}


def read_table(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    """A file with any other ending is taken for TSV."""
    return READERS.get(extension(file), _read_tsv)(file, encoding, columns)
