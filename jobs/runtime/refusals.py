"""Runs that could only end badly in their output folder, and are stopped before the work."""

from contextlib import suppress
from urllib.parse import unquote

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame

from entaug.conf.declaring import flag
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.errors import EntaugError
from entaug.lib.storage.copies import PILING_UP, refuse_earlier_output
from entaug.lib.storage.location import Location
from entaug.udfs.reading import MARK, has_synthetic_rows

_CORPUS = ("source", "target", "input")
_GB = 1 << 30


def refuse_own_output(job: Job, pairs: DataFrame | None) -> None:
    """Each run would take the last one's synthetic pairs for real ones, and add more."""
    out = job.output.folder
    for name in _CORPUS:
        if (given := getattr(job.settings, name)) and Location.of(given).resolved() == out.resolved():
            raise EntaugError(
                f"{flag(name)} and --output are both {out}, so each run would read the last one's synthetic "
                "pairs as real ones. Choose another --output."
            )
    files = {flag(name): job.inputs.files.get(name, []) for name in _CORPUS}
    with suppress(PySparkException):  # Not every platform tells a DataFrame's files.
        uris = [] if pairs is None else pairs.inputFiles()
        files["The DataFrame"] = [Location.of(unquote(uri)) for uri in uris]
    for name, own in files.items():
        if file := next(filter(job.output.wrote, own), None):
            raise EntaugError(
                f"{name} reads {file}, which an earlier run wrote into {out}: synthetic pairs would pile up "
                "with each run. Name the original corpus."
            )
    refuse_earlier_output(files.get("The DataFrame", ()))


def refuse_synthetic_rows(job: Job, corpus: Corpus) -> None:
    """An earlier result as a DataFrame or a table has no files to be known by, but it has its columns."""
    kinds = {field.name: field.type for field in corpus.extras}
    if {"input_entity_source", "input_host_line"} <= kinds.keys():
        raise EntaugError(
            f"The corpus is the synthetic pairs of an earlier run. {PILING_UP} Name the original one."
        )
    files = [block.extras for block in corpus.blocks if block.extras]
    if MARK in kinds and any(run_each(job.work.spark, has_synthetic_rows, files, 16)):
        raise EntaugError(
            f"The corpus's column `synthetic` marks pairs of an earlier run. {PILING_UP} Leave them out, as with "
            '.where("not synthetic"), or rename the column if it is your own.'
        )


def refuse_too_large(job: Job, corpus: Corpus, synthetic_pairs: int = 0) -> None:
    """A store would refuse the file only at its end, hours later."""
    settings, limit = job.settings, job.output.folder.largest_file
    if not limit or settings.shards or settings.format == "parquet":  # Parquet's size cannot be foreseen.
        return
    # Neighbouring blocks share a chunk, so each block counts for its share of its chunks' lines.
    sides = [
        sum(sum(c.length for c in one.chunks) * one.count / sum(c.lines for c in one.chunks) for one in side)
        for side in zip(*((block.source, block.target) for block in corpus.blocks), strict=True)
    ]
    size = max(sides) if settings.format == "text" else sum(sides)
    size *= job.inputs.mixing.originals + synthetic_pairs / corpus.size
    if size > limit:
        raise EntaugError(
            f"A training file would hold {size / _GB:,.0f} GB or more, and one file in {job.output.folder.root} "
            f"holds {limit / _GB:,.0f} GB at most. Pass --shards."
        )
