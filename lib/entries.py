"""A dictionary entry, and the table of them that the stages hand on."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa

from entaug.lib.hashing import pair_hash
from entaug.lib.rows import rows_of, table_of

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
    ]
)


class Entry(NamedTuple):
    source: str
    target: str
    tag: str = ""  # Empty until it is typed.
    certainty: float = 1.0
    mined: bool = False
    taught: bool = False  # By --teach, which promises it some pairs.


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
    """Entries that the user never wants. One with no target stands for every translation of its name."""

    rows: frozenset[tuple[str, str]] = frozenset()

    def __contains__(self, entry: Entry) -> bool:
        return not entry.taught and (
            (entry.source, entry.target) in self.rows or (entry.source, "") in self.rows
        )
