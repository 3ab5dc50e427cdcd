"""Stage: draw each entity's hosts, and swap."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from entaug.jobs.runtime.needs import Drawing
from entaug.jobs.runtime.tasks import Groups
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.hosting import HostGroup
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.method.missed import Row
from entaug.lib.method.swaps.draws import SYNTHETIC
from entaug.lib.method.swaps.pools import Pools
from entaug.lib.rows import rows_of, table_of
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import swaps
from entaug.udfs.parts import Parts

_BLOCKS_PER_GATHER = 4


@dataclass(frozen=True)
class Synthetic:
    parts: list[tuple[Location, int]]  # Each file, with its number of pairs.
    entities: pa.Table  # With `written`, `carried` and, where that fell short, the commonest `obstacle`.
    missed: list[Row] | None = None  # The rows of missed.tsv, if a model was tried.

    @property
    def size(self) -> int:
        return sum(rows for _, rows in self.parts)


def swap(
    work: Workspace, corpus: Corpus, sizes: Stage, groups: list[HostGroup], drawing: Drawing
) -> Synthetic:
    table = sizes.read()
    with work.progress.stage("swap", f"Drawing hosts for {table['planned'].to_numpy().sum():,} pairs"):
        stages = [_swap_group(work, corpus, group, drawing) for group in groups]
    written, carried, obstacles = _no_outcomes(len(table))
    parts: list[tuple[Location, int]] = []
    for stage in stages:
        outcomes = stage.files[0].read_table().slice(0, len(table))
        written += outcomes["written"].to_numpy()
        carried += outcomes["carried"].to_numpy()
        obstacles += outcomes["obstacle"].to_numpy()
        work.dropped["hosts"].update(stage.facts["passed"])
        parts += [part for part in zip(stage.files[1:], stage.facts["rows"], strict=True) if part[1]]
    if (hostless := table["taught"].to_numpy() & (written == 0)).any():
        parts.append((_alone(work, table.filter(hostless), corpus.extras), int(hostless.sum())))
        written += hostless
    outcomes = _outcomes(written, carried, obstacles)
    return Synthetic(
        parts, pa.table([*table.columns, *outcomes.columns], [*table.column_names, *outcomes.column_names])
    )


def _alone(work: Workspace, entries: pa.Table, extras: pa.Schema) -> Location:
    """A taught entry that fits no host is a pair by itself, whose host_line is 0."""
    names = list(rows_of(entries, "source", "target"))
    rows: list[tuple[object, ...]] = [(*name, *name, 0, "", "", [], *[None] * len(extras)) for name in names]
    schema = pa.schema([*SYNTHETIC, *extras])
    return work.cache.table(
        "swaps", stage_key(names, str(extras)), lambda: (table_of(rows, schema), None)
    ).files[0]


def _no_outcomes(entities: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.zeros(entities, np.int64), np.zeros(entities, np.int64), np.full(entities, "", object)


def _outcomes(written: np.ndarray, carried: np.ndarray, obstacles: np.ndarray) -> pa.Table:
    return pa.table({"written": written, "carried": carried, "obstacle": pa.array(obstacles, pa.string())})


def _swap_group(work: Workspace, corpus: Corpus, group: HostGroup, drawing: Drawing) -> Stage:
    """Its first file says what each entity got. The others hold the pairs."""
    seed, exclusions = drawing.seed, drawing.exclusions
    names = 1 if group.borrowers else drawing.names_in_a_pair(corpus.size)
    key = stage_key(group.entities.key, corpus.key, seed, drawing.short_hosts, names, exclusions.key)

    def compute(folder: Location) -> tuple[list[Location], Any]:
        table, blocks = group.entities.read(), {block.first: block for block in corpus.blocks}
        places = [(blocks[block.first], file) for block, file in group.places]  # With what is left out.
        how = swaps.Swapping(
            group.entities.files[0],
            *drawing.langs,
            seed,
            drawing.short_hosts,
            corpus.extras,
            group.borrowers,
            names,
            drawing.caution,
        )
        tasks = [places[at : at + _BLOCKS_PER_GATHER] for at in range(0, len(places), _BLOCKS_PER_GATHER)]
        pools = []
        if table["planned"].to_numpy().any():
            hosts = Groups.of(
                work.spark,
                partial(swaps.gather_hosts, how),
                tasks,
                Pools.plan(table, seed, group.borrowers).count,
            )
            pools = hosts.run(partial(swaps.swap_pool, Parts(folder, key), how, exclusions))
        written, carried, obstacles = _no_outcomes(len(table))
        for pool in pools:
            written[list(pool.written)] = list(pool.written.values())
            carried[list(pool.carried)] += np.array(list(pool.carried.values()), np.int64)
            obstacles[list(pool.obstacles)] = list(pool.obstacles.values())
        facts = {
            "rows": [sum(pool.written.values()) for pool in pools],
            "passed": sum((pool.passed for pool in pools), Counter[str]()),
        }
        outcomes = Parts(folder, key).write(_outcomes(written, carried, obstacles))
        return [outcomes, *(pool.file for pool in pools)], facts

    return work.cache.stage("swaps", key, compute)
