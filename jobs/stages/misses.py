"""Stage: try the model in sentences, on the entries that it finds the hardest."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from entaug.jobs.runtime.tasks import frame_of, run_per_group
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.mentions import Mentions
from entaug.jobs.stages.mining import sample_mentions, with_text
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.hashing import digest
from entaug.lib.method import entities
from entaug.lib.method.difficulty import surprise
from entaug.lib.mining.samples import SAMPLES
from entaug.lib.models.answers import STAGE as VERDICTS
from entaug.lib.models.answers import remember, remembered
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.storage.cache import Cache, Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.lib.translating.verdicts import PAIRS_SAMPLED
from entaug.udfs.difficulty import read_examples, try_entries
from entaug.udfs.parts import Parts

EXAMPLES = "examples"
_ENTRIES_PER_TASK = 250


def sample_examples(
    work: Workspace, corpus: Corpus, dictionary: Stage, mentions: Mentions, diversity: Stage
) -> Stage:
    """Its first file has the entries that the corpus mentions, and the others some pairs of each."""
    table = dictionary.read()
    counts = entities.look_up(diversity.read(entities.CONTEXTS), table["entity"], "count", 0)
    with work.progress.stage("examples", f"Drawing sentences for {len(table):,} entries"):
        sample = sample_mentions(work, mentions, dictionary, PAIRS_SAMPLED)
        key = stage_key(sample.key, corpus.key)
        counted = work.cache.table(
            EXAMPLES, stage_key("entries", key), lambda: (table.append_column("count", counts), None)
        )
        texts = (
            work.save(EXAMPLES, key, lambda: with_text(work, corpus, sample, 1)).files if sample.facts else []
        )
    return Stage(key, counted.files + texts, key)


def try_model(work: Workspace, examples: Stage, scores: Stage, model: ChosenDecoder, most: int) -> Stage:
    """For the `most` least likely entries: their difficulty in sentences, and what the model writes instead."""
    dictionary, *texts = examples.files
    table = dictionary.read_table(["entity", "target", "count"]).filter(pc.field("count") > 0)
    ids, lengths = table["entity"], pc.utf8_length(table["target"]).to_numpy()
    alone = entities.look_up(scores.read(), ids, "difficulty", None).to_numpy()
    worst = np.argsort(-surprise(alone, lengths), kind="stable")[:most]
    # A name borrows a sentence from its own group, so the groups must stay as they are from one refresh to the next.
    count = 1 << (max(len(worst) - 1, 0) // _ENTRIES_PER_TASK).bit_length()
    key = stage_key(examples.facts, model.key, digest(np.sort(ids.to_numpy()[worst]).tobytes()))
    groups = {entity: entity % count for entity in ids.to_numpy()[worst].tolist()}

    def compute(folder: Location) -> tuple[list[Location], None]:
        # Looked up apart, so that this run's version does not keep the last one's answers from being pruned.
        earlier, shipped = (
            remembered(model, Cache(work.cache.folder)),
            replace(model, files=work.shipped(model.files)),
        )
        rows = frame_of(work.spark, partial(read_examples, groups), texts, SAMPLES)
        task = partial(try_entries, Parts(folder, key), shipped, dictionary, earlier)
        results = run_per_group(rows, "group", count, task)
        if answers := [own for _, own in results if own]:
            remember(model, work.cache, answers)
        return [own for own, _ in results], None

    with work.progress.stage("try", f"Trying {model.files.name} in sentences, on {len(worst):,} entries"):
        stage = work.cache.stage(VERDICTS, key, compute) if texts else Stage(key, [])
    remembered(model, work.cache)  # Keeps them for the next refresh, even if nothing was asked this time.
    return stage
