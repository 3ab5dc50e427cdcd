"""Teach a Hugging Face model a glossary, and measure it before and after."""

import math
import shutil
from collections.abc import Mapping
from dataclasses import astuple, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from entaug.conf.finetuning import AUTO_MINUTES, FinetuneSettings, TrainingOptions
from entaug.jobs.finetuning.gathering import gather, job_settings, missed_names, teaching_job
from entaug.jobs.finetuning.report import summary, write_report
from entaug.jobs.finetuning.trial import Trial, listed
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.session import session
from entaug.jobs.stages.finding import find_names
from entaug.jobs.stages.versioning import open_corpus
from entaug.lib.errors import EntaugError
from entaug.lib.finetuning import teaching
from entaug.lib.finetuning.budget import Pace
from entaug.lib.finetuning.data import TuningData
from entaug.lib.finetuning.vocabulary import can_grow, lacking
from entaug.lib.formats.common.glossary import Glossary
from entaug.lib.hashing import fingerprint
from entaug.lib.models.engines import load_decoder
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import Network, open_model
from entaug.lib.models.probing import check_output
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.served.endpoint import is_served
from entaug.lib.models.usage import as_json, read_json, remembered_by, with_prefix
from entaug.lib.storage.folders import (
    Recipe,
    alone_in,
    claim,
    local_folder,
    read_recipe,
    refuse_other_recipe,
    write_recipe,
)
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import upgraded_tuning_recipe, upgraded_tuning_report

RECIPE = "finetune.json"
_ONLY_HUGGING_FACE = "finetune takes a Hugging Face model."
_NO_NAMES = (
    "entaug 0.1 listed this model's taught names in a report.json beside its folder, which is missing. "
    "They cannot be rehearsed, and may be forgotten unless --teach has them too."
)


def command(settings: FinetuneSettings) -> str:
    return summary(run(settings), local_folder(settings.output, "--output"))


def run(settings: FinetuneSettings, tables: Mapping[str, pa.Table] | None = None) -> dict[str, Any]:
    """Returns what report.json holds. `tables` stand in for files."""
    settings.require("model", "output")
    if not (settings.teach or settings.try_entries):
        raise EntaugError("With --try-entries 0 no missed name can be found. Raise it, or give --teach.")
    folder, tables = local_folder(settings.output, "--output"), tables or {}
    if is_served(settings.model):
        raise EntaugError(f"A served model cannot be trained: {_ONLY_HUGGING_FACE}")
    files = find_model(settings.model, "--model", _ONLY_HUGGING_FACE)
    if Path(base := files.on_this_machine()).is_relative_to(folder):
        raise EntaugError(f"--model is inside --output {folder}. Choose another --output for the new model.")
    inputs = check_inputs(
        job_settings(settings, folder), "augment" if settings.teach else "find", tables=tables
    )
    how = with_prefix(
        base, Scoring(settings.model, inputs.langs, settings.model_prefix, prompt=settings.prompt)
    )
    minutes = settings.minutes if settings.minutes != "auto" else None if settings.teach else AUTO_MINUTES
    warnings = _leave_out_unteachable(open_model(base, how), inputs.glossary) if settings.teach else []
    if settings.teach and settings.check_languages:  # Otherwise the job that finds the names checks it.
        check_output(load_decoder(files, replace(how, precision="fp32"), None), how)
    earlier = teaching.earlier_names(base)
    recipe: Recipe = {"model": files.key, **as_json(how)} | (
        {"teach": _taught(inputs.glossary)} if settings.teach else {}
    )
    claim(folder, RECIPE)
    with alone_in(folder):
        if _is_finished_by_an_earlier_release(folder, recipe):
            return _result(folder, how)
        with session(settings.master) as spark, (job := Job(spark, inputs)).at_work():
            corpus = cache(partial(open_corpus, job))
            find = cache(lambda: find_names(job.work, corpus(), inputs))
            glossary = inputs.glossary
            if not settings.teach:
                glossary = Glossary(missed_names(job, corpus(), find(), dict(earlier)))
                warnings = _leave_out_unteachable(open_model(base, how), glossary)
            recipe |= {"teach": _taught(glossary), "minutes": minutes, "halves": True}
            recipe |= TrainingOptions.like(settings).values()
            _stored(folder, recipe)  # Before the pairs in the folder are replaced.
            last, found = (
                (job, find()) if settings.teach else teaching_job(job, find(), glossary.entries, folder)
            )
            data, more = gather(last, corpus(), found, settings)
        if remembered_by(base) and not earlier:
            log.warning(_NO_NAMES)
            more.append(_NO_NAMES)
        data = data.after(earlier)
        recipe["corpus"] = fingerprint(astuple(data))
        count = _stored(folder, recipe).get("names") or _plan(base, how, data, settings.precision, minutes)
        write_recipe(folder / RECIPE, recipe | {"names": count})
        if not (folder / "model").exists():
            left = [name for name in data.names[count:] if name not in earlier]
            _train(
                Trial(data.first(count).after(earlier), base, how, settings, warnings + more, left), folder
            )
        shutil.rmtree(folder / "checkpoints", ignore_errors=True)
        return _result(folder, how)


