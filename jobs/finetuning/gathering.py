"""The Spark half of `entaug finetune`: synthetic pairs for the taught names, their hosts, and real pairs."""

import math
import random
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from entaug.conf.finetuning import FinetuneSettings, TrainingOptions
from entaug.conf.settings import Settings
from entaug.jobs.augment import add_pairs
from entaug.jobs.find import as_result
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.stages.finding import FoundNames
from entaug.jobs.stages.publishing import SHORTFALL
from entaug.jobs.stages.versioning import publish_if_new
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.corpus.parts import Originals
from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.finetuning.data import FEWEST_NAMES, TESTS_PER_NAME, Swap, Text, TuningData, divide
from entaug.lib.formats.common.glossary import Glossary
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.review.decisions import Review
from entaug.lib.review.files import read_decisions
from entaug.lib.rows import rows_of
from entaug.lib.storage.versions import MISSED, MISSED_FOUND, REPORT, synthetic_files
from entaug.lib.text.words import counted
from entaug.udfs.finetuning import fetch_pairs, sample_pairs

FOUND, PAIRS = "found", "pairs"  # Output folders, inside that of `finetune`.
_DRAWN = 5  # For each pair that is needed: some are held out, and of the rest the shortest serve.


def job_settings(settings: FinetuneSettings, folder: Path) -> Settings:
    """For its one job, whose only pairs are the taught names'. With --teach, no model has to score those."""
    own = {"output": str(folder / PAIRS), "model": ""} if settings.teach else {"output": str(folder / FOUND)}
    pairs = _DRAWN * (settings.teach_pairs + TESTS_PER_NAME)
    return Settings.like(
        settings, **own, teach_pairs=pairs, short_hosts=1, budget=0, originals=0, keep=1, max_shrink=None
    )


def missed_names(job: Job, corpus: Corpus, found: FoundNames, earlier: Mapping[str, str]) -> list[Entry]:
    """Publishes what was found. A name that the model was taught `earlier` keeps that translation."""
    version = job.output.folder / publish_if_new(job, corpus, partial(as_result, found)).manifest["path"]
    if not (rows := read_decisions(version / MISSED_FOUND)):
        raise EntaugError(
            f"The model gets no name wrong, so there is nothing to teach. See {version / REPORT}."
        )
    log.info("%-11s The model gets %s wrong: see %s", "missed", counted(len(rows), "name"), version / MISSED)
    taught = [
        Entry(*one[:3], taught=True) for one in rows if earlier.get(one.source, one.target) == one.target
    ]
    if not taught:
        raise EntaugError(
            f"The model differs from the corpus only where it was taught to. See {version / MISSED}."
        )
    return taught


def teaching_job(job: Job, found: FoundNames, taught: list[Entry], folder: Path) -> tuple[Job, FoundNames]:
    """The job that goes on from `find`, in a folder of its own, to give pairs to those names."""
    inputs = replace(
        job.inputs,
        settings=replace(job.settings, output=str(folder / PAIRS)),
        glossary=Glossary(taught),
        digests=job.inputs.digests | {"teach": {MISSED: fingerprint(taught)}},
        review=Review(),
        makes_pairs=True,
        translator=None,
    )
    return Job(job.work.spark, inputs, job.work), found.teaching(job.work, taught)


def gather(
    job: Job, corpus: Corpus, found: FoundNames, options: TrainingOptions
) -> tuple[TuningData, list[str]]:
    """Also returns the job's warnings. The names keep their glossary's order."""
    # The job is asked for more pairs than are needed, and the report names those that have too few.
    job.work.progress.ignored.add(SHORTFALL)
    outcome = publish_if_new(job, corpus, partial(add_pairs, job, found))
    corpus, names = outcome.corpus, [entry[:2] for entry in job.inputs.glossary.entries if entry.taught]
    columns = ("entity_source", "entity_target", "source", "target", "host_line")
    files = synthetic_files(job.output.folder, outcome.manifest)
    rows = [row for file in files for row in rows_of(file.read_table(list(columns)), *columns) if row[4]]
    hosts = _pairs_at(job, corpus, sorted({row[4] - 1 for row in rows}))
    swaps = (Swap(row[:2], row[2:4], hosts[row[4] - 1]) for row in rows)

    wanted = math.ceil(options.real_pairs * options.teach_pairs * max(len(names), FEWEST_NAMES))
    share = min(1.0, 2 * (wanted + 10 * options.test_pairs) / corpus.size)
    parts = [Originals(block, share, options.seed) for block in corpus.blocks]
    real = [pair for own in run_each(job.work.spark, sample_pairs, parts) for pair in own]
    random.Random(options.seed).shuffle(real)
    source = language(job.inputs.langs[0])
    data = divide(names, swaps, real, source, options.teach_pairs, wanted, options.test_pairs)
    if not (data.swaps and all(half.test_swaps and half.test_real for half in data.halves())):
        raise EntaugError(
            "The corpus has too few sentences with names of its own to teach in and to test on. Give a larger one, "
            "lower --min-count, or list its names in a --dictionary."
        )
    return replace(data, look_alikes=options.look_alikes), outcome.manifest["warnings"]


def _pairs_at(job: Job, corpus: Corpus, lines: list[int]) -> dict[int, Text]:
    tasks = [
        (block, [at - block.first for at in lines if 0 <= at - block.first < block.size])
        for block in corpus.blocks
    ]
    fetched = run_each(job.work.spark, fetch_pairs, [task for task in tasks if task[1]])
    return dict(zip(lines, (pair for own in fetched for pair in own), strict=True))
