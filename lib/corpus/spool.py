"""Whatever cannot be read by byte ranges is first copied into chunks that can: tables, compressed files
and other encodings. The copies are named by their content, and stay in the cache for later runs."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from entaug.lib.corpus.blocks import BLOCK_BYTES, BLOCK_LINES, Block, Corpus
from entaug.lib.corpus.chunks import Chunk, Lines
from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.common.columns import Columns, split_sides
from entaug.lib.hashing import digest
from entaug.lib.storage.location import Location

# A copy as JSON. Its files are named within the spool's folder, so that OUT can be moved.
Copy = dict[str, Any]
# An extra column that has one of these names gets a prefix.
OWN_COLUMNS = (
    "source",
    "target",
    "entity_source",
    "entity_target",
    "host_line",
    "replaced_source",
    "replaced_target",
    "further_swaps",
    "line",
    "synthetic",
)


def _store(data: bytes, ending: str, folder: Location) -> Location:
    file = folder / f"{digest(data)}.{ending}"
    if not (file.has_size(len(data)) and file.digest() == digest(data)):
        file.write(data)
    return file


def _store_lines(lines: list[str], folder: Location) -> Copy:
    text = "\n".join(lines) + "\n"
    breaks = text.count("\r") + text.count("\n") - len(lines)
    if breaks:
        text = "".join(
            line.replace("\r\n", " ").replace("\r", " ").replace("\n", " ") + "\n" for line in lines
        )
    data = text.encode()
    file = _store(data, "txt", folder)
    return {**asdict(replace(Chunk.of(file, 0, data), breaks=breaks)), "file": file.name}


def chunk_of(copy: Copy, folder: Location) -> Chunk:
    return Chunk(**{**copy, "file": folder / copy["file"]})


def spool_lines(lines: Iterable[str], folder: Location) -> Iterator[Copy]:
    pending: list[str] = []
    length = 0
    for line in lines:
        pending.append(line)
        length += len(line) + 1
        if length >= BLOCK_BYTES // 16:
            yield _store_lines(pending, folder)
            pending, length = [], 0
    if pending:
        yield _store_lines(pending, folder)


def spool_tables(tables: Iterable[pa.Table], columns: Columns, name: str, folder: Location) -> Iterator[Copy]:
    """One copy for each block: its two sides, and its other columns as Parquet."""
    for group in _blocks_of(tables):
        sides = [split_sides(table, columns, name) for table in group]
        copy: Copy = {
            key: _store_lines([line for side in sides for line in side[at]], folder)
            for at, key in enumerate(("source", "target"))
        }
        schema = _common_schema([_spark_schema(side[2].schema) for side in sides])
        if schema.names:
            extras = pa.concat_tables([conform(_renamed(side[2]), schema, len(side[0])) for side in sides])
            sink = pa.BufferOutputStream()
            pq.write_table(extras.combine_chunks(), sink)
            copy["extras"] = _store(sink.getvalue().to_pybytes(), "parquet", folder).name
            copy["schema"] = schema.serialize().to_pybytes().hex()
        yield copy


def _blocks_of(tables: Iterable[pa.Table]) -> Iterator[list[pa.Table]]:
    pending: list[pa.Table] = []
    for table in tables:
        pending += [table] if len(table) else []
        if sum(map(len, pending)) >= BLOCK_LINES or sum(part.nbytes for part in pending) >= 2 * BLOCK_BYTES:
            yield pending
            pending = []
    if pending:
        yield pending


def corpus_of(copies: list[Copy], files: dict[str, str], folder: Location) -> Corpus:
    blocks, first = [], 0
    for copy in copies:
        source, target = (chunk_of(copy[side], folder) for side in ("source", "target"))
        extras = folder / copy["extras"] if "extras" in copy else None
        blocks.append(
            Block(first, Lines((source,), 0, source.lines), Lines((target,), 0, target.lines), extras)
        )
        first += source.lines
    schemas = [pa.ipc.read_schema(pa.py_buffer(bytes.fromhex(c["schema"]))) for c in copies if "schema" in c]
    schema = pa.schema(
        [f.with_type(pa.string()) if pa.types.is_null(f.type) else f for f in _common_schema(schemas)]
    )
    return Corpus(
        blocks, files, schema, sum(c[side]["breaks"] for c in copies for side in ("source", "target"))
    )


def files_of(copy: Copy) -> list[str]:
    if "file" in copy:
        return [copy["file"]]
    return [copy["source"]["file"], copy["target"]["file"], *([copy["extras"]] if "extras" in copy else [])]


def conform(table: pa.Table, schema: pa.Schema, rows: int) -> pa.Table:
    """The table in the corpus's types, with nulls for a column that only other files have."""
    try:
        return pa.table(
            [
                table[f.name].cast(f.type, safe=False)
                if f.name in table.column_names
                else pa.nulls(rows, f.type)
                for f in schema
            ],
            schema=schema,
        )
    except pa.ArrowException as error:
        raise EntaugError(f"An extra column has types that cannot be combined: {first_line(error)}") from None


def _own_name(name: str) -> str:
    return f"input_{name}" if name.lower() in OWN_COLUMNS else name


def _renamed(table: pa.Table) -> pa.Table:
    return table.rename_columns([_own_name(name) for name in table.column_names])


def _spark_schema(schema: pa.Schema) -> pa.Schema:
    return pa.schema([(_own_name(field.name), _spark_type(field.type)) for field in schema])


def _spark_type(kind: pa.DataType) -> pa.DataType:
    """The nearest type that every Spark from 3.5 on has."""
    types = pa.types
    if types.is_dictionary(kind):
        return _spark_type(kind.value_type)
    if types.is_unsigned_integer(kind):
        return pa.decimal128(20, 0) if kind == pa.uint64() else pa.int64()
    if types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz and "UTC")
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return pa.list_(_spark_type(kind.value_type))
    if types.is_struct(kind):
        return pa.struct([(field.name, _spark_type(field.type)) for field in kind])
    if types.is_large_binary(kind) or types.is_fixed_size_binary(kind):
        return pa.binary()
    return pa.string() if types.is_large_string(kind) or types.is_time(kind) else kind


def _common_schema(schemas: list[pa.Schema]) -> pa.Schema:
    kinds: dict[str, pa.DataType] = {}
    for field in (field for schema in schemas for field in schema):
        both = [pa.schema([field]), pa.schema([(field.name, kinds.get(field.name, field.type))])]
        try:
            kinds[field.name] = pa.unify_schemas(both, promote_options="permissive").field(0).type
        except pa.ArrowException:
            kinds[field.name] = pa.string()
    return pa.schema(kinds.items())
