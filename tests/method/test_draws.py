from collections import Counter

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.hashing import mix
from entaug.lib.method.swaps.order import in_drawn_order
from entaug.lib.method.swaps.pools import Pools


def keys(count):
    return mix(np.arange(count), 0)


@given(st.integers(0, 200), st.integers(0, 2**63), st.integers(0, 300))
def test_a_draw_never_repeats_and_new_hosts_leave_the_order_of_the_old_ones(count, seed, expected):
    order = list(in_drawn_order(keys(count), seed, expected))
    assert sorted(order) == list(range(count))
    assert [at for at in in_drawn_order(keys(count + 20), seed, 5) if at < count] == order


def test_every_host_is_about_as_likely_to_come_first():
    firsts = Counter(next(in_drawn_order(keys(6), seed, 1)) for seed in range(6000))
    assert len(firsts) == 6
    assert all(880 < count < 1120 for count in firsts.values())


def test_few_entities_change_their_pool_where_a_new_one_begins():
    def pools(planned):
        table = {
            "entity": range(1000),
            "tag": ["LOC"] * 1000,
            "hosts": [1000] * 1000,
            "certainty": [1.0] * 1000,
            "planned": [planned] * 1000,
        }
        return Pools.plan(pa.table(table), seed=1)

    before, after = pools(199), pools(201)
    assert after.count == before.count + 1
    assert np.mean(before.of_entities() != after.of_entities()) < 0.05


def test_pools_stay_bounded_when_one_name_has_most_mentions():
    counts = [900_000, *[100] * 1000]
    entities = pa.table(
        {"entity": range(1001), "tag": ["LOC"] * 1001, "hosts": counts, "planned": [290] * 1001}
        | {"certainty": [1.0] * 1001}
    )
    mentions = pa.table(
        {
            "entity": np.repeat(np.arange(1001), counts),
            "pair": np.random.default_rng(0).integers(0, 2**62, 10**6),
        }
    )
    pools = Pools.plan(entities, seed=1)
    chosen = pools.choose(pools.with_rows(mentions))
    hosts = np.bincount(chosen["pool"].to_numpy())
    assert len(hosts) == pools.count == len(set(pools.of_entities())) > 1
    assert 10 * 290 < hosts.min() <= hosts.max() < len(mentions) / 20
    assert abs(np.mean(chosen["row"].to_numpy() == 0) - 0.9) < 0.01
