"""Tasks that score names."""

from typing import Any

import pandas as pd
import pyarrow as pa

from entaug.lib.corpus.blocks import Block
from entaug.lib.entries import TERM, Entry
from entaug.lib.hashing import pair_hash
from entaug.lib.languages import language
from entaug.lib.method import entities
from entaug.lib.mining.candidates import MAX_SENTENCE_LENGTH
from entaug.lib.mining.miner import SAMPLES
from entaug.lib.mining.terms import steady_terms
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.rows import rows_of, table_of
from entaug.lib.storage.cache import Stage
from entaug.lib.storage.location import Location
from entaug.lib.text.view import readable
from entaug.lib.translating.verdicts import PAIRS_SAMPLED, verdicts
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
    """Each sample's name is an entry's two sides, with a line break between. One that `names` lacks is a term."""
    rows = rows_of(names.read_table(), "source", "target", "forms")
    entries = {f"{source}\n{target}": Entry(source, target, forms=forms) for source, target, forms in rows}
    pairs = [
        (entries.setdefault(name, Entry(*name.split("\n"))._replace(tag=TERM)), source, target)
        for name, source, target in rows_of(samples, "name", "source", "target")
    ]
    return parts.write(verdicts(pairs, list(entries.values()), models.decoder(model), model.langs))


def sample_terms(
    parts: Parts, langs: tuple[str, str], group: int, blocks: list[Block]
) -> tuple[Location, list[Any]]:
    """Some pairs of each term that these blocks always translate alike, and each term's count."""
    pairs = [(readable(source), readable(target)) for block in blocks for _, source, target in block.pairs()]
    short = [pair for pair in pairs if max(map(len, pair)) <= MAX_SENTENCE_LENGTH]
    terms = steady_terms(short, language(langs[0]), language(langs[1]))
    rows = [
        (group, f"{term.source}\n{term.target}", 0, 0, term.seen, *pair, "")
        for term in terms
        for pair in sorted(term.pairs, key=lambda pair: pair_hash(*pair))[:PAIRS_SAMPLED]
    ]
    return parts.write(table_of(rows, SAMPLES)), [term[:3] for term in terms]
