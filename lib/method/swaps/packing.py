"""Several new names in one pair. Training pays for every token of a host, so its other names are swapped too."""

from collections.abc import Callable, Container, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import Postfix, Prefix

from entaug.lib.hashing import hash64, mix
from entaug.lib.languages.slots import Pass
from entaug.lib.method.swaps.hosts import Entity, Host
from entaug.lib.text.column import Ints

SPANS = ("start", "end", "target_start", "target_end")
# A host's other mentions. `row` is the entity's, in the entity table.
OTHERS = pa.list_(pa.struct([(name, pa.int32()) for name in ("row", *SPANS)]))
_TRIES = 4
Pair = tuple[str, str]


class Seat(NamedTuple):
    """Another mention in a host, which a name can take."""

    host: Host
    row: int


_Change = tuple[int, int, str]  # A span of the real sentence, and what replaces it.


def others_in(hosts: pa.Table, mentions: pa.Table, most: int) -> pa.Array:
    """For each host, up to `most` other mentions of its line. Both tables have a `row`; `mentions` is in line order."""
    lines, own = mentions["line"].to_numpy(), hosts["line"].to_numpy()
    first = np.searchsorted(lines, own)
    counts = np.minimum(np.searchsorted(lines, own, "right") - first, most + 1)
    host = np.repeat(np.arange(len(own)), counts)
    at = np.arange(len(host)) + np.repeat(first - np.cumsum(counts) + counts, counts)
    is_other = mentions["start"].to_numpy()[at] != hosts["start"].to_numpy()[host]
    fields = [mentions[field.name].to_numpy()[at[is_other]].astype(np.int32) for field in OTHERS.value_type]
    offsets = np.concatenate([[0], np.cumsum(np.bincount(host[is_other], minlength=len(own)))])
    values = pa.StructArray.from_arrays(fields, fields=list(OTHERS.value_type))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values)


class Packer:
    """Fills seats with names of their tag that still lack mentions."""

    def __init__(
        self,
        left: dict[int, int],
        ids: Ints,
        tags: Sequence[str],
        name_at: Callable[[int], Entity],
        most: int,
    ) -> None:
        """`left` has what each entity's row lacks, and is counted down."""
        self._left, self._tags, self._name_at, self._most = left, tags, name_at, most
        by_tag = {tag: [row for row in left if tags[row] == tag] for tag in {tags[row] for row in left}}
        self._open = {tag: (np.array(rows), mix(ids[rows], 0)) for tag, rows in by_tag.items() if most > 1}

    def count(self, rows: Iterable[int]) -> None:
        for row in rows:
            self._left[row] -= 1
            if not self._left[row] and (tag := self._tags[row]) in self._open:
                others, keys = self._open.pop(tag)
                self._open |= {tag: (others[others != row], keys[others != row])} if len(others) > 1 else {}

    def _drawn(self, tag: str, seed: int) -> int:
        """By rendezvous hashing: a small change of the names changes few draws."""
        rows, keys = self._open[tag]
        return int(rows[(keys * np.uint64(hash64(str(seed)) | 1)).argmin()])

    def fill(
        self, real: Pair, swapped: Pair, row: int, seats: Sequence[Seat], used: Container[int], seed: int
    ) -> tuple[Pair, list[tuple[int, int]]]:
        """`swapped` has the name in `row`. Returns it with further names, and their rows with the old ones'.

        The names in `used` have had this host.
        """
        changes: list[list[_Change]] = []
        taken, names = list[tuple[int, int]](), [self._name_at(row)]
        for seat in seats:
            tag, place = self._tags[seat.row], seat.host.source.slot.start
            for attempt in range(_TRIES if tag in self._open and len(names) < self._most else 0):
                new = self._drawn(tag, seed + _TRIES * place + attempt)
                if new in used or _overlaps(name := self._name_at(new), names):
                    continue
                if not isinstance(pair := seat.host.swap(name), Pass):
                    changes = changes or [[_change(real[at], swapped[at])] for at in (0, 1)]
                    more = [sorted([*changes[at], _change(real[at], pair[at])]) for at in (0, 1)]
                    if _are_apart(more[0]) and _are_apart(more[1]):
                        changes = more
                        taken.append((new, seat.row))
                        names.append(name)
                    break
        return ((_applied(real[0], changes[0]), _applied(real[1], changes[1])) if taken else swapped), taken


def _overlaps(name: Entity, others: list[Entity]) -> bool:
    source, target = name.source.text, name.target.text
    for other in others:
        one, two = other.source.text, other.target.text
        if source in one or one in source or target in two or two in target:
            return True
    return False


def _change(before: str, after: str) -> _Change:
    start = Prefix.similarity(before, after)
    same = Postfix.similarity(before[start:], after[start:])
    return start, len(before) - same, after[start : len(after) - same]


def _are_apart(changes: list[_Change]) -> bool:
    """Each swap was fitted to the real words beside it, so another must leave some of those."""
    return all(one[1] < following[0] for one, following in pairwise(changes))


def _applied(text: str, changes: list[_Change]) -> str:
    for start, end, new in reversed(changes):
        text = text[:start] + new + text[end:]
    return text
