"""Which of the rarest mined names can be trusted with a few pairs."""

import numpy as np
import pyarrow as pa

from entaug.lib.dictionary.entries import Entry
from entaug.lib.sizes import apportion

MOST_CANDIDATES = 100_000
_MOST_WORDS = 3  # Longer ones are titles and lists more often than names.
_MOST_PAIRS = 3  # For one name: one sentence may be all that vouches for it.


def unknown(entries: list[Entry], known: pa.Table) -> list[Entry]:
    """The short ones that share no side with a known entry."""
    sources, targets = (set(known[side].to_pylist()) for side in ("source", "target"))
    return [
        entry
        for entry in entries
        if entry.source not in sources
        and entry.target not in targets
        and max(entry.source.count(" "), entry.target.count(" ")) < _MOST_WORDS
    ]


def appended(known: pa.Table, counted: pa.Table, least: int, pairs: int) -> pa.Table:
    """`known`, then the rare entries that the corpus bears out, sharing `pairs`. These have no difficulty."""
    count, occurrences = (counted[column].to_numpy() for column in ("count", "occurrences"))
    rare = counted.filter((count < least) & (2 * count > occurrences)).sort_by("entity")
    planned = apportion(min(pairs, _MOST_PAIRS * len(rare)), np.ones(len(rare)))
    # Their own pairs are no hosts, so they count no mention.
    rare = rare.drop_columns("count").append_column("count", [np.zeros(len(rare), np.int64)])
    return pa.concat_tables([known, rare.append_column("planned", [planned])], promote_options="default")
