"""Runs that could only end badly in their output folder, and are stopped before the work."""

from contextlib import suppress
from urllib.parse import unquote

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame

from entaug.conf.declaring import flag
from entaug.jobs.runtime.job import Job
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.errors import EntaugError
from entaug.lib.storage.location import Location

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
                "with each run. Name the original corpus, or choose another --output."
            )

    # The `pairs` of an earlier result has no files to know it by, and may well be from another folder.
    if (
        pairs is not None
        and ("synthetic", "boolean") in pairs.dtypes
        and not pairs.where("synthetic").isEmpty()
    ):
        job.work.progress.warn(
            "The DataFrame has synthetic pairs from an earlier run, which now count as real ones. "
            'Leave them out with .where("not synthetic").'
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
