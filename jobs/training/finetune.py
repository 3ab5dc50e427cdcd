"""Teach a Hugging Face model a glossary, and measure it before and after."""

import json
import shutil
from dataclasses import astuple
from pathlib import Path
from typing import Any

from entaug.conf.declaring import flag
from entaug.conf.settings import FinetuneSettings
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.session import session
from entaug.jobs.training.gathering import find_missed, gather, job_settings
from entaug.jobs.training.trial import Trial, listed
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.results import text_table
from entaug.lib.formats.glossary import Glossary
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import Network, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import as_json, with_prefix
from entaug.lib.report.page import templates
from entaug.lib.secrets import without_secrets
from entaug.lib.storage.location import Location
from entaug.lib.training.folder import alone_in, claim, local_folder, read_recipe, write_recipe
from entaug.lib.training.tuning import teaching
from entaug.lib.training.tuning.adapter import Schedule
from entaug.lib.training.tuning.vocabulary import can_grow, lacking

RECIPE = "finetune.json"
_ONLY_HUGGING_FACE = "finetune takes a Hugging Face model."
_IN_RECIPE = ("teach_pairs", "real_pairs", "test_pairs", "learning_rate", "rank", "precision", "seed")


def command(settings: FinetuneSettings) -> str:
    settings.require("model", "output")
    folder = local_folder(settings.output, "--output")
    if settings.teach:
        return _teach(settings, folder, [])
    find_model(settings.model, "--model", _ONLY_HUGGING_FACE)
    claim(folder, RECIPE)
    with alone_in(folder):
        found, warnings = find_missed(settings, folder)
    return _teach(found, folder, warnings)


def _teach(settings: FinetuneSettings, folder: Path, earlier_warnings: list[str]) -> str:
    inputs = check_inputs(job_settings(settings, str(folder / "pairs")))
    files = find_model(settings.model, "--model", _ONLY_HUGGING_FACE)
    base = files.on_this_machine()
    langs = settings.source_lang, settings.target_lang
    how = with_prefix(base, Scoring(settings.model, langs, settings.model_prefix, prompt=settings.prompt))
    unfit_names = _leave_out_unteachable(open_model(base, how), inputs.glossary)  # Before the long work.
    claim(folder, RECIPE)
    with alone_in(folder):
        recipe = {
            "model": files.key,
            **as_json(how),
            **{name: getattr(settings, name) for name in _IN_RECIPE},
        }
        recipe["teach"] = fingerprint(sorted(entry for entry in inputs.glossary.entries if entry.taught))
        _refuse_another(folder, recipe)  # Before the pairs in the folder are replaced.
        with session(settings.master) as spark, (job := Job(spark, inputs)).at_work():
            material, warnings = gather(job, settings)
        recipe["corpus"] = fingerprint(astuple(material))
        _refuse_another(folder, recipe)
        write_recipe(folder / RECIPE, recipe)
        trial = Trial(material, base, how, settings, [*earlier_warnings, *warnings, *unfit_names])
        if not (folder / "model").exists():
            _train(trial, folder)
        elif not (folder / "report.json").exists():
            _write_report(folder, trial.measure(folder / "model"))
        shutil.rmtree(folder / "checkpoints", ignore_errors=True)
        result = json.loads((folder / "report.json").read_bytes())
        _check(result, folder, how)
    return _summary(result, folder)


def _leave_out_unteachable(model: Network, glossary: Glossary) -> list[str]:
    """A name that the model reads as unknown tokens would capture all unknown text. Returns a warning."""
    taught = [entry for entry in glossary.entries if entry.taught]
    unfit = [] if can_grow(model) else [entry for entry in taught if lacking(model, entry[:2])]
    said = f"The model's vocabulary lacks letters of {listed([' → '.join(entry[:2]) for entry in unfit])}."
    advice = "Give such names to `entaug translate --dictionary`."
    if len(unfit) == len(taught):
        raise EntaugError(f"{said} So no name can be taught. {advice}")
    glossary.entries[:] = [entry for entry in glossary.entries if entry not in unfit]
    return [f"{said} They were not taught. {advice}"] if unfit else []


