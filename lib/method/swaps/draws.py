"""Drawing hosts from one pool until each entity has its mentions, or the pool's share of the budget is spent."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.languages.slots import Pass
from entaug.lib.method.sizes import Budget, within
from entaug.lib.method.swaps.hosts import Entity
from entaug.lib.method.swaps.names import Languages, as_title, entity_by_row
from entaug.lib.method.swaps.order import Hosts, Turn, in_drawn_order
from entaug.lib.method.swaps.packing import Packer, Pair
from entaug.lib.rows import table_of
from entaug.lib.text.column import Ints

# What a draw needs of the entity table.
SIZES = ["need", "promised", "least", "planned"]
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
    *SIZES,
]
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
# One sentence hosts at most this share of a run's mentions, or this many if that is more.
_SHARE_OF_A_HOST, _USES_OF_ANY_HOST = 0.005, 10
_MENTIONS_TRIED, _TO_BE_SAFE = 3000, 0.97


class NewPair(NamedTuple):
    pair: Pair
    row: int  # Of the entity whose pair it is.
    host: int
    further: list[tuple[int, int]]  # The rows of the other new names, each with the old one's.

    @property
    def rows(self) -> list[int]:
        """Of all its new names."""
        return [self.row, *[row for row, _ in self.further]] if self.further else [self.row]


@dataclass
class Drawn:
    swaps: list[NewPair] = field(default_factory=list)
    planned: Counter[int] = field(default_factory=Counter)  # By the entity's row.
    obstacles: dict[int, str] = field(
        default_factory=dict
    )  # Of one that ran out of hosts: why most did not fit.
    passed: Counter[str] = field(default_factory=Counter)
    spent: float = 0

    def continued(self) -> "Drawn":
        """A copy to add to, which may be thrown away."""
        return Drawn(**{name: copy(value) for name, value in vars(self).items()})


@dataclass(frozen=True)
class Rules:
    languages: Languages
    seed: int
    borrowers: bool = False  # Whether the pool is for names that take the hosts of other tags.
    names_per_pair: int = 1  # With more, the pool must have the column `others`.
    cheap_first: bool = False


class Draws:
    def __init__(self, entities: pa.Table, pool: pa.Table, rules: Rules, exclusions: Exclusions) -> None:
        """The pool must be `distinct`."""
        self._entities, self._pool, self._rules, self._exclusions = entities, pool, rules, exclusions
        self._name_at = entity_by_row(entities, rules.languages, rules.borrowers)
        self._ids, self._tags = entities["entity"].to_numpy(), entities["tag"].to_pylist()
        self._hosts = Hosts(pool, rules.languages, self._name_at, self._ids)
        self._most_uses = max(_USES_OF_ANY_HOST, _SHARE_OF_A_HOST * entities["planned"].to_numpy().sum())
        self._turns = cache(self._turns_of)
        self._latest: tuple[Drawn, _Made] | None = None  # A wave mostly goes on from the last one.

    def draw(self, rows: Ints, budget: Budget) -> Drawn:
        """For the entities in these rows. What a mention costs shows only in the pairs, so they come in waves.

        A trial shows the cost, and the first wave spends nearly all. One that passes the budget is drawn anew.
        """
        needs, promised, least, planned = (self._entities[column].to_numpy()[rows] for column in SIZES)
        drawn, given, cost = self._wave(Drawn(), rows, promised, budget), promised, 1.0
        if math.isfinite(budget.amount):
            trial = within(_MENTIONS_TRIED, planned, least, needs)
            cost = self._wave(Drawn(), rows, trial, budget).spent / max(trial.sum(), 1) or cost
        while True:
            affordable, is_open = (
                max(budget.amount - drawn.spent, 0) / cost,
                ~np.isin(rows, [*drawn.obstacles]),
            )
            wanted, lacking = ((np.maximum(sizes - given, 0)) * is_open for sizes in (planned, least))
            limit = affordable if wanted.sum() <= affordable else math.ceil(_TO_BE_SAFE * affordable)
            if not (more := within(min(limit, affordable), wanted, lacking, needs)).any():
                return drawn
            wave = self._wave(drawn, rows, more, budget)
            if wave.spent <= budget.amount:
                drawn, given = wave, given + more
            else:
                cost = max((wave.spent - drawn.spent) / more.sum(), cost / _TO_BE_SAFE)

    def _wave(self, before: Drawn, rows: Ints, sizes: Ints, budget: Budget) -> Drawn:
        """In each round, every entity that still lacks mentions gets a pair, whose other seats go to others."""
        drawn, hosts = before.continued(), self._hosts
        left = {row: size for row, size in zip(rows.tolist(), sizes.tolist(), strict=True) if size}
        drawn.planned.update(left)
        made = (
            self._latest[1]
            if self._latest and self._latest[0] is before
            else _Made(hosts.lines, before.swaps)
        )
        self._latest = drawn, made
        packer = Packer(left, self._ids, self._tags, self._name_at, self._rules.names_per_pair)
        pairs = {row: self._pairs_of(row, size, made, drawn) for row, size in left.items()}
        while pairs := {row: own for row, own in pairs.items() if left[row]}:
            for row, own in list(pairs.items()):
                if not (left[row] and (swap := next(own, None))):
                    del pairs[row]
                    continue
                seed = int(hosts.keys[swap.host]) ^ int(self._ids[row])
                taken = made.names[hosts.lines[swap.host]]
                pair, further = packer.fill(
                    hosts.pairs[swap.host], swap.pair, row, hosts.seats(swap.host), taken, seed
                )
                if further and not (pair in made.pairs or self._exclusions.match(*pair)):
                    swap = NewPair(pair, row, swap.host, further)
                made.add(swap)
                packer.count(swap.rows)
                drawn.swaps.append(swap)
                drawn.spent += self._rules.languages[1].count_words(swap.pair[1]) if budget.is_in_words else 1
        return drawn

    def _turns_of(self, tag: str) -> list[Turn]:
        hosts = self._hosts
        if self._rules.borrowers:
            return hosts.nearest_first(tag)
        own = [at for at, owner in enumerate(hosts.owners) if self._tags[owner] == tag]
        return (
            hosts.cheapest_first(own, self._rules.names_per_pair)
            if self._rules.cheap_first
            else [hosts.turn(own)]
        )

    def _pairs_of(self, row: int, size: int, made: "_Made", drawn: Drawn) -> Iterator[NewPair]:
        """With the hosts that take the name, for as long as more are asked for."""
        hosts, passed, own = self._hosts, Counter[str](), self._name_at(row)
        turns = self._turns(own.source.tag if self._rules.borrowers else self._tags[row])
        seed = int(self._ids[row]) ^ self._rules.seed
        for new, most in self._attempts(own, self._entities["taught"][row].as_py()):
            order = (turn.rows[at] for turn in turns for at in in_drawn_order(turn.keys, seed, 2 * size + 16))
            others = (
                at for at in order if hosts.owners[at] != row and row not in made.names[hosts.lines[at]]
            )
            for at in islice(others, _LEAST_TRIES + _TRIES_PER_PAIR * size):
                host = Pass.OVERUSED if made.uses[hosts.lines[at]] >= most else hosts.host(at)
                pair = host if isinstance(host, Pass) else host.swap(new)
                if not isinstance(pair, Pass) and (pair in made.pairs or self._exclusions.match(*pair)):
                    pair = Pass.DUPLICATE if pair in made.pairs else Pass.EXCLUDED
                if isinstance(pair, Pass):
                    passed[str(pair)] += 1
                    drawn.passed[str(pair)] += 1
                else:
                    yield NewPair(pair, row, at, [])
        drawn.obstacles[row] = max(passed, key=passed.__getitem__, default="")

    def _attempts(self, new: Entity, is_taught: bool) -> Iterator[tuple[Entity, float]]:
        """A taught name must get its pairs: in hosts that have had their share too, and at last in quotes."""
        yield new, self._most_uses
        if is_taught:
            yield new, math.inf
            languages = self._rules.languages
            if not new.source.text.startswith(languages[0].quotes[0]) and (title := as_title(new, languages)):
                yield from ((title, self._most_uses), (title, math.inf))

    def table(self, swaps: list[NewPair]) -> pa.Table:
        """The `extras` of a host come along."""
        hosts = self._hosts
        texts = cache(lambda row: [self._entities[side][row].as_py() for side in ("source", "target")])
        rows = [
            (
                *pair,
                *texts(row),
                hosts.lines[at],
                *texts(hosts.owners[at]),
                [(*texts(new), *texts(old)) for new, old in further],
            )
            for pair, row, at, further in swaps
        ]
        table = table_of(rows, SYNTHETIC)
        if "extras" in self._pool.column_names:
            extras = self._pool["extras"].take(pa.array([swap.host for swap in swaps], pa.int64()))
            for extra, column in zip(extras.type, extras.flatten(), strict=True):
                table = table.append_column(extra.name, column)
        return table


class _Made:
    """What must not come again: a pair, a name in one line, and a line too often."""

    def __init__(self, lines: list[int], swaps: list[NewPair]) -> None:
        self._lines, self.pairs, self.uses = lines, set[Pair](), defaultdict[int, int](int)
        self.names: dict[int, set[int]] = defaultdict(set)  # By line, the rows of its new names.
        for swap in swaps:
            self.add(swap)

    def add(self, swap: NewPair) -> None:
        line = self._lines[swap.host]
        self.pairs.add(swap.pair)
        self.uses[line] += 1
        self.names[line].update(swap.rows)
