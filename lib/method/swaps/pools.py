"""Bounded pools of hosts.

Each mention of a tag joins one of that tag's pools, or none, by a hash of its text and the seed. Each
entity draws from one pool. A pool is a uniform sample, so the draw is uniform over the whole corpus,
yet only the pools' text is shuffled and no task holds more than one pool.
"""

import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from entaug.lib.hashing import mix

POOL_HOSTS = 20_000
# Most hosts do not fit a given name, so a pool holds this many for each pair of the largest size.
HOSTS_PER_PAIR = 40
# Over all pools, about one host for this many synthetic pairs, or the same sentences would recur.
PAIRS_PER_HOST = 2


def shortest(pool: pa.Table, share: float) -> pa.Table:
    """That share of a pool's hosts, and any others as short as the longest of them."""
    if share == 1:
        return pool
    lengths = sum(pc.utf8_length(pool[side]).to_numpy() for side in ("source", "target"))
    return pool.filter(lengths <= np.quantile(lengths, share, method="higher"))


@dataclass(frozen=True)
class Pools:
    """Each array has a value for each row of the entity table."""

    entities: pa.Array
    first: NDArray[np.int64]  # The first pool of the entity's tag.
    pools: NDArray[np.int64]  # How many that tag has.
    share: NDArray[np.float64]  # The share of that tag's mentions that join one.
    count: int
    seed: int

    @staticmethod
    def plan(entities: pa.Table, seed: int, shared: bool = False) -> "Pools":
        """With `shared`, all the tags count as one."""
        tags = pc.index_in(entities["tag"], entities["tag"].unique().sort()).to_numpy()
        tags = np.zeros_like(tags) if shared else tags
        mentions, planned = (
            np.bincount(tags, entities[column].to_numpy()) for column in ("hosts", "planned")
        )
        pool = max(POOL_HOSTS, HOSTS_PER_PAIR * (pc.max(entities["planned"]).as_py() or 0))
        hosts = np.minimum(mentions, np.maximum(pool, planned / PAIRS_PER_HOST)) * (planned > 0)
        pools = np.array([max(1, math.floor(size / pool)) for size in hosts], np.int64)
        first = np.cumsum(pools) - pools
        share = hosts / np.maximum(mentions, 1)
        ids = entities["entity"].combine_chunks()
        return Pools(ids, first[tags], pools[tags], share[tags], int(pools.sum()), seed)

    def of_entities(self) -> NDArray[np.int64]:
        return self.first + (mix(self.entities.to_numpy(), self.seed) % self.pools.astype(np.uint64)).astype(
            np.int64
        )

    def choose(self, mentions: pa.Table) -> pa.Table:
        """The mentions that join a pool, with that pool and their entity's row."""
        mentions = self.with_rows(mentions)
        rows = mentions["row"].to_numpy()
        draw = mix(mentions["pair"].to_numpy() ^ mentions["entity"].to_numpy(), self.seed)
        pool = self.first[rows] + (draw % self.pools[rows].astype(np.uint64)).astype(np.int64)
        chosen = (draw >> np.uint64(11)) / 2.0**53 < self.share[rows]
        return mentions.append_column("pool", [pool]).filter(chosen)

    def with_rows(self, mentions: pa.Table) -> pa.Table:
        rows = pc.index_in(mentions["entity"], self.entities)
        return mentions.append_column("row", rows).filter(rows.is_valid())
