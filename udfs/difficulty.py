"""Tasks that score names."""

import pandas as pd
import pyarrow as pa

from entaug.lib.entries import Entry
from entaug.lib.method import entities
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Stage
from entaug.lib.storage.location import Location
from entaug.lib.translating.verdicts import verdicts
from entaug.udfs import models
from entaug.udfs.parts import Parts


def score_names(chosen: ChosenScorer, names: pd.DataFrame) -> pd.DataFrame:
    """The pandas UDF for difficulty. It sorts its rows, so that the batches are the same in every run."""
    names = names.sort_values("entity")
    scores = models.scorer(chosen)(pa.table({side: names[side].tolist() for side in ("source", "target")}))
    return pd.DataFrame({"entity": names["entity"], "difficulty": scores})


def score_counted(parts: Parts, chosen: ChosenScorer, stages: tuple[Stage, Stage]) -> Location:
    dictionary, diversity = stages
    table = entities.with_contexts(dictionary.read(), diversity.read(entities.CONTEXTS))
    return parts.write(
        pa.table([table["entity"], models.scorer(chosen)(table)], schema=entities.DIFFICULTIES)
    )


def try_entries(parts: Parts, model: ChosenDecoder, names: Location, samples: pa.Table) -> Location:
    """Each sample's name is an entry's two sides, with a line break between."""
    rows = rows_of(names.read_table(), "source", "target", "forms")
    entries = {f"{source}\n{target}": Entry(source, target, forms=forms) for source, target, forms in rows}
    pairs = [
        (entries[name], source, target)
        for name, source, target in rows_of(samples, "name", "source", "target")
    ]
    return parts.write(verdicts(pairs, list(entries.values()), models.decoder(model), model.langs))
