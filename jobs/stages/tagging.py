"""Stage: type the mined entries. Past a limit, the tagger only trains a classifier and settles its doubts."""

import math
from functools import partial

import numpy as np
import pyarrow as pa

from entaug.jobs.runtime.needs import Tagging
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.hashing import mix
from entaug.lib.mining.tagging import TYPED
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import tagging
from entaug.udfs.parts import Parts

_ENTRIES_PER_TASK = 250


def entries_per_task(how: Tagging) -> int:
    return _ENTRIES_PER_TASK * (1 if how.tagger.files else 20)  # Rules are quick, and tasks are not.


def type_mined(work: Workspace, evidence: Stage, how: Tagging) -> pa.Table:
    key = stage_key(evidence.key, how.tagger.kind, how.tagger.key, how.limit)

    def compute(folder: Location) -> tuple[list[Location], None]:
        parts, files = Parts(folder, key), evidence.files
        ids, seen = map(np.concatenate, zip(*run_each(work.spark, tagging.entries_in, files), strict=True))
        if not how.tagger.files or how.limit is None or len(ids) <= how.limit:
            return _ask(work, how, parts, files, ids), None
        # A third for the most frequent names, a third at random, and a third for the classifier's doubts.
        third = max(how.limit // 3, 1)
        rest = ids[np.lexsort((ids, -seen))]
        taught = np.concatenate([rest[:third], rest[third:][np.argsort(mix(rest[third:], 0))[:third]]])
        answers = _ask(work, how, parts, files, taught)
        (weights,) = run_each(
            work.spark, partial(tagging.learn, how.langs, how.side, taught, answers), [files]
        )
        guessed = run_each(
            work.spark, partial(tagging.guess, parts, how.langs, how.side, weights, taught), files
        )
        guesses, others, chances = zip(*guessed, strict=True)
        ids = np.concatenate(others)
        doubts = ids[np.lexsort((ids, np.concatenate(chances)))[:third]]
        return [*guesses, *answers, *_ask(work, how, parts, files, doubts)], None

    typed = work.cache.stage("tags", key, compute).read(TYPED)
    # The guesses come first, so an entry's last row is the tagger's word if it has one.
    last = {entry: row for row, entry in enumerate(rows_of(typed, "source", "target"))}
    return typed.take(pa.array(list(last.values()), pa.int64()))


def _ask(
    work: Workspace, how: Tagging, parts: Parts, files: list[Location], ids: np.ndarray
) -> list[Location]:
    if not len(ids):
        return []
    distinct = np.unique(ids)
    tasks = np.array_split(distinct, math.ceil(len(distinct) / entries_per_task(how)))
    ask = partial(tagging.ask, parts, how.langs, how.side, work.shipped(how.tagger), files)
    with work.progress.counting(len(ids), "entries"):
        return run_each(work.spark, ask, tasks)
