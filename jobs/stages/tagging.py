"""Stage: give each mined entry its NER tag."""

import math
from functools import partial

import numpy as np
import pyarrow as pa

from entaug.jobs.runtime.needs import Tagging
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.mining.tagging import TYPED
from entaug.lib.models.taggers import BUILTIN
from entaug.lib.storage.cache import Cache, Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import tagging
from entaug.udfs.parts import Parts

_TAGS = "tags"
_ENTRIES_PER_TASK = 1000


def entries_per_task(how: Tagging) -> int:
    return _ENTRIES_PER_TASK * (1 if how.tagger.files else 5)  # Rules are quick, and tasks are not.


def type_mined(work: Workspace, evidence: Stage, how: Tagging) -> pa.Table:
    """The tagger is asked only about the snippets that it did not see in the last run."""
    if not evidence.files:
        return TYPED.empty_table()
    key = stage_key(evidence.key, how.tagger.kind, how.tagger.key, how.limit)
    memory = stage_key(how.tagger.kind, how.tagger.key, how.langs, how.side)

    def compute(folder: Location) -> tuple[list[Location], None]:
        found = run_each(work.spark, tagging.entries_in, evidence.files)
        # Looked up apart, so that this run's version does not keep the last one's answers from being pruned.
        earlier = Cache(work.cache.folder).find(_TAGS, memory) or Stage(memory, [])
        ids, seen = map(np.concatenate, zip(*found, strict=True))
        commonest = ids[np.lexsort((ids, -seen))][: how.limit]
        tasks = [
            tagging.Batch(model, answers, file, some)
            for file, (own, _) in zip(evidence.files, found, strict=True)
            for model, answers, part in (
                (work.shipped(how.tagger), earlier, np.intersect1d(own, commonest)),
                (BUILTIN, Stage("", []), np.setdiff1d(own, commonest)),
            )
            if len(part)
            for some in np.array_split(part, math.ceil(len(part) / entries_per_task(how)))
        ]
        with work.progress.counting(len(ids), "entries"):
            results = run_each(
                work.spark, partial(tagging.ask, Parts(folder, key), how.langs, how.side), tasks
            )
        own = [
            result for task, result in zip(tasks, results, strict=True) if task.model.kind == how.tagger.kind
        ]
        work.computed["snippets_tagged"] += sum(asked for _, _, asked in own)
        work.cache.finish(_TAGS, memory, [answers for _, answers, _ in own])
        return [typed for typed, _, _ in results], None

    stage = work.cache.stage(_TAGS, key, compute)
    work.cache.find(_TAGS, memory)  # Keeps them for the next refresh, even if nothing was asked this time.
    return stage.read(TYPED)
