"""Tasks that total the contexts."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from entaug.lib.method import entities
from entaug.lib.storage.location import Location
from entaug.udfs.parts import Parts


def tally_blocks(groups: int, files: Sequence[Location]) -> tuple[pa.Table, NDArray[np.int64]]:
    """Grouped by context as well as entity, so that a frequent name is spread over all the groups."""
    tallies = entities.tally(
        pa.concat_tables(file.read_table([*entities.TALLIED, "fault"]) for file in files)
    )
    entity, context, pair = (tallies[name].fill_null(0).to_numpy() for name in ("entity", "context", "pair"))
    return tallies, (entity ^ context ^ pair) % groups


def total_tallies(groups: int, tallies: pa.Table) -> tuple[pa.Table, NDArray[np.int64]]:
    histogram = entities.histogram(tallies)
    return histogram, histogram["entity"].to_numpy() % groups


def store_contexts(parts: Parts, histograms: pa.Table) -> Location:
    return parts.write(entities.summarize(histograms))
