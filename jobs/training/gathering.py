"""The Spark half of `entaug finetune`: synthetic pairs for the taught names, their hosts, and real pairs."""

import logging
import math
import random
from dataclasses import replace
from pathlib import Path

from entaug.conf.settings import FinetuneSettings, Settings
from entaug.jobs import augment
from entaug.jobs.runtime.job import Job, started
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.stages.publishing import SHORTFALL
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.corpus.parts import Originals
from entaug.lib.errors import EntaugError
from entaug.lib.languages import language
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import ENTITIES, MISSED, REPORT, synthetic_files
from entaug.lib.training.tuning.material import FEWEST_NAMES, TESTS_PER_NAME, Material, Swap, Text, divide
from entaug.udfs.tuning import fetch_pairs, sample_pairs

_DRAWN = 3  # For each pair that is needed: some are held out, and of the rest the shortest serve.


def job_settings(settings: FinetuneSettings, output: str) -> Settings:
    """Every name gets the same number of pairs, so no model has to score them."""
    pairs = _DRAWN * (settings.teach_pairs + TESTS_PER_NAME)
    return settings.for_job(
        output=output,
        model="",
        budget=0,
        teach_pairs=pairs,
        originals=0,
        format="text",
        synthetic_tag="",
        keep=1,
        max_shrink=None,
    )


def find_missed(settings: FinetuneSettings, folder: Path) -> tuple[FinetuneSettings, list[str]]:
    """The settings that teach the names which the model gets wrong, in the hosts of those mined with them."""
    first = settings.for_job(
        output=str(folder / "found"), budget=0, originals=0, format="text", keep=1, max_shrink=None
    )
    with started(replace(first, try_entries=max(first.try_entries, 1)), "augment") as job:
        version = job.output.folder / augment.run(job).manifest["path"]
    header, *rows = (version / MISSED).read().splitlines(keepends=True)
    if not rows:
        raise EntaugError(
            f"The model gets no name wrong, so there is nothing to teach. See {version / REPORT}."
        )
    (taught := Location.of(folder / "found" / "taught.tsv")).write(
        b"".join([header, *rows[: settings.max_names]])
    )
    said = f"The model gets {len(rows):,} names wrong. The costliest {len(rows[: settings.max_names]):,} are taught."
    log.info("%-11s %s", "missed", said)
    left = [f"{said} The others are at the end of {version / MISSED}. See --max-names."] * (
        len(rows) > settings.max_names
    )
    return replace(
        settings,
        teach=str(taught),
        dictionary=str(version / ENTITIES),
        dictionary_encoding="utf-8",
        mine=False,
    ), left


def gather(job: Job, settings: FinetuneSettings) -> tuple[Material, list[str]]:
    """Also returns the job's warnings."""
    log.addFilter(_is_no_shortfall)
    try:
        outcome = augment.run(job)
    finally:
        log.removeFilter(_is_no_shortfall)
    corpus, names = outcome.corpus, sorted(entry[:2] for entry in job.inputs.glossary.entries if entry.taught)
    columns = ("entity_source", "entity_target", "source", "target", "host_line")
    files = synthetic_files(job.output.folder, outcome.manifest)
    rows = [row for file in files for row in rows_of(file.read_table(list(columns)), *columns) if row[4]]
    hosts = _pairs_at(job, corpus, sorted({row[4] - 1 for row in rows}))
    swaps = (Swap(row[:2], row[2:4], hosts[row[4] - 1]) for row in rows)

    wanted = math.ceil(settings.real_pairs * settings.teach_pairs * max(len(names), FEWEST_NAMES))
    share = min(1.0, 2 * (wanted + 5 * settings.test_pairs) / corpus.size)
    parts = [Originals(block, share, settings.seed) for block in corpus.blocks]
    real = [pair for own in run_each(job.work.spark, sample_pairs, parts) for pair in own]
    random.Random(settings.seed).shuffle(real)
    material = divide(
        names, swaps, real, language(settings.source_lang), settings.teach_pairs, wanted, settings.test_pairs
    )
    if not (material.swaps and material.test_swaps and material.test_real):
        raise EntaugError(
            "The corpus has too few sentences with names of its own to teach in and to test on. Give a larger one, "
            "lower --min-count, or list its names in a --dictionary."
        )
    warnings = zip(outcome.manifest["warning_codes"], outcome.manifest["warnings"], strict=True)
    return material, [text for code, text in warnings if code != SHORTFALL]


def _is_no_shortfall(record: logging.LogRecord) -> bool:
    """The job is asked for more pairs than are needed. The report names those that have too few."""
    return getattr(record, "code", "") != SHORTFALL


def _pairs_at(job: Job, corpus: Corpus, lines: list[int]) -> dict[int, Text]:
    tasks = [
        (block, [at - block.first for at in lines if 0 <= at - block.first < block.size])
        for block in corpus.blocks
    ]
    fetched = run_each(job.work.spark, fetch_pairs, [task for task in tasks if task[1]])
    return dict(zip(lines, (pair for own in fetched for pair in own), strict=True))
