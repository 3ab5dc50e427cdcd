"""The entries that a model gets wrong, the costliest first: a glossary to translate with, or to teach."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from rapidfuzz.distance import OSA

from entaug.lib.formats.cells import escape, tsv_bytes
from entaug.lib.method.small import SURE_COUNT

COLUMNS = ("source", "target", "tag", "count", "model_accuracy", "model_writes", "example")
_MOST_RIGHT = 0.5
_CAUTION = 3  # A wrong entry looks missed too, so its cost is multiplied by its certainty to this power.


def missed_entries(entities: pa.Table) -> list[dict[str, Any]]:
    """A name is there once, with its commonest translation."""
    name, accuracy = entities["name"].to_numpy(), entities["model_accuracy"].fill_null(1).to_numpy()
    by_name = np.lexsort((-entities["count"].to_numpy(), name))
    usual = by_name[np.unique(name[by_name], return_index=True)[1]]
    rows = entities.select([*COLUMNS, "example_output", "mined", "certainty"]).take(
        usual[accuracy[usual] <= _MOST_RIGHT]
    )
    names = set(
        entities["source"].filter(pc.is_in(entities["source"], rows["target"].combine_chunks())).to_pylist()
    )
    return sorted(
        (row for row in rows.to_pylist() if not (row["mined"] and _is_a_slip(row, names))),
        key=_cost,
        reverse=True,
    )


def _cost(row: dict[str, Any]) -> float:
    """Its mentions that go wrong, by how wrong they go."""
    distance = OSA.normalized_distance(_bare(row["model_writes"]), _bare(row["target"]))
    return float(
        row["count"] * (1 - row["model_accuracy"]) * max(distance, 0.1) * row["certainty"] ** _CAUTION
    )


def _is_a_slip(row: dict[str, Any], names: set[str]) -> bool:
    """A corpus is loose with accents and capitals, and has typos where the model rightly keeps a name: Vodaphone."""
    source, target, written = (_bare(row[column]) for column in ("source", "target", "model_writes"))
    is_doubtful = row["target"] in names or (row["count"] < SURE_COUNT and row["target"].isascii())
    return target == written or (written == source and is_doubtful and OSA.distance(source, target) <= 2)


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, anyascii(name).lower()))


def missed_bytes(rows: list[dict[str, Any]]) -> bytes:
    cells = ([escape(" ".join(str(row[column]).split())) for column in COLUMNS] for row in rows)
    return tsv_bytes([COLUMNS, *cells])
