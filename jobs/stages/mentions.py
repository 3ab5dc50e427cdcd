"""Stage: find every mention."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import pyarrow as pa

from entaug.jobs.runtime.needs import Matching
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.corpus.blocks import Block, Corpus
from entaug.lib.hashing import digest
from entaug.lib.method.rescan import distance
from entaug.lib.storage.cache import Cache, Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs.mentions import MENTIONS, Search, scan_block

NAMES = "names"


@dataclass(frozen=True)
class Mentions:
    key: str
    search: Search
    files: list[Location]  # One for each block.
    words: int  # Of the target side that was searched.


def store_names(work: Workspace, entries: pa.Table) -> Stage:
    """The dictionary without its tags, which no search or score depends on."""
    forms = "\n".join(entries["forms"].to_pylist()).encode()
    key = stage_key(digest(entries["entity"].to_numpy().tobytes()), digest(forms))
    return work.cache.table(
        NAMES, key, lambda: (entries.select(["entity", "source", "target", "forms"]), None)
    )


def find_mentions(work: Workspace, corpus: Corpus, entries: pa.Table, how: Matching) -> Mentions:
    """Only blocks that are not in the cache are read."""
    with work.progress.stage("mentions", f"Finding the mentions of {len(entries):,} entries"):
        search = Search(store_names(work, entries).files[0], *how.langs, how.window)
        searched = dict.fromkeys([*work.searches.last_run, *work.searches.own])
        # Looked up apart, so that this run's version does not keep the last one's names from being pruned.
        stored = (Cache(work.cache.folder).find(NAMES, name.partition(".")[0]) for name in searched)
        earlier = [replace(search, names=names.files[0]) for names in stored if names]
        earlier.sort(key=lambda one: distance(one.names.read_table(["entity"]), entries))
        scan = partial(scan_block, work.cache.folder, search, earlier)

        def scan_all(missing: dict[str, Block]) -> None:
            blocks = list(missing.values())
            with work.progress.counting(sum(block.size for block in blocks), "pairs"):
                spared = run_each(work.spark, scan, blocks)
            for block, partly in zip(blocks, spared, strict=True):
                work.computed["pairs_searched_for_changed_names" if partly else "pairs_scanned"] += block.size

        stages = work.cache.each(MENTIONS, [(search.key(block), block) for block in corpus.blocks], scan_all)
    work.searches.own.append(search.names.name)
    for kind in ("never_searched", "never_hosts"):
        work.dropped[kind] = sum((Counter(stage.facts[kind]) for stage in stages), Counter())
    files, words = [stage.files[0] for stage in stages], sum(stage.facts["words"] for stage in stages)
    return Mentions(stage_key([stage.key for stage in stages]), search, files, words)
