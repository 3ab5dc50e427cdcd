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
from entaug.lib.method.sizes import Budget
from entaug.lib.method.swaps.draws import SYNTHETIC
from entaug.lib.method.swaps.pools import Pools
from entaug.lib.rows import rows_of, table_of
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import swaps
from entaug.udfs.parts import Parts

_BLOCKS_PER_GATHER = 4
_COUNTS = ("planned", "written", "carried")


@dataclass(frozen=True)
class Synthetic:
    parts: list[tuple[Location, int]]  # Each file, with its number of pairs.
    # With what the budget bought as `planned`, and `written`, `carried` and, where they fall short, the `obstacle`.
    entities: pa.Table

    @property
    def size(self) -> int:
        return sum(rows for _, rows in self.parts)


def swap(
    work: Workspace, corpus: Corpus, sizes: Stage, groups: list[HostGroup], drawing: Drawing, budget: Budget
) -> Synthetic:
    table, stages = sizes.read(), list[Stage]()
    left = table["planned"].to_numpy().sum()
    with work.progress.stage("swap", f"Drawing hosts for up to {left:,} new mentions"):
        for group in reversed(groups):  # Taught names first, since they may take more than their share.
            own = group.entities.read()["planned"].to_numpy().sum()
            share = budget._replace(amount=budget.amount * own / left if own else 0)
            stages.insert(0, _swap_group(work, corpus, group, drawing, share))
            budget, left = (
                budget._replace(amount=max(budget.amount - stages[0].facts["spent"], 0)),
                left - own,
            )
    outcomes = _no_outcomes(len(table))
    parts: list[tuple[Location, int]] = []
    for stage in stages:
        own = stage.files[0].read_table().slice(0, len(table))
        outcomes = {name: values + own[name].to_numpy() for name, values in outcomes.items()}
        work.dropped["hosts"].update(stage.facts["passed"])
        parts += [part for part in zip(stage.files[1:], stage.facts["rows"], strict=True) if part[1]]
    if (hostless := table["taught"].to_numpy() & (outcomes["written"] == 0)).any():
        parts.append((_alone(work, table.filter(hostless), corpus.extras), int(hostless.sum())))
        outcomes["written"] += hostless
    table = table.drop_columns("planned")
    for name, values in outcomes.items():
        table = table.append_column(name, [values])
    return Synthetic(parts, table)


def _alone(work: Workspace, entries: pa.Table, extras: pa.Schema) -> Location:
    """A taught entry that fits no host is a pair by itself, whose host_line is 0."""
    names = list(rows_of(entries, "source", "target"))
    rows: list[tuple[object, ...]] = [(*name, *name, 0, "", "", [], *[None] * len(extras)) for name in names]
    schema = pa.schema([*SYNTHETIC, *extras])
    return work.cache.table(
        "swaps", stage_key(names, str(extras)), lambda: (table_of(rows, schema), None)
    ).files[0]


def _no_outcomes(entities: int) -> dict[str, np.ndarray]:
    return {name: np.zeros(entities, np.int64) for name in _COUNTS} | {
        "obstacle": np.full(entities, "", object)
    }


def _swap_group(work: Workspace, corpus: Corpus, group: HostGroup, drawing: Drawing, budget: Budget) -> Stage:
    """Its first file says what each entity got. The others hold the pairs."""
    seed, exclusions = drawing.seed, drawing.exclusions
    names = 1 if group.borrowers else drawing.names_per_pair
    key = stage_key(
        group.entities.key, corpus.key, seed, drawing.short_hosts, names, exclusions.key, str(budget)
    )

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
            budget,
        )
        tasks = [places[at : at + _BLOCKS_PER_GATHER] for at in range(0, len(places), _BLOCKS_PER_GATHER)]
        pools = []
        if table["planned"].to_numpy().any():
            hosts = Groups.of(
                work.spark,
                partial(swaps.gather_hosts, how),
                tasks,
                Pools.plan(table, seed).count,
            )
            pools = hosts.run(partial(swaps.swap_pool, Parts(folder, key), how, exclusions))
        outcomes = _no_outcomes(len(table))
        if not pools:  # There was no host at all.
            outcomes["planned"] += table["planned"].to_numpy()
        for pool in pools:
            for name in outcomes:
                own = getattr(pool, name)
                outcomes[name][list(own)] = list(own.values())
        facts = {
            "rows": [pool.written.total() for pool in pools],
            "passed": sum((pool.passed for pool in pools), Counter[str]()),
            "spent": sum(pool.spent for pool in pools),
        }
        return [Parts(folder, key).write(pa.table(outcomes)), *(pool.file for pool in pools)], facts

    return work.cache.stage("swaps", key, compute)
