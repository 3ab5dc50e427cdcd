"""Tasks that score names, and try the model on them."""

import numpy as np
import pandas as pd
import pyarrow as pa

from entaug.lib.entries import SCHEMA, TERM, entity_id, from_table
from entaug.lib.languages import language
from entaug.lib.method import entities
from entaug.lib.method.missed import missed_entries
from entaug.lib.mining.candidates import anchor_side
from entaug.lib.mining.words import is_ordinary
from entaug.lib.models.answers import answers_in, table_of_answers
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.models.served.decoder import ServedDecoder
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Stage
from entaug.lib.storage.location import Location
from entaug.lib.text.access_keys import unmarked
from entaug.lib.text.column import Mask
from entaug.lib.translating.verdicts import VERDICTS, verdicts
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


def read_examples(groups: dict[int, int], file: Location) -> pa.Table:
    """Those of the entries in `groups`, each in its own. A sample's name is an entry's two sides, on two lines."""
    table = file.read_table()
    own = np.array(
        [groups.get(entity_id(*name.split("\n")), -1) for name in table["name"].to_pylist()], np.int64
    )
    return table.set_column(0, "group", [own]).filter(own >= 0)


def try_entries(
    parts: Parts, model: ChosenDecoder, dictionary: Location, earlier: Stage, samples: pa.Table
) -> tuple[Location, Location | None]:
    """Returns the verdicts, and a served model's answers. `earlier` has those of the last run."""
    entries = {f"{one.source}\n{one.target}": one for one in from_table(dictionary.read_table(SCHEMA.names))}
    pairs = [
        (entries[name], *unmarked(source, target, model.langs))
        for name, source, target in rows_of(samples, "name", "source", "target")
    ]
    if not model.is_served:
        return parts.write(verdicts(pairs, list(entries.values()), models.decoder(model), model.langs)), None
    decoder = ServedDecoder(model.how, answers_in(earlier), is_checked=True)
    decoder.used = {}
    found = verdicts(pairs, list(entries.values()), decoder, model.langs)
    return parts.write(found), parts.write(table_of_answers(decoder.used))


def assess_entities(parts: Parts, langs: tuple[str, str], stages: tuple[Stage, ...]) -> Location:
    """Joins what is known of each entry: from the dictionary, the diversity, the scores and the verdicts."""
    dictionary, diversity, scores, tried = stages
    table, found = (
        entities.with_contexts(dictionary.read(), diversity.read(entities.CONTEXTS)),
        tried.read(VERDICTS),
    )
    for column in VERDICTS.names[VERDICTS.names.index("model_accuracy") :]:
        table = table.append_column(column, entities.look_up(found, table["entity"], column, None))
    in_context, alone = (
        entities.look_up(own, table["entity"], "difficulty", np.nan).to_numpy()
        for own in (found, scores.read())
    )
    is_tried = ~np.isnan(in_context)
    table = table.append_column("ordinary", [_are_ordinary(table, langs)])
    is_missed = np.isin(table["entity"].to_numpy(), [row["entity"] for row in missed_entries(table)])
    # Only a sentence that the model cannot have seen clears a name, so the others keep the higher score.
    difficulty = np.where(is_tried & ~is_missed, in_context, np.fmax(in_context, alone))
    for column, values in (("tried", is_tried), ("missed", is_missed), ("difficulty", difficulty)):
        table = table.append_column(column, [values])
    return parts.write(table)


def _are_ordinary(table: pa.Table, langs: tuple[str, str]) -> Mask:
    """The mined terms that are made of the lexicon's words."""
    found = table["mined"].to_numpy() & (table["tag"].to_numpy() == TERM)
    if found.any():
        side = anchor_side(language(langs[0]), language(langs[1]))
        texts = table["target" if side else "source"].filter(found).to_pylist()
        found[found] = [is_ordinary(text, language(langs[side])) for text in texts]
    return found
