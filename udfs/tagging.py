"""Tasks that type names."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from entaug.lib.entries import entity_id
from entaug.lib.languages import language
from entaug.lib.mining.contexts import Entries, Weights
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


def _evidence_of(files: list[Location], ids: Ids) -> pa.Table:
    tables = (file.read_table() for file in files)
    return pa.concat_tables(table.filter(np.isin(table["entity"].to_numpy(), ids)) for table in tables)


def ask(
    parts: Parts,
    langs: Languages,
    side: int,
    model: ModelFiles,
    earlier: Stage,
    task: tuple[list[Location], Ids],
) -> tuple[Location, Location, int]:
    """Returns the files of the typed entries, and of the tagger's answers, and how many of those are new."""
    tagger = Remembering(partial(models.tagger, model, langs, side), earlier.read(ANSWERS))
    return (
        _typed(parts, langs, side, tagger, _evidence_of(*task)),
        parts.write(tagger.answers()),
        tagger.asked,
    )


def _typed(parts: Parts, langs: Languages, side: int, tagger: Tagger, evidence: pa.Table) -> Location:
    return parts.write(type_entries(evidence, (language(langs[0]), language(langs[1])), side, tagger))


def learn(langs: Languages, side: int, ids: Ids, answers: list[Location], files: list[Location]) -> Weights:
    entries = Entries(_evidence_of(files, ids), (language(langs[0]), language(langs[1])), side)
    return entries.learn(pa.concat_tables(file.read_table() for file in answers))


def guess(
    parts: Parts, langs: Languages, side: int, weights: Weights, wanted: Ids, file: Location
) -> tuple[Location, Ids, NDArray[np.float64]]:
    """The typed entries' file, their ids, and the chance of each one's tag."""
    entries = Entries(_evidence_of([file], wanted), (language(langs[0]), language(langs[1])), side)
    typed, chances = entries.typed(weights)
    return parts.write(typed), np.array([entity_id(*key[:2]) for key in entries.keys], np.int64), chances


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
