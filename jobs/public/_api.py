"""The job as a Python function."""

import atexit
import shutil
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from entaug.conf.settings import Settings
from entaug.jobs import augment as main_job
from entaug.jobs.runtime.failures import plain_errors
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log, show_progress
from entaug.jobs.runtime.tasks import frame_of
from entaug.jobs.runtime.workspace import runs_here
from entaug.jobs.stages.publishing import summary
from entaug.lib.corpus.parts import Originals, PairsFile
from entaug.lib.formats import sheet
from entaug.lib.method.swaps.draws import SYNTHETIC
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import REPORT, entities_used, synthetic_files
from entaug.udfs.writing import PAIRS, read_pairs


@dataclass(frozen=True)
class Augmented:
    """The DataFrames read the run's files, and stay valid for as long as its version is kept."""

    pairs: DataFrame  # line, source, target, synthetic, and the input's other columns.
    synthetic: DataFrame  # The columns of synthetic/.
    entities: DataFrame  # The columns of entities.tsv.
    manifest: dict[str, Any]
    report: str  # The HTML page.


def augment(spark: SparkSession, pairs: DataFrame | None = None, **settings: Any) -> Augmented:
    """Give hard and narrowly seen names more contexts.

    `pairs` has the columns source and target. Without it, the settings name the corpus. They are the
    flags of `entaug augment`, with underscores. On a local session `output` may be left out, and is then
    a temporary folder that lasts as long as the process. Raises EntaugError for anything you can mend.
    """
    with plain_errors():
        chosen = Settings.read(settings)
        if not chosen.output and runs_here(spark):
            chosen = replace(chosen, output=tempfile.mkdtemp(prefix="entaug-"))
            atexit.register(shutil.rmtree, chosen.output, ignore_errors=True)
        show_progress()
        job = Job(spark, check_inputs(chosen, has_frame=pairs is not None))
        with job.at_work():
            outcome = main_job.run(job, pairs)
            log.info("%s", summary(outcome.manifest, job.output, outcome.is_new))
            return _frames(job, outcome)


def _frames(job: Job, outcome: main_job.Outcome) -> Augmented:
    corpus, manifest, out = outcome.corpus, outcome.manifest, job.output.folder
    version = out / manifest["path"]
    files = synthetic_files(out, manifest)
    mixing = job.inputs.mixing
    parts: list[Originals | tuple[int, PairsFile]] = [
        Originals(block, mixing.originals, mixing.seed) for block in corpus.blocks
    ]
    first = corpus.size
    for file in files:
        parts.append((first, PairsFile(file, tag=mixing.synthetic_tag)))
        with file.open() as stream:
            first += pq.ParquetFile(stream).metadata.num_rows
    return Augmented(
        pairs=frame_of(
            job.work.spark, partial(read_pairs, corpus.extras), parts, pa.schema([*PAIRS, *corpus.extras])
        ),
        synthetic=frame_of(
            job.work.spark, Location.read_table, files, pa.schema([*SYNTHETIC, *corpus.extras])
        ),
        entities=frame_of(job.work.spark, sheet.read_sheet, [entities_used(version)], sheet.SCHEMA),
        manifest=manifest,
        report=(version / REPORT).read().decode(),
    )
