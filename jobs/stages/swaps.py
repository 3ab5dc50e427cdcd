"""Stages: size each entity, then draw its hosts and swap."""

import math
from collections import Counter
from dataclasses import asdict, dataclass
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import Groups, run_each
from entaug.jobs.stages.mentions import Mentions
from entaug.lib.corpus.blocks import Block, Corpus
from entaug.lib.hashing import fingerprint
from entaug.lib.method.sizes import Sizing
from entaug.lib.method.swaps.pools import Pools
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import swaps as swapping
from entaug.udfs.mentions import count_excluded
from entaug.udfs.parts import Parts

_BLOCKS_PER_GATHER = 4


@dataclass(frozen=True)
class Synthetic:
    key: str
    parts: list[tuple[Location, int]]  # Each file, with its number of pairs.
    entities: pa.Table  # With `written`.

    @property
    def size(self) -> int:
        return sum(rows for _, rows in self.parts)


def compute_sizes(
    job: Job, corpus: Corpus, dictionary: Stage, mentions: Mentions, scores: Stage | None
) -> Stage:
    s = job.settings
    # In decimals, or 0.29 of 100 pairs would be 28.
    limit = None if s.budget is None else math.floor(Decimal(str(s.budget)) * corpus.size)
    sizing = Sizing(s.n, s.floor, s.factors, limit)
    key = stage_key(dictionary.key, mentions.contexts.key, scores and scores.key, asdict(sizing))

    def compute(folder: Location) -> tuple[list[Location], None]:
        work = partial(swapping.size_entities, Parts(folder, key), s.target_lang, sizing)
        return run_each(job.spark, work, [(dictionary, mentions.contexts, scores)]), None

    with job.progress.stage("sizes", "Sharing out the synthetic pairs"):
        return job.cache.stage("entities", key, compute)


def swap(job: Job, corpus: Corpus, mentions: Mentions, entities: Stage) -> Synthetic:
    table, exclusions = entities.read(), job.inputs.exclusions
    key = stage_key(
        entities.key, corpus.key, job.settings.seed, job.settings.short_hosts, _exclusions_key(job)
    )

    def compute(folder: Location) -> tuple[list[Location], Any]:
        how = swapping.Swapping(
            entities.files[0], *job.inputs.langs, job.settings.seed, job.settings.short_hosts, corpus.extras
        )
        blocks = list(zip(corpus.blocks, mentions.files, strict=True))
        tasks = [blocks[at : at + _BLOCKS_PER_GATHER] for at in range(0, len(blocks), _BLOCKS_PER_GATHER)]
        count = Pools.plan(table, job.settings.seed).count
        hosts = Groups.of(job.spark, partial(swapping.gather_hosts, how), tasks, count)
        pools = hosts.run(partial(swapping.swap_pool, Parts(folder, key), how, exclusions))
        written = np.zeros(len(table), np.int64)
        for pool in pools:
            written[list(pool.written)] = list(pool.written.values())
        facts = {
            "rows": [sum(pool.written.values()) for pool in pools],
            "passed": sum((pool.passed for pool in pools), Counter[str]()),
        }
        return [
            Parts(folder, key).write(pa.table({"written": written})),
            *(pool.file for pool in pools),
        ], facts

    with job.progress.stage("swap", f"Drawing hosts for {table['planned'].to_numpy().sum():,} pairs"):
        stage = job.cache.stage("swaps", key, compute)
    job.dropped["hosts"].update(stage.facts["passed"])
    parts = [part for part in zip(stage.files[1:], stage.facts["rows"], strict=True) if part[1]]
    return Synthetic(key, parts, table.append_column("written", stage.files[0].read_table()["written"]))


def _exclusions_key(job: Job) -> str:
    return fingerprint(sorted(job.inputs.exclusions.keys))


def count_overlap(job: Job, corpus: Corpus) -> int:
    """How many original pairs match an excluded file. They stay in the output: the user must decide."""
    if not job.inputs.exclusions.keys:
        return 0
    with job.progress.stage("overlap", "Comparing the corpus with the excluded files"):
        excluded = _exclusions_key(job)
        count = partial(count_excluded, job.inputs.exclusions)

        def count_all(missing: dict[str, Block]) -> None:
            for key, found in zip(missing, run_each(job.spark, count, list(missing.values())), strict=True):
                job.cache.finish("overlap", key, [], found)

        blocks = [(stage_key(excluded, block.key), block) for block in corpus.blocks]
        return sum(stage.facts for stage in job.cache.each("overlap", blocks, count_all))
