"""Stage: try the model on the entries' own sentences."""

import math
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from entaug.jobs.runtime.tasks import frame_of, run_each, run_per_group
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.mentions import NAMES, Mentions, store_names
from entaug.jobs.stages.mining import sample_mentions, with_text
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.method import entities
from entaug.lib.method.missed import Row, costliest_first, missed_entries, missed_terms
from entaug.lib.mining.miner import SAMPLES
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.lib.translating.verdicts import PAIRS_SAMPLED, VERDICTS
from entaug.udfs.difficulty import sample_terms, try_entries
from entaug.udfs.parts import Parts

EXAMPLES = "examples"
_ENTRIES_PER_TASK, _PAIRS_FOR_TERMS = 250, 100_000


def sample_examples(
    work: Workspace,
    corpus: Corpus,
    dictionary: Stage,
    mentions: Mentions,
    diversity: Stage,
    most: int,
    with_terms: bool,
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
        facts = {"key": key, "names": mentions.search.names.name, "groups": groups, "terms": []}
        if not with_terms:
            return Stage(key, texts.files, facts)
        terms = _sample_terms(work, corpus, mentions.search.langs, groups)
    key = stage_key(key, terms.key)
    return Stage(
        key, texts.files + terms.files, facts | {"key": key, "groups": groups + 1, "terms": terms.facts}
    )


def _sample_terms(work: Workspace, corpus: Corpus, langs: tuple[str, str], group: int) -> Stage:
    """Its facts are each term's two sides, and how often the whole corpus may have it."""
    some = corpus.sample(_PAIRS_FOR_TERMS)
    key = stage_key("terms", corpus.key, langs, group)

    def compute(folder: Location) -> tuple[list[Location], list[Any]]:
        ((file, terms),) = run_each(
            work.spark, partial(sample_terms, Parts(folder, key), langs, group), [some.blocks]
        )
        return [file], [[*term, round(seen * corpus.size / some.size)] for *term, seen in terms]

    return work.cache.stage(EXAMPLES, key, compute)


def try_model(work: Workspace, examples: Stage, scorer: ChosenScorer) -> Stage:
    """Each entry's difficulty in its own sentences, and what the model writes for those that it misses."""
    files, facts = examples.files, examples.facts
    key, names = stage_key(facts["key"], scorer.key), work.cache.file(NAMES, facts["names"])

    def compute(folder: Location) -> tuple[list[Location], None]:
        model = ChosenDecoder(work.shipped(scorer.files), scorer.scoring)
        rows = frame_of(work.spark, Location.read_table, files, SAMPLES)
        return run_per_group(
            rows, "group", facts["groups"], partial(try_entries, Parts(folder, key), model, names)
        ), None

    with work.progress.stage("try", f"Trying {scorer.files.name} on the names' own sentences"):
        return work.cache.stage("verdicts", key, compute) if files else Stage(key, [])


def list_missed(table: pa.Table, examples: Stage, verdicts: Stage) -> list[Row]:
    """Of the table's entries and the examples' terms."""
    known = set(table["source"].to_pylist())
    counts = {
        (source, target): seen for source, target, seen in examples.facts["terms"] if source not in known
    }
    return costliest_first([*missed_entries(table), *missed_terms(verdicts.read(VERDICTS), counts)])
