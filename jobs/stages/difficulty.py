"""Stage: each entity's difficulty T."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql.pandas.types import from_arrow_schema

from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.errors import EntaugError
from entaug.lib.hashing import digest
from entaug.lib.method.entities import DIFFICULTIES
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs.difficulty import score_counted, score_names
from entaug.udfs.parts import Parts

SCORES = "scores"
ESTIMATE = (
    "Difficulty is an estimate from a lexical model of the corpus. "
    "To score names with a trained translation model, pass --model NAME_OR_PATH."
)
# A group is what one call scores. Its size depends on the number of names alone, so that every cluster
# forms the same batches: several groups for a few names, and enough in each to fill a GPU for many.
_FEWEST_GROUPS, _SMALLEST_GROUP, _LARGEST_GROUP = 8, 256, 32_768


def measure_difficulty(work: Workspace, dictionary: Stage, diversity: Stage, scorer: ChosenScorer) -> Stage:
    if not scorer.reads_counts:
        return score_new_names(work, dictionary, scorer)
    key = stage_key(scorer.key, dictionary.key, diversity.key)

    def compute(folder: Location) -> tuple[list[Location], None]:
        task = partial(score_counted, Parts(folder, key), shipped(work, scorer))
        return run_each(work.spark, task, [(dictionary, diversity)]), None

    with work.progress.stage(
        "difficulty", f"Estimating difficulty with a {scorer.files.name} model of the corpus"
    ):
        return work.cache.stage(SCORES, key, compute)


def shipped(work: Workspace, scorer: ChosenScorer) -> ChosenScorer:
    return replace(scorer, files=work.shipped(scorer.files))


def stored_scores(work: Workspace, scorer: ChosenScorer) -> Stage | None:
    return work.cache.find(SCORES, stage_key(scorer.key))


def score_new_names(work: Workspace, names: Stage, scorer: ChosenScorer) -> Stage:
    """Each name is scored once, whatever else changes."""
    with work.progress.stage("difficulty", f"Scoring names with {scorer.files.name}"):
        stored = stored_scores(work, scorer)
        scores, entries = stored.read() if stored else DIFFICULTIES.empty_table(), names.read()
        new = entries.filter(pc.invert(pc.is_in(entries["entity"], scores["entity"].combine_chunks())))
        work.computed["names_scored"] += len(new)
        if len(new) or not stored:
            scores = pa.concat_tables([scores, _score(work, shipped(work, scorer), new)]).sort_by("entity")
            file = work.cache.file(
                SCORES, f"{digest(b''.join(c.to_numpy().tobytes() for c in scores.columns))}.parquet"
            )
            file.write_table(scores)
            stored = work.cache.finish(SCORES, stage_key(scorer.key), [file])
    return Stage(stored.files[0].name, stored.files)


def _score(work: Workspace, scorer: ChosenScorer, entries: pa.Table) -> pa.Table:
    names = entries.select(["entity", "source", "target"]).to_pandas()
    size = min(max(math.ceil(len(names) / _FEWEST_GROUPS), _SMALLEST_GROUP), _LARGEST_GROUP)
    by_length = np.argsort(names["target"].str.len().to_numpy(), kind="stable")
    names = names.iloc[by_length].assign(group=np.arange(len(names)) // size)

    def score(group: pd.DataFrame) -> pd.DataFrame:
        return score_names(scorer, group)

    frame = work.spark.createDataFrame(names, "entity long, source string, target string, group long")
    groups = frame.repartition(2 * math.ceil(len(names) / size) + 1, "group").groupBy("group")
    scored: pd.DataFrame = groups.applyInPandas(score, from_arrow_schema(DIFFICULTIES)).toPandas()
    if scored["difficulty"].isna().any():
        raise EntaugError(
            f"--model {scorer.files.name} gives no finite probabilities. Did its training diverge?"
        )
    return pa.table([scored["entity"], scored["difficulty"]], schema=DIFFICULTIES)
