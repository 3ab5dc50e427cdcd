"""Mined entries that the counts of the whole corpus do not bear out."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_LEAST_SHARE_OF_ENTRY = 0.05
_LEAST_SHARE_OF_NAME = 0.25


def strays(entities: pa.Table, min_count: int) -> dict[str, NDArray[np.bool_]]:
    """The rows to drop, by reason. An entry that the user gave is never among them."""
    name, count, occurrences, mined = (
        entities[c].to_numpy() for c in ("name", "count", "occurrences", "mined")
    )
    rare = mined & (count < min_count)
    # "Bank" is Bank of China now and then, but mostly it is something else.
    explained = np.bincount(name, count)[name]
    seldom = (count < _LEAST_SHARE_OF_ENTRY * occurrences) | (explained < _LEAST_SHARE_OF_NAME * occurrences)
    return {"too_few_mentions": rare, "seldom_the_translation": mined & seldom & ~rare}
