"""Stage: difficulty T from the user's model. Each name is scored once, whatever else changes."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql.pandas.types import from_arrow_schema

from entaug.jobs.runtime.job import Job
from entaug.lib.errors import EntaugError
from entaug.lib.hashing import digest
from entaug.lib.method.entities import DIFFICULTIES
from entaug.lib.storage.cache import Stage, stage_key
from entaug.udfs.models import Translator, score_names

SCORES = "scores"
ESTIMATE = (
    "Difficulty is an estimate from a lexical model of the corpus. "
    "To score names with a trained translation model, pass --model NAME_OR_PATH."
)
# A group is what one call scores. Its size depends on the number of names alone, so that every cluster
# forms the same batches: several groups for a few names, and enough in each to fill a GPU for many.
_FEWEST_GROUPS, _SMALLEST_GROUP, _LARGEST_GROUP = 8, 256, 32_768


def translator_of(job: Job) -> Translator | None:
    files, settings = job.inputs.translator, job.settings
    return Translator(files, *job.inputs.langs, settings.model_prefix, settings.precision) if files else None


def scores_key(translator: Translator) -> str:
    return stage_key(
        translator.files.key,
        translator.source_lang,
        translator.target_lang,
        translator.prefix,
        translator.precision,
    )


def score_difficulty(job: Job, names: Stage) -> Stage | None:
    """None without a model: the estimate is made with the sizes, from the same counts."""
    translator = translator_of(job)
    if not translator:
        with job.progress.stage("difficulty", "Estimating it with a lexical model of the corpus"):
            return None
    with job.progress.stage("difficulty", f"Scoring names with {translator.files.name}"):
        stored = job.cache.find(SCORES, scores_key(translator))
        scores, entries = stored.read() if stored else DIFFICULTIES.empty_table(), names.read()
        new = entries.filter(pc.invert(pc.is_in(entries["entity"], scores["entity"].combine_chunks())))
        job.work["names_scored"] += len(new)
        if len(new) or not stored:
            shipped = replace(translator, files=job.shipped(translator.files))
            scores = pa.concat_tables([scores, _score(job, shipped, new)]).sort_by("entity")
            file = job.cache.file(
                SCORES, f"{digest(b''.join(c.to_numpy().tobytes() for c in scores.columns))}.parquet"
            )
            file.write_table(scores)
            stored = job.cache.finish(SCORES, scores_key(translator), [file])
    return Stage(stored.files[0].name, stored.files)


def _score(job: Job, translator: Translator, entries: pa.Table) -> pa.Table:
    names = entries.select(["entity", "source", "target"]).to_pandas()
    size = min(max(math.ceil(len(names) / _FEWEST_GROUPS), _SMALLEST_GROUP), _LARGEST_GROUP)
    by_length = np.argsort(names["target"].str.len().to_numpy(), kind="stable")
    names = names.iloc[by_length].assign(group=np.arange(len(names)) // size)

    def score(group: pd.DataFrame) -> pd.DataFrame:
        return score_names(translator, group)

    frame = job.spark.createDataFrame(names, "entity long, source string, target string, group long")
    groups = frame.repartition(2 * math.ceil(len(names) / size) + 1, "group").groupBy("group")
    scored: pd.DataFrame = groups.applyInPandas(score, from_arrow_schema(DIFFICULTIES)).toPandas()
    if scored["difficulty"].isna().any():
        raise EntaugError(
            f"--model {translator.files.name} gives no finite probabilities. Did its training diverge?"
        )
    return pa.table([scored["entity"], scored["difficulty"]], schema=DIFFICULTIES)
