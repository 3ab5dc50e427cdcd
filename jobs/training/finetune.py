"""Teach a Hugging Face model a glossary, and measure it before and after."""

import json
import shutil
from collections import Counter
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from entaug.conf.settings import FinetuneSettings
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.session import session
from entaug.jobs.training.gathering import gather, job_settings
from entaug.jobs.training.translate import USAGE, translate_with, usage_of
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.results import text_table
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.report.page import templates
from entaug.lib.storage.location import Location
from entaug.lib.training.folder import alone_in, claim, local_folder, read_recipe, write_recipe
from entaug.lib.training.tuning import teaching
from entaug.lib.training.tuning.adapter import Schedule
from entaug.lib.training.tuning.comparison import compare, sources_to_test
from entaug.lib.training.tuning.material import Material
from entaug.lib.training.tuning.vocabulary import unwritable

RECIPE = "finetune.json"
_NAMES_LISTED = 20


def command(settings: FinetuneSettings) -> str:
    settings.require("model", "teach", "output")
    folder = local_folder(settings.output, "--output")
    inputs = check_inputs(job_settings(settings, str(folder / "pairs")))
    files = find_model(settings.model, "--model", "finetune takes a Hugging Face model.")
    base = files.on_this_machine()
    how = usage_of(settings, base)
    model = open_model(base, how)  # Now, so that a bad one fails before the long work.
    claim(folder, RECIPE)
    with alone_in(folder):
        with session(settings.master) as spark, (job := Job(spark, inputs)).at_work():
            material, warnings = gather(job, settings)
        schedule = Schedule(settings.learning_rate, settings.rank, settings.seed)
        usage = {
            "source_lang": how.langs[0],
            "target_lang": how.langs[1],
            "model_prefix": how.prefix,
            "prompt": how.prompt,
        }
        _follow(
            folder, {"model": files.key, **usage, **asdict(schedule), "pairs": fingerprint(astuple(material))}
        )
        if not (folder / "model").exists():
            source = language(settings.source_lang)
            new = teaching.teach(
                model, material, source, schedule, settings.precision, folder / "checkpoints"
            )
            teaching.save(model, folder / "model", {USAGE: json.dumps(usage | {"new_tokens": new}).encode()})
        del model
        shutil.rmtree(folder / "checkpoints", ignore_errors=True)
        if not (folder / "report.json").exists():
            result = _measure(material, base, folder / "model", how, settings)
            _write_report(folder, result | {"warnings": warnings + result["warnings"]})
    return _summary(json.loads((folder / "report.json").read_bytes()), folder)


def _follow(folder: Path, recipe: dict[str, Any]) -> None:
    """A rerun goes on only with the same recipe. Another may take over until there is a checkpoint."""
    stored = read_recipe(folder / RECIPE)
    if stored != recipe and ((folder / "model").exists() or any(folder.glob("checkpoints/*"))):
        changed = next(name for name in recipe if recipe[name] != stored.get(name))
        raise EntaugError(
            f"{folder} was trained with other {'pairs' if changed == 'pairs' else f'settings: its {changed} differs'}. "
            "Choose another --output, or delete model and checkpoints there."
        )
    if not (folder / "model").exists():
        (folder / "report.json").unlink(missing_ok=True)
    write_recipe(folder / RECIPE, recipe)


def _measure(
    material: Material, base: str, tuned: Path, how: Scoring, settings: FinetuneSettings
) -> dict[str, Any]:
    """The new model is read from its folder, so that what is measured is what will be shipped."""
    outputs, sources = {}, sources_to_test(material)
    outputs["before"] = translate_with(open_model(base, how), sources, 1, settings.precision, "before")
    model = open_model(str(tuned), how)
    outputs["after"] = translate_with(model, sources, 1, settings.precision, "after")
    new, pairs = (
        json.loads((tuned / USAGE).read_bytes())["new_tokens"],
        Counter(swap.name for swap in material.swaps),
    )
    plain = str.maketrans(dict.fromkeys(new, ""))
    targets = [target for _, target in material.names]
    doubts = {
        "The model's vocabulary cannot write": [
            name for name in targets if unwritable(model, [name.translate(plain).strip()])
        ],
        f"Too few hosts fit to give {settings.teach_pairs} pairs to": [
            f"{name[0]} ({pairs[name]})" for name in material.names if pairs[name] < settings.teach_pairs
        ],
    }
    warnings = [f"{doubt}: {_listed(names)}." for doubt, names in doubts.items() if names]
    result = compare(material, outputs, (language(how.langs[0]), language(how.langs[1])), settings.seed)
    return {"model": settings.model, "warnings": warnings, "new_tokens": new, **result}


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_LISTED
    return ", ".join(names[:_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")


def _rows(result: dict[str, Any]) -> list[list[str]]:
    labels = {
        "accuracy": f"Taught names right, % of {result['test_mentions']:,}",
        "bleu": f"BLEU on {result['test_pairs']:,} real pairs",
        "chrf": "chrF",
        "inserted": "Taught names wrongly inserted",
    }
    rows = []
    for metric, label in labels.items():
        own, digits = result["scores"][metric], 0 if metric == "inserted" else 2
        before, after = own["before"], own["after"]
        p = f"{own['p']:.3f}" if "p" in own else ""
        rows.append(
            [label, f"{before:.{digits}f}", f"{after:.{digits}f}", f"{after - before:+.{digits}f}", p]
        )
    return rows


def _write_report(folder: Path, result: dict[str, Any]) -> None:
    page = templates().get_template("finetune.html").render(run=result, rows=_rows(result))
    Location.of(folder / "report.html").write(page.encode())
    Location.of(folder / "report.json").write(json.dumps(result, ensure_ascii=False, indent=1).encode())


def _summary(result: dict[str, Any], folder: Path) -> str:
    for warning in result["warnings"]:
        log.warning(warning)
    lines = [text_table(_rows(result), ["", "Before", "After", "Change", "p"]), ""]
    lines += [f"Model:  {folder / 'model'}", f"Report: {folder / 'report.html'}"]
    if result["worse"]:
        alarm = (
            f"THE MODEL GOT WORSE. {' '.join(result['worse'])} Raise --real-pairs, or lower --learning-rate."
        )
        log.warning(alarm)
        lines += ["", alarm]
    return "\n".join(lines)
