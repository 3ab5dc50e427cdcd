"""Tasks that turn input files into chunks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

import pyarrow as pa

from entaug.lib.corpus import spool
from entaug.lib.corpus.chunks import Chunk, index_piece
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.lines import Encoding, extension, read_lines
from entaug.lib.formats.readers import read_table
from entaug.lib.storage.cache import Cache, stage_key
from entaug.lib.storage.location import Location

SPOOL = "spool"
Spooled = tuple[str, list[spool.Copy], set[str]]  # The file's hash, its copies, and the cached files used.


def _spool_once(
    cache: Location, file: Location, how: object, copy: Callable[[Location], Iterator[spool.Copy]]
) -> Spooled:
    def compute(folder: Location) -> tuple[list[Location], list[spool.Copy]]:
        copies = list(copy(folder))
        return [folder / name for one in copies for name in spool.files_of(one)], copies

    own, digest = Cache(cache), file.digest()
    return digest, own.stage(SPOOL, stage_key(digest, how), compute).facts, own.used


def index_text(cache: Location, piece: tuple[Location, int | None, Encoding]) -> tuple[list[Chunk], set[str]]:
    """A piece of a plain UTF-8 file by its start, or the whole of any other."""
    file, start, encoding = piece
    if start is not None:
        return index_piece(file, start), set()
    _, copies, used = _spool_once(
        cache, file, encoding.name, lambda to: spool.spool_lines(read_lines(file, encoding), to)
    )
    return [spool.chunk_of(copy, cache / SPOOL) for copy in copies], used


def spool_table(cache: Location, encoding: Encoding, columns: Columns, file: Location) -> Spooled:
    how = encoding.name, extension(file), asdict(columns)
    return _spool_once(
        cache,
        file,
        how,
        lambda to: spool.spool_tables(read_table(file, encoding, columns), columns, str(file), to),
    )


def spool_partition(
    cache: Location, columns: Columns, name: str, tables: Iterable[pa.Table]
) -> list[spool.Copy]:
    return list(spool.spool_tables(tables, columns, name, cache / SPOOL))
