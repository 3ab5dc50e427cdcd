"""Bounded pools of hosts.

Each mention of a tag has a place on a circle, by a hash of its text and the seed, and a pool is an arc of that
circle. Each entity draws from one pool. A pool is a uniform sample, so the draw is uniform over the whole corpus,
yet only the pools' text is shuffled and no task holds more than one pool. As the corpus grows, the arcs shrink a
little and a few entities move to a new pool. All the others keep their hosts.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from entaug.lib.hashing import uniform

POOL_HOSTS = 20_000
# Most hosts do not fit a given name, so a pool holds this many for each pair of the largest size.
HOSTS_PER_PAIR = 40
# Over all pools, about one host for this many synthetic pairs, or the same sentences would recur.
PAIRS_PER_HOST = 2
_GOLDEN = (5**0.5 - 1) / 2  # Arcs that start this far apart are evenly spread, however many there are.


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
    pools: NDArray[np.float64]  # How many that tag has. The last is for that fraction of its entities.
    share: NDArray[np.float64]  # The share of that tag's mentions that one pool holds.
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
        pools = np.maximum(np.minimum(mentions, planned / PAIRS_PER_HOST) / pool, 1)
        counts = np.ceil(pools).astype(np.int64)
        first, share = (
            np.cumsum(counts) - counts,
            np.minimum(pool / np.maximum(mentions, 1), 1) * (planned > 0),
        )
        ids = entities["entity"].combine_chunks()
        return Pools(ids, first[tags], pools[tags], share[tags], int(counts.sum()), seed)

    def of_entities(self) -> NDArray[np.int64]:
        """Jump consistent hashing, for a number of pools that need not be whole."""
        ids = self.entities.to_numpy()
        reached, following = np.ones(len(ids)), np.ones(len(ids))
        for jump in itertools.count():
            following = following / (1 - uniform(ids, self.seed + jump + 1))
            if not (moves := following < self.pools).any():
                break
            reached[moves] = following[moves]
        return self.first + np.ceil(reached).astype(np.int64) - 1

    def choose(self, mentions: pa.Table) -> pa.Table:
        """The mentions that join each pool, with that pool and their entity's row."""
        mentions = self.with_rows(mentions)
        rows = mentions["row"].to_numpy()
        place = uniform(mentions["pair"].to_numpy() ^ mentions["entity"].to_numpy(), self.seed)
        pools, share = self.pools[rows], self.share[rows]
        chosen = [
            np.flatnonzero((pool < pools) & ((place - pool * _GOLDEN) % 1 < share))
            for pool in range(math.ceil(self.pools.max()))
        ]
        taken, own = np.concatenate(chosen), np.repeat(np.arange(len(chosen)), list(map(len, chosen)))
        return mentions.take(taken).append_column("pool", [self.first[rows[taken]] + own])

    def with_rows(self, mentions: pa.Table) -> pa.Table:
        rows = pc.index_in(mentions["entity"], self.entities)
        return mentions.append_column("row", rows).filter(rows.is_valid())
