"""A dictionary entry, and the table of them that the stages hand on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa

from entaug.lib.hashing import pair_hash
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.view import plain

PER, LOC, ORG, TERM = "PER", "LOC", "ORG", "TERM"
WORK = "WORK"  # A title or a product: a name that never changes, and takes no article.
MAX_ENTRIES = 5_000_000
MAX_NAME_LENGTH = 500

SCHEMA = pa.schema(
    [
        ("entity", pa.int64()),
        ("source", pa.string()),
        ("target", pa.string()),
        ("tag", pa.string()),
        ("certainty", pa.float64()),
        ("mined", pa.bool_()),
        ("taught", pa.bool_()),
        ("forms", pa.string()),
    ]
)


class Entry(NamedTuple):
    source: str
    target: str
    tag: str = ""  # Empty until it is typed.
    certainty: float = 1.0
    mined: bool = False
    taught: bool = False  # By --teach, which promises it some pairs.
    forms: str = ""  # Those that the user lists, or the miner saw. See forms.py.


@lru_cache(1 << 16)
def entity_id(source: str, target: str = "") -> int:
    """An id that holds across dictionaries. With no target: the name, translated in no known way."""
    return pair_hash(source, target)


def to_table(entries: Iterable[Entry]) -> pa.Table:
    """Sorted by name, so that the order of a glossary's rows changes nothing."""
    return table_of([(entity_id(entry.source, entry.target), *entry) for entry in sorted(entries)], SCHEMA)


def from_table(table: pa.Table) -> list[Entry]:
    return [Entry(*row) for row in rows_of(table, *Entry._fields)]


@dataclass(frozen=True)
class Rejections:
    """Entries that the user never wants. A row with no target stands for every entry with that name, on either side."""

    rows: frozenset[tuple[str, str]] = frozenset()
    added: frozenset[tuple[str, str]] = frozenset()  # By this run.
    unmatched: frozenset[tuple[str, str]] = frozenset()  # Of those: a likely slip.

    def __contains__(self, entry: Entry) -> bool:
        return bool(self.rows) and not (entry.taught or self.rows.isdisjoint(_rows_for(entry)))

    def tried_on(self, entries: Iterable[Entry]) -> "Rejections":
        matched = {row for entry in entries for row in _rows_for(entry)} if self.unmatched else set()
        return replace(self, unmatched=self.unmatched - matched)

    def doubts(self) -> list[str]:
        names = ", ".join(" → ".join(filter(None, row)) for row in sorted(self.unmatched)[:10])
        return (
            [f"--reject matches no entry with: {names}. Write names as entities.tsv has them."]
            if names
            else []
        )


def _rows_for(entry: Entry) -> list[tuple[str, str]]:
    source, target = plain(entry.source), plain(entry.target)
    return [(source, target), (source, ""), (target, "")]
