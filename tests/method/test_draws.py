from collections import Counter

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.method.swaps.draws import shuffled
from entaug.lib.method.swaps.pools import POOL_HOSTS, Pools


@given(st.integers(0, 200), st.integers(0, 2**63))
def test_a_draw_never_repeats(count, seed):
    assert sorted(shuffled(count, seed)) == list(range(count))


def test_every_order_is_about_as_likely():
    orders = Counter(tuple(shuffled(3, seed)) for seed in range(6000))
    assert len(orders) == 6
    assert all(880 < count < 1120 for count in orders.values())


def test_pools_stay_bounded_when_one_name_has_most_mentions():
    counts = [900_000, *[100] * 1000]
    entities = pa.table(
        {"entity": range(1001), "tag": ["LOC"] * 1001, "hosts": counts, "planned": [100] * 1001}
    )
    mentions = pa.table(
        {
            "entity": np.repeat(np.arange(1001), counts),
            "pair": np.random.default_rng(0).integers(0, 2**62, 10**6),
        }
    )
    pools = Pools.plan(entities, seed=1)
    chosen = pools.choose(mentions)
    hosts = np.bincount(chosen["pool"].to_numpy())
    assert len(hosts) == pools.count == len(set(pools.of_entities())) > 1
    assert hosts.min() > 0.9 * POOL_HOSTS
    assert hosts.max() < 2 * POOL_HOSTS
    assert abs(np.mean(chosen["row"].to_numpy() == 0) - 0.9) < 0.01
