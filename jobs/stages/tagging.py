"""Stage: type the mined entries. Past a limit, the tagger only trains a classifier and settles its doubts."""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from entaug.jobs.runtime.needs import Tagging
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.hashing import mix
from entaug.lib.mining.tagging import TYPED
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Cache, Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import tagging
from entaug.udfs.parts import Parts
from entaug.udfs.tagging import Ids

_TAGS = "tags"
_ENTRIES_PER_TASK = 250


def entries_per_task(how: Tagging) -> int:
    return _ENTRIES_PER_TASK * (1 if how.tagger.files else 20)  # Rules are quick, and tasks are not.


def type_mined(work: Workspace, evidence: Stage, how: Tagging, enough: int) -> pa.Table:
    """A name seen fewer than `enough` times is typed only while the limit leaves room, and never by a guess."""
    if not evidence.files:
        return TYPED.empty_table()
    key = stage_key(evidence.key, how.tagger.kind, how.tagger.key, how.limit, enough)
    memory = stage_key(how.tagger.kind, how.tagger.key, how.langs, how.side)

    def compute(folder: Location) -> tuple[list[Location], int]:
        found = run_each(work.spark, tagging.entries_in, evidence.files)
        # Looked up apart, so that this run's version does not keep the last one's answers from being pruned.
        earlier = Cache(work.cache.folder).find(_TAGS, memory) or Stage(memory, [])
        files = {file: own for file, (own, _) in zip(evidence.files, found, strict=True)}
        typing = _Typing(work, how, Parts(folder, key), files, earlier)
        ids, seen = map(np.concatenate, zip(*found, strict=True))
        ids, frequent = ids[np.lexsort((ids, -seen))], int(np.sum(seen >= enough))
        limit = how.limit if how.tagger.files and how.limit else len(ids)
        typed = typing.ask(ids[:limit]) if frequent <= limit else typing.guess(ids[:frequent], limit)
        work.cache.finish(_TAGS, memory, typing.answers)
        return typed, max(len(ids) - max(frequent, limit), 0)

    stage = work.cache.stage(_TAGS, key, compute)
    work.cache.find(_TAGS, memory)  # Keeps them for the next refresh, even if nothing was asked this time.
    work.dropped["candidates"]["rare_and_past_the_tagger_limit"] += stage.facts
    typed = stage.read(TYPED)
    # The guesses come first, so an entry's last row is the tagger's word if it has one.
    last = {entry: row for row, entry in enumerate(rows_of(typed, "source", "target"))}
    return typed.take(pa.array(list(last.values()), pa.int64()))


@dataclass
class _Typing:
    work: Workspace
    how: Tagging
    parts: Parts
    evidence: dict[Location, Ids]  # Each file, with its entries.
    earlier: Stage  # The tagger's answers in the last run.
    answers: list[Location] = field(default_factory=list)

    def ask(self, ids: Ids) -> list[Location]:
        if not len(ids):
            return []
        work, how = self.work, self.how
        by_file = pd.unique(np.concatenate([own[np.isin(own, ids)] for own in self.evidence.values()]))
        tasks = [
            ([file for file, own in self.evidence.items() if np.isin(some, own).any()], some)
            for some in np.array_split(by_file, math.ceil(len(by_file) / entries_per_task(how)))
        ]
        ask = partial(tagging.ask, self.parts, how.langs, how.side, work.shipped(how.tagger), self.earlier)
        with work.progress.counting(len(ids), "entries"):
            typed, answers, asked = zip(*run_each(work.spark, ask, tasks), strict=True)
        self.answers += answers
        work.computed["snippets_tagged"] += sum(asked)
        return list(typed)

    def guess(self, ids: Ids, limit: int) -> list[Location]:
        """The tagger reads the first third of `limit`, a third at random, and a third that the classifier doubts."""
        spark, how, files, third = self.work.spark, self.how, list(self.evidence), max(limit // 3, 1)
        rest = ids[third:][np.argsort(mix(ids[third:], 0))]
        taught = np.concatenate([ids[:third], rest[:third]])
        typed = self.ask(taught)
        (weights,) = run_each(spark, partial(tagging.learn, how.langs, how.side, taught, typed), [files])
        guess = partial(tagging.guess, self.parts, how.langs, how.side, weights, np.setdiff1d(ids, taught))
        guesses, others, chances = zip(*run_each(spark, guess, files), strict=True)
        ids = np.concatenate(others)
        return [*guesses, *typed, *self.ask(ids[np.lexsort((ids, np.concatenate(chances)))[:third]])]
