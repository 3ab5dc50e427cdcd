"""Stage: from files, a table or a DataFrame to blocks of pairs."""

from functools import partial

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each, run_per_partition
from entaug.lib.corpus import spool
from entaug.lib.corpus.blocks import Corpus, Side, pair_sides
from entaug.lib.corpus.chunks import PIECE_BYTES, Chunk
from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.lines import Encoding, is_compressed
from entaug.lib.hashing import fingerprint
from entaug.lib.storage.location import Location
from entaug.udfs import reading

_MAX_FILES_PER_TASK = 16


def read_corpus(job: Job, pairs: DataFrame | None) -> Corpus:
    files, encoding = job.inputs.files, Encoding(job.settings.encoding)
    with job.progress.stage("read", "Counting and fingerprinting the pairs"):
        if "source" in files:
            corpus = pair_sides(*index_sides(job, [files["source"], files["target"]], encoding))
        elif "input" in files:
            corpus = _read_tables(job, files["input"], encoding)
        else:
            corpus = _read_frame(job, pairs)
    if not corpus.size:
        raise EntaugError("The corpus is empty.")
    job.progress.note(f"{corpus.size:,} pairs")
    return corpus


def index_sides(job: Job, sides: list[list[Location]], encoding: Encoding) -> list[Side]:
    chunks: dict[Location, list[Chunk]] = {file: [] for files in sides for file in files}
    sizes = {file: file.info().size for file in chunks if encoding.is_utf8 and not is_compressed(file)}
    pieces = [
        (file, start, encoding)
        for file in chunks
        for start in (range(0, sizes[file], PIECE_BYTES) if file in sizes else [None])
    ]
    # Starting a task costs more than indexing a small plain shard.
    per_task = PIECE_BYTES // max([1, *sizes.values()]) if len(sizes) == len(chunks) else 1
    index = partial(reading.index_text, job.cache.folder)
    results = run_each(job.spark, index, pieces, max(1, min(per_task, _MAX_FILES_PER_TASK)))
    for (file, _, _), (found, used) in zip(pieces, results, strict=True):
        job.cache.used |= used
        for chunk in found:
            if chunk.bad_line is not None:
                raise encoding.error(file, sum(c.lines for c in chunks[file]) + chunk.bad_line + 1)
            chunks[file].append(chunk)
    return [Side({file: chunks[file] for file in files}) for files in sides]


def _read_tables(job: Job, files: list[Location], encoding: Encoding) -> Corpus:
    results = run_each(
        job.spark, partial(reading.spool_table, job.cache.folder, encoding, job.inputs.columns), files
    )
    job.cache.used.update(*(used for _, _, used in results))
    digests = {str(file): digest for file, (digest, _, _) in zip(files, results, strict=True)}
    copies = [copy for _, own, _ in results for copy in own]
    return spool.corpus_of(copies, digests, job.cache.folder / reading.SPOOL)


def _read_frame(job: Job, pairs: DataFrame | None) -> Corpus:
    settings, columns, folder = job.settings, job.inputs.columns, job.cache.folder / reading.SPOOL
    name = settings.table or "The DataFrame"
    if settings.table and not settings.order_by:
        job.progress.warn(
            "A table has no order of its own. Without --order-by, the lines may differ between runs."
        )
    try:
        frame = job.spark.table(settings.table) if pairs is None else pairs
        frame = frame.orderBy(settings.order_by) if settings.order_by else frame
        names = frame.columns
    except AnalysisException as error:
        raise EntaugError(f"{name}: {first_line(error)}") from None
    if not columns.find(names) and "translation" not in names:
        raise columns.missing(name, names)
    partitions = run_per_partition(frame, partial(reading.spool_partition, job.cache.folder, columns, name))
    copies = [copy for partition in partitions for copy in partition]
    files = [file for copy in copies for file in spool.files_of(copy)]
    job.cache.keep(folder / file for file in files)
    return spool.corpus_of(copies, {name: fingerprint(files)}, folder)
