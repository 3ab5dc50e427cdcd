"""Stages: find every mention, then count contexts and compute diversity."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from entaug.jobs.job import Job
from entaug.jobs.tasks import frame_of, run_each
from entaug.lib import entities
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.hashing import digest
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import scanning
from entaug.udfs.scanning import MENTIONS, Search

NAMES = "names"


@dataclass(frozen=True)
class Mentions:
    search: Search
    files: list[Location]  # One for each block.
    contexts: Stage
    skipped: Counter[str]


def store_names(job: Job, dictionary: pa.Table) -> Stage:
    """The dictionary without its tags, which no search or score depends on."""
    key = stage_key(digest(dictionary["entity"].to_numpy().tobytes()))
    return job.cache.table(NAMES, key, lambda: (dictionary.select(["entity", "source", "target"]), None))


def find_mentions(job: Job, corpus: Corpus, dictionary: pa.Table, earlier: Search | None = None) -> Mentions:
    """Only blocks that are not in the cache are read. `earlier` is a search with nearly the same names."""
    with job.progress.stage("mentions", f"Searching for {len(dictionary):,} entries"):
        search = Search(store_names(job, dictionary).files[0], *job.inputs.langs, job.settings.window)
        missing = {
            search.key(block): block
            for block in corpus.blocks
            if not job.cache.find(MENTIONS, search.key(block))
        }
        scan = partial(scanning.scan_block, job.cache.folder, search, earlier or _last_search(job, search))
        spared = run_each(job.spark, scan, list(missing.values()))
        for block, partly in zip(missing.values(), spared, strict=True):
            job.work["pairs_searched_for_changed_names" if partly else "pairs_scanned"] += block.size
        stages = [job.cache.require(MENTIONS, search.key(block)) for block in corpus.blocks]
    files = [stage.files[0] for stage in stages]
    with job.progress.stage("diversity", "Counting contexts"):
        key = stage_key([stage.key for stage in stages])
        contexts = job.save("contexts", key, lambda: _tallies(job, files), entities.summarize)
    return Mentions(search, files, contexts, sum((Counter(stage.facts) for stage in stages), Counter()))


def _last_search(job: Job, search: Search) -> Search | None:
    names = job.previous and job.cache.folder / NAMES / job.previous["names"]
    return (
        Search(names, search.source_lang, search.target_lang, search.window)
        if names and names.exists()
        else None
    )


def _tallies(job: Job, files: list[Location]) -> DataFrame:
    """For each entity, how many contexts were seen n times. No row, task or call holds all of a name's mentions."""
    by_block = frame_of(job.spark, scanning.tally_block, files, entities.TALLIES)
    totals = by_block.groupBy("entity", "context", "source_cues", "target_cues").agg(F.sum("n").alias("n"))
    tallies = totals.groupBy("entity", "source_cues", "target_cues", "n").agg(F.count("*").alias("times"))
    return tallies.repartition("entity")
