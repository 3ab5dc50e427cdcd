"""Stage: load each model on an executor before any long work, so that a bad one fails at once."""

from dataclasses import replace

from entaug.jobs.runtime.inputs import BERT_ALIGNER, ENGLISH_TAGGER
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.stages.difficulty import SCORES, scores_key, translator_of
from entaug.udfs import models


def try_models(job: Job) -> None:
    """Models that are known to work are left alone: the defaults, and those that have served before."""
    served = job.previous["inputs"]["models"].values() if job.previous else ()
    translator = translator_of(job)
    if translator and not job.cache.find(SCORES, scores_key(translator)):
        with job.progress.stage("check", f"Loading {translator.files.name}"):
            shipped = replace(translator, files=job.shipped(translator.files))
            run_each(job.spark, models.try_translator, [shipped])
    for model, attempt in ((job.inputs.tagger, models.try_tagger), (job.inputs.encoder, models.try_aligner)):
        if model and model.name not in (ENGLISH_TAGGER, BERT_ALIGNER) and model.key not in served:
            with job.progress.stage("check", f"Loading {model.name}"):
                run_each(job.spark, attempt, [job.shipped(model)])