def _taught(glossary: Glossary) -> str:
    return fingerprint(sorted(entry for entry in glossary.entries if entry.taught))


def _is_finished_by_an_earlier_release(folder: Path, recipe: Recipe) -> bool:
    """Those mined other names and drew other pairs, so such a folder is known by its model and glossary alone."""
    return (folder / "model").exists() and not _stored(folder, recipe)["halves"]


def _stored(folder: Path, recipe: Recipe) -> Recipe:
    """The folder's recipe, which must agree with this one. It is empty until there is a checkpoint."""
    if not ((folder / "model").exists() or any(folder.glob("checkpoints/*"))):
        return {}
    stored = upgraded_tuning_recipe(read_recipe(folder / RECIPE))
    refuse_other_recipe(folder, stored, recipe)
    return stored


def _plan(base: str, how: Scoring, data: TuningData, precision: str, minutes: float | None) -> int:
    """How many of the names are taught. It says so, and how long that will take."""
    pace = Pace.of(teaching.open_to_teach(base, how), data, teaching.training_precision(precision))
    count = pace.names_within(data, minutes) if minutes else len(data.names)
    some = f"Teaching all {count:,} names"
    if count < len(data.names):
        some = f"The first {count:,} of {len(data.names):,} names fit in --minutes {minutes:g}. Teaching them"
    needed = math.ceil(pace.minutes(data.first(count)))
    log.info("%-11s %s will take about %d min, with the tests", "plan", some, needed)
    return count


def _leave_out_unteachable(model: Network, glossary: Glossary) -> list[str]:
    """A name that the model reads as unknown tokens would capture all unknown text. Returns a warning."""
    taught = [entry for entry in glossary.entries if entry.taught]
    if not taught:
        raise EntaugError("--teach lists no name, so there is nothing to teach.")
    unfit = [] if can_grow(model) else [entry for entry in taught if lacking(model, entry[:2])]
    said = f"The model's vocabulary lacks letters of {listed([' → '.join(entry[:2]) for entry in unfit])}."
    advice = "Give such names to `entaug translate --dictionary`."
    if len(unfit) == len(taught):
        raise EntaugError(f"{said} So no name can be taught. {advice}")
    glossary.entries[:] = [entry for entry in glossary.entries if entry not in unfit]
    return [f"{said} They were not taught. {advice}"] if unfit else []


def _train(trial: Trial, folder: Path) -> None:
    """Leaves a report, and a model only if it passes the checks."""
    checkpoints, candidate = folder / "checkpoints", folder / ".model.partial"
    (folder / "report.json").unlink(missing_ok=True)
    write_report(folder, result := trial.best(checkpoints, candidate))
    if result["worse"]:
        shutil.rmtree(candidate)
    else:
        for file in candidate.iterdir():
            Location.of(file).flush()
        candidate.rename(folder / "model")


def _result(folder: Path, how: Scoring) -> dict[str, Any]:
    """It is checked on a rerun too, so that a report never speaks for another model."""
    model, result = folder / "model", read_json(str(folder), "report.json")
    if not result:
        raise EntaugError(f"{model} has no report. Delete it, and run again.")
    result = upgraded_tuning_report(result)
    if result["worse"]:
        raise EntaugError(
            f"The model got worse{'' if model.exists() else ' at each strength that was tried, so none was kept'}. "
            f"{' '.join(result['worse'])} See {folder / 'report.html'}. "
            + f"Delete {model}. " * model.exists()
            + "Run again with a lower --learning-rate, or more --real-pairs or --look-alikes."
        )
    try:
        if not result["model_key"]:
            open_model(str(model), how)
        elif result["model_key"] != find_model(str(model), "--output", "").key:
            raise EntaugError("Its files have changed since it was measured.")
    except EntaugError as error:
        raise EntaugError(f"{model} is damaged. {error} Delete it, and run again.") from None
    return result