def _train(trial: Trial, folder: Path) -> None:
    """Leaves a report, and a model only if it passes the checks."""
    s, checkpoints, candidate = trial.settings, folder / "checkpoints", folder / ".model.partial"
    (folder / "report.json").unlink(missing_ok=True)
    model = teaching.open_to_teach(trial.base, trial.how)
    trial.warn_if_it_cannot_translate(model)
    schedule = Schedule(s.learning_rate, s.rank, s.seed)
    teaching.teach(model, trial.material, language(s.source_lang), schedule, s.precision, checkpoints)
    del model
    result = trial.best(checkpoints, candidate)
    if result["worse"]:
        shutil.rmtree(candidate)
    else:
        for file in candidate.iterdir():
            Location.of(file).flush()
        candidate.rename(folder / "model")
    _write_report(folder, result)


def _check(result: dict[str, Any], folder: Path, how: Scoring) -> None:
    """On a rerun too, so that a report never speaks for another model."""
    model = folder / "model"
    if result["worse"]:
        raise EntaugError(
            f"The model got worse{'' if model.exists() else ' at each checkpoint that was tried, so none was kept'}. "
            f"{' '.join(result['worse'])} See {folder / 'report.html'}. "
            + f"Delete {model}. " * model.exists()
            + "Run again with a lower --learning-rate, or more --real-pairs."
        )
    try:
        if "model_key" not in result:  # A report of version 1.
            open_model(str(model), how)
        elif result["model_key"] != find_model(str(model), "--output", "").key:
            raise EntaugError("Its files have changed since it was measured.")
    except EntaugError as error:
        raise EntaugError(f"{model} is damaged. {error} Delete it, and run again.") from None


def _refuse_another(folder: Path, recipe: dict[str, Any]) -> None:
    """A rerun goes on only with the same recipe. Another may take over until there is a checkpoint."""
    stored = read_recipe(folder / RECIPE)
    changed = [name for name in recipe if recipe[name] != stored.get(name)]
    if changed and ((folder / "model").exists() or any(folder.glob("checkpoints/*"))):
        what = "corpus, or other hosts from it" if changed[0] == "corpus" else flag(changed[0])
        raise EntaugError(f"{folder} was trained with another {what}. Choose another --output.")


def _rows(result: dict[str, Any]) -> list[list[str]]:
    labels = {
        "accuracy": f"Taught names right, % of {result['test_mentions']:,}",
        "chrf_with_names": "chrF of the sentences with them",
        "bleu": f"BLEU on {result['test_pairs']:,} real pairs",
        "chrf": "chrF",
        "runaway": "Translations over twice too long",
        "inserted": "Taught names wrongly inserted",
    }
    rows = []
    for metric, label in labels.items():
        own, digits = result["scores"][metric], 0 if metric in ("inserted", "runaway") else 2
        before, after = own["before"], own["after"]
        p = f"{own['p']:.3f}" if "p" in own else ""
        rows.append(
            [label, f"{before:.{digits}f}", f"{after:.{digits}f}", f"{after - before:+.{digits}f}", p]
        )
    return rows


def _write_report(folder: Path, result: dict[str, Any]) -> None:
    result = without_secrets(result)
    page = templates().get_template("finetune.html").render(run=result, rows=_rows(result))
    Location.of(folder / "report.html").write(page.encode())
    Location.of(folder / "report.json").write(json.dumps(result, ensure_ascii=False, indent=1).encode())


def _summary(result: dict[str, Any], folder: Path) -> str:
    for warning in result["warnings"]:
        log.warning(warning)
    lines = [text_table(_rows(result), ["", "Before", "After", "Change", "p"]), ""]
    lines += [f"Model:  {folder / 'model'}", f"Report: {folder / 'report.html'}"]
    if result.get("step", 0) < result.get("steps", 0):
        lines += [
            "",
            f"This is the model after {result['step']:,} of {result['steps']:,} steps. Later ones got worse.",
        ]
    return "\n".join(lines)
