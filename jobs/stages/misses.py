"""Stage: try the model on the entries' own sentences."""

import math
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from entaug.jobs.runtime.tasks import frame_of, run_per_group
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.mentions import NAMES, Mentions, store_names
from entaug.jobs.stages.mining import sample_mentions, with_text
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.method import entities
from entaug.lib.mining.miner import SAMPLES
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.lib.translating.verdicts import PAIRS_SAMPLED, VERDICTS
from entaug.udfs.difficulty import try_entries
from entaug.udfs.parts import Parts

EXAMPLES = "examples"
_ENTRIES_PER_TASK = 250


def sample_examples(
    work: Workspace, corpus: Corpus, dictionary: Stage, mentions: Mentions, diversity: Stage, most: int
) -> Stage:
    """Some pairs of `most` entries: the commonest, and first those whose two sides differ.

    Its facts are what `try_model` needs besides."""
    table = dictionary.read()
    counts = entities.look_up(diversity.read(entities.CONTEXTS), table["entity"], "count", 0)
    table = table.append_column("count", counts).append_column(
        "same", pc.equal(table["source"], table["target"])
    )
    order = [
        ("same", "ascending"),
        ("count", "descending"),
        ("certainty", "descending"),
        ("entity", "ascending"),
    ]
    chosen = table.filter(counts.to_numpy() > 0).sort_by(order).slice(0, most)
    groups = math.ceil(len(chosen) / _ENTRIES_PER_TASK)
    with work.progress.stage("examples", f"Drawing sentences for {len(chosen):,} entries"):
        sample = sample_mentions(work, mentions, store_names(work, chosen), PAIRS_SAMPLED)
        key = stage_key(sample.key, corpus.key)
        texts = (
            work.save(EXAMPLES, key, lambda: with_text(work, corpus, sample, groups))
            if groups
            else Stage(key, [])
        )
    return Stage(key, texts.files, {"key": key, "names": mentions.search.names.name, "groups": groups})


def try_model(work: Workspace, examples: Stage, scorer: ChosenScorer) -> pa.Table:
    """The verdicts on the entries that the model may get wrong."""
    files, facts = examples.files, examples.facts
    key, names = stage_key(facts["key"], scorer.key), work.cache.file(NAMES, facts["names"])

    def compute(folder: Location) -> tuple[list[Location], None]:
        model = ChosenDecoder(work.shipped(scorer.files), scorer.scoring)
        rows = frame_of(work.spark, Location.read_table, files, SAMPLES)
        return run_per_group(
            rows, "group", facts["groups"], partial(try_entries, Parts(folder, key), model, names)
        ), None

    with work.progress.stage("try", f"Trying {scorer.files.name} on the names' own sentences"):
        return work.cache.stage("verdicts", key, compute).read(VERDICTS) if files else VERDICTS.empty_table()


def with_verdicts(table: pa.Table, verdicts: pa.Table) -> pa.Table:
    """The columns are empty for an entry that was not translated."""
    for column in VERDICTS.names[1:]:
        table = table.append_column(column, entities.look_up(verdicts, table["entity"], column, None))
    return table
