"""Stages: find every mention, then count contexts and compute diversity."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import Groups, run_each
from entaug.lib.corpus.blocks import Block, Corpus
from entaug.lib.hashing import digest
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import mentions as scanning
from entaug.udfs.mentions import MENTIONS, Search
from entaug.udfs.parts import Parts

NAMES = "names"
_BLOCKS_PER_TALLY = 12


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
        scan = partial(scanning.scan_block, job.cache.folder, search, earlier or _last_search(job, search))

        def scan_all(missing: dict[str, Block]) -> None:
            blocks = list(missing.values())
            for block, partly in zip(blocks, run_each(job.spark, scan, blocks), strict=True):
                job.work["pairs_searched_for_changed_names" if partly else "pairs_scanned"] += block.size

        stages = job.cache.each(MENTIONS, [(search.key(block), block) for block in corpus.blocks], scan_all)
    files = [stage.files[0] for stage in stages]
    with job.progress.stage("diversity", "Counting contexts"):
        contexts = _count_contexts(job, stage_key([stage.key for stage in stages]), files)
    return Mentions(search, files, contexts, sum((Counter(stage.facts) for stage in stages), Counter()))


def _last_search(job: Job, search: Search) -> Search | None:
    names = job.previous and job.cache.folder / NAMES / job.previous["names"]
    return (
        Search(names, search.source_lang, search.target_lang, search.window)
        if names and names.exists()
        else None
    )


def _count_contexts(job: Job, key: str, files: list[Location]) -> Stage:
    """A task holds a few blocks' worth of rows, however frequent a name is."""

    def compute(folder: Location) -> tuple[list[Location], None]:
        tasks = [files[at : at + _BLOCKS_PER_TALLY] for at in range(0, len(files), _BLOCKS_PER_TALLY)]
        count = len(tasks)
        tallies = Groups.of(job.spark, partial(scanning.tally_blocks, count), tasks, count)
        histograms = tallies.regroup(partial(scanning.total_tallies, count))
        return histograms.run(partial(scanning.store_contexts, Parts(folder, key))), None

    return job.cache.stage("contexts", key, compute)
