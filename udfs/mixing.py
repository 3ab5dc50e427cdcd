"""Tasks that shuffle the training pairs."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from entaug.lib.formats.outputs.output import Pairs
from entaug.lib.hashing import mix
from entaug.lib.storage.location import Location
from entaug.udfs.parts import Parts


def deal(seed: int, piles: int, task: tuple[int, Pairs]) -> tuple[pa.Table, NDArray[np.int64]]:
    """Each pair draws a place by its line's number. A pile is a range of places, so their number changes no order."""
    first, part = task
    table = pa.concat_tables(part.tables())
    places = mix(first + np.arange(len(table)), seed)
    pile = ((places >> np.uint64(32)) * np.uint64(piles)) >> np.uint64(32)
    return table.append_column("place", [places]), pile.astype(np.int64)


def sort_pile(parts: Parts, pile: pa.Table) -> tuple[Location, int]:
    return parts.write(pile.sort_by("place").drop_columns("place")), len(pile)
