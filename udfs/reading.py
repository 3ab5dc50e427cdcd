"""Tasks that turn input files into chunks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

import pyarrow as pa

from entaug.lib.corpus import spool
from entaug.lib.corpus.chunks import PIECE_BYTES, Chunk, index_piece
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.lines import Encoding, extension, read_lines
from entaug.lib.formats.common.units import units_left_out
from entaug.lib.formats.readers import read_side, read_table
from entaug.lib.storage.cache import Cache, stage_key
from entaug.lib.storage.location import Location

SPOOL = "spool"
MARK = "input_synthetic"  # The column `synthetic` of a table, as the spool names it.
LEFT_OUT = "units_without_both_sides"  # A count, which follows a table's copies.
Spooled = tuple[str, list[spool.Copy], set[str]]  # The file's hash, its copies, and the cached files used.


def _spool_once(
    cache: Location, file: Location, how: object, copy: Callable[[Location], Iterator[spool.Copy]]
) -> Spooled:
    def compute(folder: Location) -> tuple[list[Location], list[spool.Copy]]:
        copies = list(copy(folder))
        return [
            folder / name for one in copies if LEFT_OUT not in one for name in spool.files_of(one)
        ], copies

    own, digest = Cache(cache), file.digest()
    return digest, own.stage(SPOOL, stage_key(digest, how), compute).facts, own.used


def index_text(cache: Location, piece: tuple[Location, int | None, Encoding]) -> tuple[list[Chunk], set[str]]:
    """A piece of a plain UTF-8 file by its start, or the whole of any other."""
    file, start, encoding = piece
    sentences = None if start else read_side(file, encoding)
    if sentences is None and start is not None:
        return index_piece(file, start), set()
    if start is not None and file.info().size > PIECE_BYTES:
        raise EntaugError(
            f"{file} is SGM, which is read only up to {PIECE_BYTES >> 20} MB. Give it as plain text."
        )
    _, copies, used = _spool_once(
        cache, file, encoding.name, lambda to: spool.spool_lines(sentences or read_lines(file, encoding), to)
    )
    return [spool.chunk_of(copy, cache / SPOOL) for copy in copies], used


def spool_table(cache: Location, encoding: Encoding, columns: Columns, file: Location) -> Spooled:
    def copy(folder: Location) -> Iterator[spool.Copy]:
        left_out = []

        def tables() -> Iterator[pa.Table]:
            for table in read_table(file, encoding, columns):
                left_out.append(units_left_out(table))
                yield table

        copies = list(spool.spool_tables(tables(), columns, str(file), folder))
        return iter([*copies, {LEFT_OUT: sum(left_out)}])

    return _spool_once(cache, file, (encoding.name, extension(file), asdict(columns)), copy)


def spool_partition(
    cache: Location, columns: Columns, name: str, tables: Iterable[pa.Table]
) -> list[spool.Copy]:
    return list(spool.spool_tables(tables, columns, name, cache / SPOOL))


def has_synthetic_rows(extras: Location) -> bool:
    """A text file has the column as text."""
    table = extras.read_table()
    return MARK in table.column_names and any(
        str(one).lower() == "true" for one in table[MARK].unique().to_pylist()
    )
