"""Stage: from files, a table or a DataFrame to blocks of pairs."""

from functools import partial

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from entaug.jobs.runtime.needs import Reading
from entaug.jobs.runtime.tasks import run_each, run_per_partition
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.corpus import spool
from entaug.lib.corpus.blocks import Corpus, Side, pair_sides
from entaug.lib.corpus.chunks import PIECE_BYTES, Chunk
from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.lines import Encoding, is_compressed
from entaug.lib.hashing import fingerprint
from entaug.lib.storage.location import Location
from entaug.udfs import reading

_MAX_FILES_PER_TASK = 16


def read_corpus(work: Workspace, how: Reading, pairs: DataFrame | None = None) -> Corpus:
    with work.progress.stage("read", "Counting and fingerprinting the pairs"):
        if how.sides:
            corpus = pair_sides(*index_sides(work, how.sides, how.encoding))
        elif how.tables:
            corpus = _read_tables(work, how.tables, how.encoding, how.columns)
        else:
            corpus = _read_frame(work, how, pairs)
    if not corpus.size:
        raise EntaugError("The corpus is empty.")
    work.progress.note(f"{corpus.size:,} pairs")
    work.guard.check("corpus", "pairs", corpus.size)
    return corpus


def index_sides(work: Workspace, sides: list[list[Location]], encoding: Encoding) -> list[Side]:
    chunks: dict[Location, list[Chunk]] = {file: [] for files in sides for file in files}
    sizes = {file: file.info().size for file in chunks if encoding.is_utf8 and not is_compressed(file)}
    pieces = [
        (file, start, encoding)
        for file in chunks
        for start in (range(0, sizes[file], PIECE_BYTES) if file in sizes else [None])
    ]
    # Starting a task costs more than indexing a small plain shard.
    per_task = PIECE_BYTES // max([1, *sizes.values()]) if len(sizes) == len(chunks) else 1
    index = partial(reading.index_text, work.cache.folder)
    results = run_each(work.spark, index, pieces, max(1, min(per_task, _MAX_FILES_PER_TASK)))
    for (file, _, _), (found, used) in zip(pieces, results, strict=True):
        work.cache.used |= used
        for chunk in found:
            if chunk.bad_line is not None:
                raise encoding.error(file, sum(c.lines for c in chunks[file]) + chunk.bad_line + 1)
            chunks[file].append(chunk)
    return [Side({file: chunks[file] for file in files}) for files in sides]


def _read_tables(work: Workspace, files: list[Location], encoding: Encoding, columns: Columns) -> Corpus:
    results = run_each(work.spark, partial(reading.spool_table, work.cache.folder, encoding, columns), files)
    work.cache.used.update(*(used for _, _, used in results))
    digests = {str(file): digest for file, (digest, _, _) in zip(files, results, strict=True)}
    copies = [copy for _, own, _ in results for copy in own]
    return spool.corpus_of(copies, digests, work.cache.folder / reading.SPOOL)


def _read_frame(work: Workspace, how: Reading, pairs: DataFrame | None) -> Corpus:
    columns, folder = how.columns, work.cache.folder / reading.SPOOL
    name = how.catalog_table or "The DataFrame"
    if how.catalog_table and not how.order_by:
        work.progress.warn(
            "A table has no order of its own. Without --order-by, the lines may differ between runs."
        )
    try:
        frame = work.spark.table(how.catalog_table) if pairs is None else pairs
        frame = frame.orderBy(how.order_by) if how.order_by else frame
        names = frame.columns
    except AnalysisException as error:
        raise EntaugError(f"{name}: {first_line(error)}") from None
    if not columns.find(names) and "translation" not in names:
        raise columns.missing(name, names)
    partitions = run_per_partition(frame, partial(reading.spool_partition, work.cache.folder, columns, name))
    copies = [copy for partition in partitions for copy in partition]
    files = [file for copy in copies for file in spool.files_of(copy)]
    work.cache.keep(folder / file for file in files)
    return spool.corpus_of(copies, {name: fingerprint(files)}, folder)
