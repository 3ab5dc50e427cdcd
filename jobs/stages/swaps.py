"""Stage: draw each entity's hosts, and swap."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from entaug.jobs.runtime.needs import Drawing
from entaug.jobs.runtime.tasks import Groups, run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.hosting import Party
from entaug.lib.corpus.blocks import Block, Corpus
from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.hashing import fingerprint
from entaug.lib.method.swaps.pools import Pools
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import swaps
from entaug.udfs.parts import Parts

_BLOCKS_PER_GATHER = 4


@dataclass(frozen=True)
class Synthetic:
    parts: list[tuple[Location, int]]  # Each file, with its number of pairs.
    entities: pa.Table  # With `written` and, where that fell short, the commonest `obstacle`.

    @property
    def size(self) -> int:
        return sum(rows for _, rows in self.parts)


def swap(work: Workspace, corpus: Corpus, sizes: Stage, parties: list[Party], drawing: Drawing) -> Synthetic:
    table = sizes.read()
    with work.progress.stage("swap", f"Drawing hosts for {table['planned'].to_numpy().sum():,} pairs"):
        stages = [_swap_party(work, corpus, party, drawing) for party in parties]
    written, obstacles = np.zeros(len(table), np.int64), np.full(len(table), "", object)
    parts: list[tuple[Location, int]] = []
    for stage in stages:
        outcomes = stage.files[0].read_table().slice(0, len(table))
        written += outcomes["written"].to_numpy()
        obstacles += outcomes["obstacle"].to_numpy()
        work.dropped["hosts"].update(stage.facts["passed"])
        parts += [part for part in zip(stage.files[1:], stage.facts["rows"], strict=True) if part[1]]
    table = table.append_column("written", [written]).append_column(
        "obstacle", pa.array(obstacles, pa.string())
    )
    return Synthetic(parts, table)


def _swap_party(work: Workspace, corpus: Corpus, party: Party, drawing: Drawing) -> Stage:
    """Its first file says what each entity got. The others hold the pairs."""
    seed, exclusions = drawing.seed, drawing.exclusions
    key = stage_key(party.entities.key, corpus.key, seed, drawing.short_hosts, _exclusions_key(exclusions))

    def compute(folder: Location) -> tuple[list[Location], Any]:
        table, places = party.entities.read(), party.places
        how = swaps.Swapping(
            party.entities.files[0], *drawing.langs, seed, drawing.short_hosts, corpus.extras, party.guests
        )
        tasks = [places[at : at + _BLOCKS_PER_GATHER] for at in range(0, len(places), _BLOCKS_PER_GATHER)]
        pools = []
        if table["planned"].to_numpy().any():
            hosts = Groups.of(
                work.spark,
                partial(swaps.gather_hosts, how),
                tasks,
                Pools.plan(table, seed, party.guests).count,
            )
            pools = hosts.run(partial(swaps.swap_pool, Parts(folder, key), how, exclusions))
        written, obstacles = np.zeros(len(table), np.int64), np.full(len(table), "", object)
        for pool in pools:
            written[list(pool.written)] = list(pool.written.values())
            obstacles[list(pool.obstacles)] = list(pool.obstacles.values())
        facts = {
            "rows": [sum(pool.written.values()) for pool in pools],
            "passed": sum((pool.passed for pool in pools), Counter[str]()),
        }
        outcomes = Parts(folder, key).write(
            pa.table({"written": written, "obstacle": pa.array(obstacles, pa.string())})
        )
        return [outcomes, *(pool.file for pool in pools)], facts

    return work.cache.stage("swaps", key, compute)


def _exclusions_key(exclusions: Exclusions) -> str:
    return fingerprint(sorted(exclusions.keys))


def count_overlap(work: Workspace, corpus: Corpus, exclusions: Exclusions) -> int:
    """How many original pairs match an excluded file. They stay in the output: the user must decide."""
    if not exclusions.keys:
        return 0
    with work.progress.stage("overlap", "Comparing the corpus with the excluded files"):
        excluded = _exclusions_key(exclusions)
        count = partial(swaps.count_excluded, exclusions)

        def count_all(missing: dict[str, Block]) -> None:
            for key, found in zip(missing, run_each(work.spark, count, list(missing.values())), strict=True):
                work.cache.finish("overlap", key, [], found)

        blocks = [(stage_key(excluded, block.key), block) for block in corpus.blocks]
        return sum(stage.facts for stage in work.cache.each("overlap", blocks, count_all))
