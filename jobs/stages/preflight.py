"""Stage: load each model on an executor before any long work, so that a bad one fails at once."""

from dataclasses import replace
from functools import partial

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.stages.difficulty import shipped, stored_scores
from entaug.lib.languages import language
from entaug.lib.models.aligners import BERT
from entaug.lib.models.answers import remembered
from entaug.lib.models.decoders import DECODERS, ChosenDecoder
from entaug.lib.storage.cache import Cache
from entaug.udfs import models


def try_translation_model(job: Job) -> None:
    work, scorer, model = job.work, job.inputs.scorer, job.inputs.translator
    if scorer.files.files:
        is_known = bool(stored_scores(work, scorer))
    else:
        is_known = not model or bool(remembered(model, Cache(work.cache.folder)).files)
    if is_known:
        return
    with work.progress.stage("check", f"Loading {job.settings.model}"):
        if scorer.files.kind in DECODERS or model:
            files, how = (model.files, model.how) if model else (scorer.files, scorer.scoring)
            how = replace(how, check_languages=job.settings.check_languages)
            run_each(work.spark, models.try_decoder, [ChosenDecoder(work.shipped(files), how)])
        else:
            run_each(work.spark, models.try_scorer, [shipped(work, scorer)])


def try_models(job: Job) -> None:
    """Models that are known to work are left alone: the defaults, and those that have served before."""
    work, tagging, mining = job.work, job.inputs.tagging, job.inputs.mining
    try_translation_model(job)
    if not tagging:
        return
    served = job.previous["inputs"]["models"].values() if job.previous else ()
    defaults = BERT, language(tagging.langs[tagging.side]).ner_model
    for model, attempt in (
        (tagging.tagger, models.try_tagger),
        (mining and mining.aligner, models.try_aligner),
    ):
        if model and model.files and model.name not in defaults and model.key not in served:
            with work.progress.stage("check", f"Loading {model.name}"):
                run_each(work.spark, partial(attempt, tagging.langs, tagging.side), [work.shipped(model)])
