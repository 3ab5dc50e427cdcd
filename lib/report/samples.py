"""Synthetic pairs to show, drawn at random."""

import random
from typing import Any

import pyarrow.parquet as pq

from entaug.lib.method.swaps.draws import SYNTHETIC
from entaug.lib.storage.location import Location

SHOWN = 60
_FILES_READ = 12


def sample_swaps(parts: list[tuple[Location, int]], seed: int) -> list[dict[str, Any]]:
    """Reads one row group from each of a few files, so the cost does not grow with the corpus."""
    rng = random.Random(seed)
    chosen = rng.sample(parts, min(len(parts), _FILES_READ))
    total = sum(rows for _, rows in chosen)
    samples = []
    for file, rows in chosen:
        with file.open() as stream:
            parquet = pq.ParquetFile(stream)
            table = parquet.read_row_group(rng.randrange(parquet.num_row_groups), SYNTHETIC.names)
        count = min(len(table), max(1, round(SHOWN * rows / total)))
        samples += table.take(rng.sample(range(len(table)), count)).to_pylist()
    rng.shuffle(samples)
    return samples
