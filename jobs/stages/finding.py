"""The stages of `find`, with which `augment` and `finetune` begin: mine, count, score and try."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.jobs.runtime.inputs import Inputs
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.difficulty import measure_difficulty
from entaug.jobs.stages.mentions import Mentions
from entaug.jobs.stages.misses import sample_examples, try_model
from entaug.jobs.stages.screening import screen
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.entries import Entry, entity_id
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs.difficulty import assess_entities
from entaug.udfs.parts import Parts

_ASSESSED = "assessed"


@dataclass(frozen=True)
class FoundNames:
    corpus: Corpus  # Screened.
    entries: pa.Table  # As they were given or mined.
    mentions: Mentions
    diversity: Stage
    entities: Stage  # The entries with their tags, counts, scores and the model's verdicts.

    def teaching(self, work: Workspace, taught: Sequence[Entry]) -> "FoundNames":
        """As if those of its entries had been in --teach."""
        ids = sorted(entity_id(*entry[:2]) for entry in taught)

        def marked(table: pa.Table) -> pa.Table:
            is_taught = pa.array(np.isin(table["entity"].to_numpy(), ids))
            for name, value in (("taught", True), ("mined", False), ("certainty", 1.0)):
                column = pc.if_else(is_taught, value, table[name])
                table = table.set_column(table.column_names.index(name), name, column)
            return table

        key = stage_key(self.entities.key, ids)
        entities = work.cache.table(_ASSESSED, key, lambda: (marked(self.entities.read()), None))
        return replace(self, entries=marked(self.entries), entities=entities)


def find_names(work: Workspace, corpus: Corpus, given: Inputs) -> FoundNames:
    corpus = screen(work, corpus, given.exclusions)
    dictionary, mentions, diversity, entries = collect_dictionary(work, corpus, given)
    difficulty = measure_difficulty(work, dictionary, diversity, given.scorer)
    verdicts = Stage("", [])
    if given.translator:
        examples = sample_examples(work, corpus, dictionary, mentions, diversity)
        verdicts = try_model(work, examples, difficulty, given.translator, given.settings.try_entries)
    scores = dictionary, diversity, difficulty, verdicts
    key = stage_key([stage.key for stage in scores])

    def assess(folder: Location) -> tuple[list[Location], None]:
        return run_each(work.spark, partial(assess_entities, Parts(folder, key), given.langs), [scores]), None

    return FoundNames(corpus, entries, mentions, diversity, work.cache.stage(_ASSESSED, key, assess))
