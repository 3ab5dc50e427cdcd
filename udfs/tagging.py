"""Tasks that type names."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from entaug.lib.languages import language
from entaug.lib.mining.memory import ANSWERS, Remembering
from entaug.lib.mining.tagging import EVIDENCE, type_entries
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.taggers import Tagger
from entaug.lib.storage.cache import Stage
from entaug.lib.storage.location import Location
from entaug.udfs import models
from entaug.udfs.parts import Parts

Ids = NDArray[np.int64]
Languages = tuple[str, str]


def entries_in(evidence: Location) -> tuple[Ids, Ids]:
    """Each entry, and how often its name was seen."""
    table = evidence.read_table(["entity", "seen"])
    ids, first = np.unique(table["entity"].to_numpy(), return_index=True)
    return ids, table["seen"].to_numpy()[first]


class Batch(NamedTuple):
    model: ModelFiles
    earlier: Stage  # Its answers in the last run.
    evidence: Location
    ids: Ids


def ask(parts: Parts, langs: Languages, side: int, task: Batch) -> tuple[Location, Location, int]:
    """Returns the files of the typed entries, and of the tagger's answers, and how many of those are new."""
    tagger = Remembering(partial(models.tagger, task.model, langs, side), task.earlier.read(ANSWERS))
    evidence = task.evidence.read_table()
    evidence = evidence.filter(np.isin(evidence["entity"].to_numpy(), task.ids))
    return _typed(parts, langs, side, tagger, evidence), parts.write(tagger.answers()), tagger.asked


def _typed(parts: Parts, langs: Languages, side: int, tagger: Tagger, evidence: pa.Table) -> Location:
    return parts.write(type_entries(evidence, (language(langs[0]), language(langs[1])), side, tagger))


def type_mentions(
    parts: Parts, langs: Languages, side: int, model: ModelFiles, samples: pa.Table
) -> Location:
    names = pc.split_pattern(samples["name"], "\n")
    columns = [
        pc.list_element(names, 0),
        pc.list_element(names, 1),
        np.ones(len(samples)),
        samples["source"],
        samples["target"],
        [""] * len(samples),
        samples["seen"],
    ]
    return _typed(parts, langs, side, models.tagger(model, langs, side), pa.table(columns, schema=EVIDENCE))
