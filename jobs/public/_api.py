"""The commands that run on Spark, as Python functions."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeGuard

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from entaug.conf.finetuning import FinetuneSettings
from entaug.conf.settings import FindSettings, Settings
from entaug.jobs import augment as main_job
from entaug.jobs import find as finding
from entaug.jobs.cli.commands import read_settings
from entaug.jobs.runtime.failures import plain_errors
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log, show_progress
from entaug.jobs.runtime.refresh import Outcome
from entaug.jobs.runtime.tasks import frame_of
from entaug.jobs.runtime.workspace import runs_here
from entaug.jobs.stages.summary import summary
from entaug.lib.corpus.parts import Originals, PairsFile
from entaug.lib.entries import MAX_ENTRIES
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.cells import unescape
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.glossaries.frames import table_from
from entaug.lib.formats.outputs import sheet
from entaug.lib.method.swaps.draws import SYNTHETIC
from entaug.lib.storage.folders import local_folder
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import ENTITIES_USED, MISSED_FOUND, REPORT, synthetic_files
from entaug.udfs.writing import PAIRS, read_pairs

_NUMBERS = ["count", "model_accuracy"]


@dataclass(frozen=True)
class Augmented:
    """The DataFrames read the run's files, and stay valid for as long as its version is kept."""

    pairs: DataFrame  # line, source, target, synthetic, and the input's other columns.
    synthetic: DataFrame  # The columns of synthetic/.
    entities: DataFrame  # The columns of entities.tsv.
    manifest: dict[str, Any]
    report: str  # The HTML page.


def augment(spark: SparkSession, pairs: Any = None, **settings: Any) -> Augmented:
    """Find the names that a model gets wrong, and add training pairs for them.

    `pairs` is a Spark or pandas DataFrame with the columns source and target, or a list of such rows.
    Without it, the settings name the corpus. They are the flags of `entaug augment`, with underscores,
    and `dictionary` and `teach` may be DataFrames or lists too.

    On a local session `output` may be left out, and is then
    a temporary folder that lasts as long as the process. Raises EntaugError for anything you can mend.
    """
    with _job(spark, pairs, settings, Settings, "augment") as job:
        return _frames(job, _logged(job, main_job.run(job, pairs if _is_in_spark(pairs) else None)))


@dataclass(frozen=True)
class Findings:
    """What `find` found. `missed` is a glossary, for `Translator`, `translate` or `finetune`."""

    missed: pd.DataFrame  # The columns of missed.tsv.
    entities: DataFrame  # The columns of entities.tsv.
    manifest: dict[str, Any]
    report: str  # The HTML page.


def find(spark: SparkSession, pairs: Any = None, **settings: Any) -> Findings:
    """Find the names that a model gets wrong in a corpus.

    `pairs` and `output` are as for `augment`, and the settings are the flags of `entaug find`, with underscores.
    """
    with _job(spark, pairs, settings, FindSettings, "find") as job:
        manifest = _logged(job, finding.run(job, pairs if _is_in_spark(pairs) else None)).manifest
        version = job.output.folder / manifest["path"]
        header, *rows = (
            list(map(unescape, line.split("\t"))) for line in read_lines(version / MISSED_FOUND, Encoding())
        )
        missed = pd.DataFrame(rows, columns=header)
        missed[_NUMBERS] = missed[_NUMBERS].apply(pd.to_numeric)
        return Findings(missed, _entities(job, version), manifest, (version / REPORT).read().decode())


@contextmanager
def _job(
    spark: SparkSession, pairs: Any, settings: dict[str, Any], kind: type[FindSettings], task: str
) -> Iterator[Job]:
    with plain_errors():
        tables = _tables(pairs, settings)
        given = settings | {name: "(given from Python)" for name in tables if name in settings}
        chosen = Settings.like(read_settings(kind, given))
        if not chosen.output and runs_here(spark):
            chosen = replace(chosen, output=tempfile.mkdtemp(prefix="entaug-"))
            atexit.register(shutil.rmtree, chosen.output, ignore_errors=True)
        show_progress()
        with (job := Job(spark, check_inputs(chosen, task, pairs is not None, tables))).at_work():
            yield job


def _logged(job: Job, outcome: Outcome) -> Outcome:
    log.info("%s", summary(outcome.manifest, job.output, outcome.is_new))
    return outcome


def _entities(job: Job, version: Location) -> DataFrame:
    return frame_of(job.work.spark, sheet.read_sheet, [version / ENTITIES_USED], sheet.SCHEMA)


def finetune(pairs: Any = None, **settings: Any) -> dict[str, Any]:
    """Teach a Hugging Face model a glossary or, with no `teach`, the names that it gets wrong in the corpus.

    The settings are the flags of `entaug finetune`, with underscores. `pairs`, `teach` and `dictionary` may be
    pandas DataFrames or lists of rows. It uses the active Spark session, or starts one.

    Returns what report.json holds, with the new model's folder as `folder`. Raises EntaugError if the model got worse.
    """
    from entaug.jobs.finetuning import command  # It imports torch, which `augment` does without.

    with plain_errors():
        if _is_in_spark(pairs):
            raise EntaugError("Save a Spark DataFrame as a table, and give its name as `table`.")
        tables = _tables(pairs, settings)
        given = settings | {name: "(given from Python)" for name in tables if name in settings}
        chosen = read_settings(FinetuneSettings, given)
        show_progress()
        result, folder = command.run(chosen, tables), local_folder(chosen.output, "--output")
        log.info("%s", command.summary(result, folder))
        return result | {"folder": str(folder / "model")}


def _tables(pairs: Any, settings: dict[str, Any]) -> dict[str, pa.Table]:
    """What was given as values, not as files. A corpus that Spark holds stays there."""
    given = {name: settings.get(name) for name in ("dictionary", "teach")}
    tables = {} if pairs is None or _is_in_spark(pairs) else {"pairs": table_from(pairs, "`pairs`")}
    for name, value in given.items():
        if _is_in_spark(value):
            value = value.limit(MAX_ENTRIES + 1).collect()
        if not isinstance(value, str | os.PathLike | None):
            tables[name] = table_from(value, f"`{name}`")
    return tables


def _is_in_spark(value: Any) -> TypeGuard[DataFrame]:
    return hasattr(type(value), "sparkSession")  # Before Spark 4, Connect's DataFrame is a class apart.


def _frames(job: Job, outcome: Outcome) -> Augmented:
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
        entities=_entities(job, version),
        manifest=manifest,
        report=(version / REPORT).read().decode(),
    )
