"""Drawing hosts from one pool until each entity has its pairs."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.hashing import hash64, mix
from entaug.lib.languages.slots import Pass
from entaug.lib.method.swaps.borrowing import NEAREST
from entaug.lib.method.swaps.hosts import Entity, Host, host_of
from entaug.lib.method.swaps.names import Languages, as_title, entity_by_row
from entaug.lib.method.swaps.packing import SPANS, Packer, Pair, Seat
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.style import unpacked

# What a draw needs of the entity table.
ENTITIES = [
    "entity",
    "source",
    "target",
    "tag",
    "forms",
    "certainty",
    "usage",
    "count",
    "hosts",
    "taught",
    "wanted",
    "planned",
]
HOSTS = pa.schema(
    [
        ("pool", pa.int64()),
        ("row", pa.int32()),  # Of the entity that it mentions, in the entity table.
        ("pair", pa.int64()),
        ("host_line", pa.int64()),
        ("source", pa.string()),
        ("target", pa.string()),
        *((name, pa.int32()) for name in SPANS),
        ("styles", pa.string()),
    ]
)
_SWAP = ("entity_source", "entity_target", "replaced_source", "replaced_target")
SYNTHETIC = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "target", "entity_source", "entity_target")),
        ("host_line", pa.int64()),
        *((name, pa.string()) for name in ("replaced_source", "replaced_target")),
        ("further_swaps", pa.list_(pa.struct([(name, pa.string()) for name in _SWAP]))),
    ]
)
# A name that fits no host must not walk the whole pool: there may be a million such names.
_LEAST_TRIES, _TRIES_PER_PAIR = 1000, 100
_BATCH = 50_000
_LEAST_CHEAP = 1000  # Fewer hosts would recur so often that a model learns them by heart.
# One sentence hosts at most this share of a run's pairs, or this many if that is more.
_SHARE_OF_A_HOST, _USES_OF_ANY_HOST = 0.005, 10


def in_drawn_order(keys: NDArray[np.uint64], seed: int, expected: int) -> Iterator[int]:
    """The keys' positions by smallest hash, so that new keys leave the order of the others as it was.

    Only about `expected` are sorted at first, and more as they are taken.
    """
    hashes = keys * np.uint64(hash64(str(seed)) | 1)
    low, high = 0, 2**64 * (expected + 1) // max(len(keys), 1)
    while low < 2**64:
        width = min(high, 2**64) - low
        rows = np.flatnonzero(hashes - np.uint64(low) <= np.uint64(width - 1))
        yield from rows[np.argsort(hashes[rows], kind="stable")].tolist()
        low, high = high, 4 * high


class _Turn(NamedTuple):
    """Some hosts of a pool. A later turn serves once the earlier has run out."""

    rows: Sequence[int]
    keys: NDArray[np.uint64]


Turns = Sequence[_Turn]


class _Hosts:
    """A pool's hosts. Each is examined when it is first needed."""

    def __init__(
        self, pool: pa.Table, languages: Languages, name_at: Callable[[int], Entity], ids: NDArray[np.int64]
    ) -> None:
        self._languages, self._name_at = languages, name_at
        self.pairs, self._spans = list(rows_of(pool, "source", "target")), list(rows_of(pool, *SPANS))
        self.owners, self.lines = pool["row"].to_pylist(), pool["host_line"].to_pylist()
        self.keys = mix(pool["pair"].to_numpy() + ids[pool["row"].to_numpy()], 0)
        self._styles = pool["styles"].to_pylist()
        self._others = pool["others"].to_pylist() if "others" in pool.column_names else []
        self.host, self.seats = cache(self._host), cache(self._seats)

    def _examine(self, at: int, row: int, spans: Sequence[int]) -> Host | Pass:
        places = (spans[0], spans[1]), (spans[2], spans[3])
        return host_of(
            self._languages, self.pairs[at], places, self._name_at(row), unpacked(self._styles[at])
        )

    def _host(self, at: int) -> Host | Pass:
        return self._examine(at, self.owners[at], self._spans[at])

    def _seats(self, at: int) -> list[Seat]:
        others = (tuple(other.values()) for other in self._others[at])
        examined = ((self._examine(at, row, spans), row) for row, *spans in others)
        return [Seat(host, row) for host, row in examined if not isinstance(host, Pass)]

    def turn(self, rows: Sequence[int]) -> _Turn:
        return _Turn(rows, self.keys[np.asarray(rows, np.int64)])

    def nearest_first(self) -> dict[str, Turns]:
        """For each kind of borrower, the hosts of the nearest kinds first."""
        kinds = [self._name_at(owner).source.tag for owner in self.owners]
        groups = {group for nearest in NEAREST.values() for group in nearest}
        hosts = {group: self.turn([at for at, kind in enumerate(kinds) if kind in group]) for group in groups}
        return {kind: [hosts[group] for group in nearest] for kind, nearest in NEAREST.items()}

    def cheapest_first(self, most: float) -> Turns:
        """First the half of the usable hosts that has the fewest characters for each name that it can take."""
        costs = {
            at: sum(map(len, pair)) / min(1 + len(self.seats(at)), most)
            for at, pair in enumerate(self.pairs)
            if not isinstance(self.host(at), Pass)
        }
        cheap = sorted(costs, key=costs.__getitem__)[: max(len(costs) // 2, _LEAST_CHEAP)]
        return [self.turn(cheap), self.turn(sorted(set(range(len(self.pairs))).difference(cheap)))]


@dataclass
class Draws:
    entities: pa.Table
    languages: Languages
    exclusions: Exclusions
    seed: int
    borrowers: bool = False  # Whether the pool has hosts of every tag, for names that borrow them.
    names_per_pair: float = 1  # With more, the pool must have the column `others`.
    caution: float = 0
    # By the entity's row: its own pairs, other names' pairs that took it too, and why most hosts did not fit.
    written: dict[int, int] = field(default_factory=dict)
    carried: Counter[int] = field(default_factory=Counter)
    obstacles: dict[int, str] = field(default_factory=dict)
    passed: Counter[str] = field(default_factory=Counter)
    _uses: dict[int, int] = field(default_factory=lambda: defaultdict(int))  # By the host's line.

    def draw(self, pool: pa.Table, rows: list[int]) -> Iterator[pa.Table]:
        """The synthetic pairs of the entities in these rows. `extras` of a host come along.

        The pool must be `distinct`.
        """
        name_at = entity_by_row(self.entities, self.languages, self.borrowers)
        hosts = _Hosts(pool, self.languages, name_at, self.entities["entity"].to_numpy())
        packer = (
            Packer(self.entities, name_at, self.names_per_pair, self.caution)
            if self.names_per_pair > 1
            else None
        )
        by_kind = hosts.nearest_first() if self.borrowers else {}
        usual = hosts.cheapest_first(self.names_per_pair) if packer else [hosts.turn(range(len(pool)))]
        pending: list[tuple[object, ...]] = []
        used: list[int] = []

        texts = cache(lambda row: [self.entities[side][row].as_py() for side in ("source", "target")])
        most = max(_USES_OF_ANY_HOST, _SHARE_OF_A_HOST * self.entities["planned"].to_numpy().sum())
        columns = "entity", "planned", "taught"
        wanted = self.entities.select(columns).take(rows)
        for row, (entity, size, is_taught) in zip(rows, rows_of(wanted, *columns), strict=True):
            new, seed = name_at(row), entity ^ self.seed
            turns = by_kind.get(new.source.tag, usual)
            made: dict[Pair, int] = {}
            for name, limit in self._attempts(new, most, is_taught):
                if len(made) < size:
                    order = (
                        turn.rows[at]
                        for turn in turns
                        for at in in_drawn_order(turn.keys, seed, 4 * size + 16)
                    )
                    self._swap(hosts, order, row, name, size, limit, made)
            for pair, at in made.items():
                further: list[tuple[int, int]] = []
                if packer:
                    packed = packer.fill(
                        hosts.pairs[at], pair, row, hosts.seats(at), int(hosts.keys[at]) ^ seed
                    )
                    pair, further = (pair, []) if self.exclusions.match(*packed[0]) else packed
                    self.carried.update(other for other, _ in further)
                swaps = [(*texts(other), *texts(old)) for other, old in further]
                pending.append((*pair, *texts(row), hosts.lines[at], *texts(hosts.owners[at]), swaps))
                used.append(at)
            if len(pending) >= _BATCH:
                yield _with_extras(pending, pool, used)
                pending, used = [], []
        if pending:
            yield _with_extras(pending, pool, used)

    def _attempts(self, new: Entity, most: float, is_taught: bool) -> Iterator[tuple[Entity, float]]:
        """A taught name must get its pairs: in hosts that have had their share too, and at last in quotes."""
        yield new, most
        if is_taught:
            yield new, math.inf
            is_quoted = new.source.text.startswith(self.languages[0].quotes[0])
            if not is_quoted and (title := as_title(new, self.languages)):
                yield from ((title, most), (title, math.inf))

    def _swap(
        self,
        hosts: _Hosts,
        order: Iterable[int],
        row: int,
        new: Entity,
        size: int,
        most: float,
        made: dict[Pair, int],
    ) -> None:
        """Adds to `made` the new pairs of the first hosts that take the name."""
        taken, passed = {hosts.lines[at] for at in made.values()}, list[str]()
        others = (at for at in order if hosts.owners[at] != row and hosts.lines[at] not in taken)
        for at in islice(others, _LEAST_TRIES + _TRIES_PER_PAIR * size):
            host = Pass.OVERUSED if self._uses[hosts.lines[at]] >= most else hosts.host(at)
            pair = host if isinstance(host, Pass) else host.swap(new)
            if isinstance(pair, Pass):
                passed.append(pair)
            elif pair in made or self.exclusions.match(*pair):
                passed.append(Pass.DUPLICATE if pair in made else Pass.EXCLUDED)
            else:
                made[pair] = at
                taken.add(hosts.lines[at])
                self._uses[hosts.lines[at]] += 1
            if len(made) == size:
                break
        self.written[row] = len(made)
        self.passed.update(passed)
        if len(made) == size:
            self.obstacles.pop(row, None)
        elif passed:
            self.obstacles.setdefault(row, str(Counter(passed).most_common(1)[0][0]))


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
