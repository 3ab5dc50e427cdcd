"""Mined entries that the counts of the whole corpus do not bear out."""

import itertools

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from entaug.lib.entries import ORG
from entaug.lib.mining.certainty import with_counts

Rows = NDArray[np.bool_]
_LEAST_SHARE_OF_ENTRY = 0.1
_LEAST_SHARE_OF_NAME = 0.3


def strays(entities: pa.Table, min_count: int) -> dict[str, Rows]:
    """The rows to drop, by reason. An entry that the user gave is never among them."""
    name, count, occurrences, mined = (
        entities[column].to_numpy() for column in ("name", "count", "occurrences", "mined")
    )
    variant, count = _variants(entities, mined)
    rare = mined & ~variant & (count < min_count)
    # 银行 is Bank of China now and then, but mostly it is something else. The shares are of different
    # totals, since an adjective may be how a name is most often translated.
    explained = np.bincount(name, count * ~variant)[name]
    seldom = (count < _LEAST_SHARE_OF_ENTRY * explained) | (explained < _LEAST_SHARE_OF_NAME * occurrences)
    return {
        "variant_of_another_entry": variant,
        "too_few_mentions": rare,
        "seldom_the_translation": mined & seldom & ~variant & ~rare,
    }


def _variants(entities: pa.Table, mined: Rows) -> tuple[Rows, NDArray[np.int64]]:
    """Of two translations, one inside the other, one is the name: Xi Jinping, not Xi, but Trump, not
    Donald Trump. That is the more frequent, unless its length is far from usual for the source's.

    Also returns the counts, with those of a dropped longer variant given to the name inside it.
    """
    count, targets = entities["count"].to_numpy().copy(), entities["target"].to_pylist()
    lengths = [pc.utf8_length(entities[side]).to_numpy() for side in ("source", "target")]
    ratio = np.log(lengths[1] / lengths[0])
    merit = np.log(count + 1) - 2 * np.abs(ratio - np.median(ratio))
    variant = np.zeros(len(count), bool)
    names, tags = entities["name"].to_pylist(), entities["tag"].to_pylist()
    for _, rows in itertools.groupby(np.flatnonzero(mined).tolist(), key=names.__getitem__):
        for better, worse in itertools.combinations(sorted(rows, key=lambda row: -merit[row]), 2):
            kept, other = _plain(targets[better]), _plain(targets[worse])
            # An organization goes by its full name as well as by its short one.
            in_full = tags[worse] == ORG and len(other) > len(kept)
            if not (variant[better] or variant[worse] or in_full) and (kept in other or other in kept):
                variant[worse] = True
                count[better] += count[worse] * (targets[better] in targets[worse])
    return variant, count


def _plain(name: str) -> str:
    """Letter case makes a variant too. US and U.S. are two translations, since writers keep to one."""
    plain = f"{name} ".replace(". ", " ").strip().replace("’", "'").casefold()
    return f" {plain} " if name[0] < "\u2e80" else plain  # Whole words, where words have spaces.


def recounted(entities: pa.Table) -> pa.Table:
    """With each mined entry's certainty lowered if its name mostly stands with none of its translations."""
    name, count, occurrences, mined, certainty = (
        entities[column].to_numpy() for column in ("name", "count", "occurrences", "mined", "certainty")
    )
    explained = (np.bincount(name, count)[name] + 1) / (occurrences + 1)
    certainty = np.where(mined, with_counts(certainty, explained), certainty)
    return entities.set_column(entities.column_names.index("certainty"), "certainty", [certainty])
