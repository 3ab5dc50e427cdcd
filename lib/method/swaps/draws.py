"""Drawing hosts from one pool until each entity has its pairs."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import Pass
from entaug.lib.method.swaps.guests import NEAREST
from entaug.lib.method.swaps.hosts import Entity, Host, host_of
from entaug.lib.method.swaps.names import entities_at
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.style import unpacked

HOSTS = pa.schema(
    [
        ("pool", pa.int64()),
        ("row", pa.int32()),  # Of the entity that it mentions, in the entity table.
        ("pair", pa.int64()),
        ("host_line", pa.int64()),
        ("source", pa.string()),
        ("target", pa.string()),
        *((name, pa.int32()) for name in ("start", "end", "target_start", "target_end")),
        ("styles", pa.string()),
    ]
)
SYNTHETIC = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "target", "entity_source", "entity_target")),
        ("host_line", pa.int64()),
        *((name, pa.string()) for name in ("replaced_source", "replaced_target")),
    ]
)
# A name that fits no host must not walk the whole pool: there may be a million such names.
_LEAST_TRIES, _TRIES_PER_PAIR = 1000, 100
_BATCH = 50_000


def shuffled(count: int, seed: int) -> Iterator[int]:
    """0 to count − 1 in a uniform random order, at the cost of only those that are taken."""
    uniform = random.Random(seed).random  # The one method that Python keeps the same in every version.
    moved: dict[int, int] = {}
    for at in range(count):
        other = at + int(uniform() * (count - at))
        yield moved.get(other, other)
        moved[other] = moved.get(at, at)


class _Order:
    """The order in which a name tries a pool's hosts: at random and, for a guest, the nearest kinds first."""

    def __init__(self, kinds: list[str], guests: bool) -> None:
        self._everyone = range(len(kinds))
        groups = {group for nearest in NEAREST.values() for group in nearest} if guests else ()
        self._hosts = {group: [at for at, kind in enumerate(kinds) if kind in group] for group in groups}

    def of(self, kind: str, seed: int) -> Iterator[int]:
        turns: list[Sequence[int]] = (
            [self._hosts[own] for own in NEAREST[kind]] if self._hosts else [self._everyone]
        )
        for hosts in turns:
            yield from map(hosts.__getitem__, shuffled(len(hosts), seed))


@dataclass
class Draws:
    entities: pa.Table
    languages: tuple[Language, Language]
    exclusions: Exclusions
    seed: int
    guests: bool = False  # Whether the pool has hosts of every tag, for names that borrow them.
    written: dict[int, int] = field(default_factory=dict)  # By the entity's row.
    passed: Counter[str] = field(default_factory=Counter)
    obstacles: dict[int, str] = field(
        default_factory=dict
    )  # For a row that fell short, the commonest reason.

    def draw(self, pool: pa.Table, rows: list[int]) -> Iterator[pa.Table]:
        """The synthetic pairs of the entities in these rows. `extras` of a host come along."""
        pool = distinct(pool)
        texts = list(
            rows_of(pool, "source", "target", "start", "end", "target_start", "target_end", "styles")
        )
        owners, lines = pool["row"].to_pylist(), pool["host_line"].to_pylist()
        names = entities_at(self.entities, sorted({*rows, *owners}), self.languages, self.guests)
        order = _Order([names[owner].source.tag for owner in owners], self.guests)
        hosts: list[Host | Pass | None] = [None] * len(pool)  # Each is examined when first drawn.
        pending: list[tuple[object, ...]] = []
        used: list[int] = []

        wanted = self.entities.select(["entity", "planned"]).take(rows)
        for row, (entity, size) in zip(rows, rows_of(wanted, "entity", "planned"), strict=True):
            new, made, taken = names[row], set[tuple[str, str]](), set[int]()
            tries = _LEAST_TRIES + _TRIES_PER_PAIR * size
            passed: Counter[str] = Counter()
            for at in order.of(new.source.tag, entity ^ self.seed):
                if owners[at] == row or lines[at] in taken:
                    continue
                old, host = names[owners[at]], hosts[at]
                if host is None:
                    host = hosts[at] = self._examine(texts[at], old)
                pair = host if isinstance(host, Pass) else host.swap(new)
                if isinstance(pair, Pass):
                    passed[pair] += 1
                elif pair in made or self.exclusions.match(*pair):
                    passed[Pass.DUPLICATE if pair in made else Pass.EXCLUDED] += 1
                else:
                    made.add(pair)
                    taken.add(lines[at])
                    used.append(at)
                    pending.append(
                        (*pair, new.source.text, new.target.text, lines[at], old.source.text, old.target.text)
                    )
                tries -= 1
                if len(made) == size or not tries:
                    break
            self.written[row] = len(made)
            self.passed += passed
            if passed and len(made) < size:
                self.obstacles[row] = str(passed.most_common(1)[0][0])
            if len(pending) >= _BATCH:
                yield _with_extras(pending, pool, used)
                pending, used = [], []
        if pending:
            yield _with_extras(pending, pool, used)

    def _examine(self, host: tuple[str, str, int, int, int, int, str], old: Entity) -> Host | Pass:
        if self.exclusions.match(host[0], host[1]):
            return Pass.EXCLUDED
        return host_of(self.languages, host[:2], (host[2:4], host[4:6]), old, unpacked(host[6]))


def distinct(pool: pa.Table) -> pa.Table:
    """In an order that the partitioning does not touch, with the first of each set of copies."""
    pool = pool.sort_by([(name, "ascending") for name in ("pair", "row", "host_line", "start")])
    pair, row = pool["pair"].to_numpy(), pool["row"].to_numpy()
    return pool.filter([True, *((pair[1:] != pair[:-1]) | (row[1:] != row[:-1])).tolist()])


def _with_extras(rows: list[tuple[object, ...]], pool: pa.Table, used: list[int]) -> pa.Table:
    table = table_of(rows, SYNTHETIC)
    if "extras" in pool.column_names:
        extras = pool["extras"].take(used)
        for extra, column in zip(extras.type, extras.flatten(), strict=True):
            table = table.append_column(extra.name, column)
    return table
