"""Tasks that gather hosts and swap."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from entaug.lib.corpus.blocks import Block
from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.corpus.spool import conform
from entaug.lib.languages import language
from entaug.lib.method.scan import possible_hosts
from entaug.lib.method.swaps.draws import ENTITIES, HOSTS, SYNTHETIC, Draws, distinct
from entaug.lib.method.swaps.guesses import guessed_usage, nouns_of
from entaug.lib.method.swaps.packing import OTHERS, SPANS, others_in
from entaug.lib.method.swaps.pools import Pools, shortest
from entaug.lib.storage.location import Location
from entaug.udfs.parts import Parts


@dataclass(frozen=True)
class Swapping:
    entities: Location
    source_lang: str
    target_lang: str
    seed: int
    short_hosts: float
    extras: pa.Schema
    borrowers: bool
    names_per_pair: float
    caution: float

    @property
    def host_schema(self) -> pa.Schema:
        extras = [("extras", pa.struct(list(self.extras)))] if self.extras.names else []
        return pa.schema([*HOSTS, *extras, *([("others", OTHERS)] if self.names_per_pair > 1 else [])])


@dataclass(frozen=True)
class Swapped:
    file: Location
    written: dict[int, int]  # By the entity's row.
    carried: Counter[int]
    passed: Counter[str]
    obstacles: dict[int, str]


@lru_cache(1)
def _plan(file: Location, seed: int, borrowers: bool) -> tuple[pa.Table, Pools]:
    table = file.read_table(ENTITIES).combine_chunks()
    return table, Pools.plan(table, seed, borrowers)


def gather_hosts(
    swapping: Swapping, blocks: Sequence[tuple[Block, Location]]
) -> tuple[pa.Table, NDArray[np.int64]]:
    hosts = pa.concat_tables(_hosts_in(swapping, block, mentions) for block, mentions in blocks)
    return hosts, hosts["pool"].to_numpy()


def _hosts_in(swapping: Swapping, block: Block, mentions: Location) -> pa.Table:
    found = mentions.read_table(["line", "pair", "entity", *SPANS, "fault", "styles"])
    found = possible_hosts(found.filter(~np.isin(found["line"].to_numpy(), block.left_out)))
    pools = _plan(swapping.entities, swapping.seed, swapping.borrowers)[1]
    chosen = pools.choose(found)
    if not len(chosen):
        return swapping.host_schema.empty_table()
    lines = chosen["line"].to_numpy()
    added = {
        "host_line": lines.astype(np.int64) + block.first + 1,
        "source": block.source.take(lines),
        "target": block.target.take(lines),
    }
    if swapping.names_per_pair > 1:  # About half of the mentions take no other name.
        added["others"] = others_in(chosen, pools.with_rows(found), 2 * math.ceil(swapping.names_per_pair))
    if swapping.extras.names:
        own = block.extras.read_table().take(lines) if block.extras else pa.table({})
        added["extras"] = (
            conform(own, swapping.extras, len(lines)).combine_chunks().to_batches()[0].to_struct_array()
        )
    schema = swapping.host_schema
    return pa.table([added[name] if name in added else chosen[name] for name in schema.names], schema=schema)


def swap_pool(parts: Parts, swapping: Swapping, exclusions: Exclusions, hosts: pa.Table) -> Swapped:
    table, pools = _plan(swapping.entities, swapping.seed, swapping.borrowers)
    rows = np.flatnonzero(
        (pools.of_entities() == hosts["pool"][0].as_py()) & (table["planned"].to_numpy() > 0)
    )
    draws = Draws(
        table,
        (language(swapping.source_lang), language(swapping.target_lang)),
        exclusions,
        swapping.seed,
        swapping.borrowers,
        swapping.names_per_pair,
        swapping.caution,
    )
    schema = pa.schema([*SYNTHETIC, *swapping.extras])
    file = parts.new()
    with file.create() as stream, pq.ParquetWriter(stream, schema) as writer:
        for pairs in draws.draw(shortest(distinct(hosts), swapping.short_hosts), rows.tolist()):
            writer.write_table(pairs.cast(schema))
    return Swapped(
        file,
        draws.written,
        draws.carried,
        Counter({str(reason): n for reason, n in draws.passed.items()}),
        draws.obstacles,
    )


def guess_usage(langs: tuple[str, str], task: tuple[list[Block], pa.Table]) -> list[str]:
    blocks, names = task
    languages = language(langs[0]), language(langs[1])
    nouns = []
    for own, side in zip(languages, ("source", "target"), strict=True):
        sentences = (line for block in blocks if own.has_noun_genders for line in getattr(block, side).all())
        nouns.append(nouns_of(own, sentences, names[side].to_pylist()))
    return guessed_usage(names, languages, nouns)
