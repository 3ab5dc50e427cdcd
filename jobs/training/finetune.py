"""Teach a Hugging Face model a glossary, and measure it before and after."""

import json
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from sacrebleu.metrics import CHRF

from entaug.conf.declaring import flag
from entaug.conf.settings import FinetuneSettings
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.session import session
from entaug.jobs.training.gathering import gather, job_settings
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.results import text_table
from entaug.lib.formats.sources import SourceLine
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.meter import Meter
from entaug.lib.models.files import USAGE, find_model
from entaug.lib.models.huggingface import Network, NetworkDecoder, on_device, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import as_json, with_prefix
from entaug.lib.report.page import templates
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location
from entaug.lib.training.folder import alone_in, claim, local_folder, read_recipe, write_recipe
from entaug.lib.training.tuning import teaching
from entaug.lib.training.tuning.adapter import Schedule
from entaug.lib.training.tuning.comparison import compare, sources_to_test, unfit
from entaug.lib.training.tuning.material import Material
from entaug.lib.training.tuning.vocabulary import unwritable
from entaug.lib.translating.lines import LineTranslator

RECIPE = "finetune.json"
_IN_RECIPE = ("teach_pairs", "real_pairs", "test_pairs", "learning_rate", "rank", "precision", "seed")
_NAMES_LISTED, _PAIRS_TRIED, _LINES_AT_ONCE = 20, 16, 500


def command(settings: FinetuneSettings) -> str:
    settings.require("model", "teach", "output")
    folder = local_folder(settings.output, "--output")
    inputs = check_inputs(job_settings(settings, str(folder / "pairs")))
    files = find_model(settings.model, "--model", "finetune takes a Hugging Face model.")
    base = files.on_this_machine()
    langs = settings.source_lang, settings.target_lang
    how = with_prefix(base, Scoring(settings.model, langs, settings.model_prefix, prompt=settings.prompt))
    model = open_model(base, how)  # Now, so that a bad one fails before the long work.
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
        if not (folder / "model").exists():
            (folder / "report.json").unlink(missing_ok=True)
            _warn_if_it_cannot_translate(model, how, material)
            schedule, source = (
                Schedule(settings.learning_rate, settings.rank, settings.seed),
                language(how.langs[0]),
            )
            new = teaching.teach(
                model, material, source, schedule, settings.precision, folder / "checkpoints"
            )
            teaching.save(
                model, folder / "model", {USAGE: json.dumps(as_json(how) | {"new_tokens": new}).encode()}
            )
        del model
        shutil.rmtree(folder / "checkpoints", ignore_errors=True)
        if not (folder / "report.json").exists():
            result = _measure(material, base, folder / "model", how, settings)
            _write_report(folder, result | {"warnings": warnings + result["warnings"]})
    return _summary(json.loads((folder / "report.json").read_bytes()), folder)


def _refuse_another(folder: Path, recipe: dict[str, Any]) -> None:
    """A rerun goes on only with the same recipe. Another may take over until there is a checkpoint."""
    stored = read_recipe(folder / RECIPE)
    changed = [name for name in recipe if recipe[name] != stored.get(name)]
    if changed and ((folder / "model").exists() or any(folder.glob("checkpoints/*"))):
        what = "corpus, or other hosts from it" if changed[0] == "corpus" else flag(changed[0])
        raise EntaugError(f"{folder} was trained with another {what}. Choose another --output.")


def _translate(model: Network, how: Scoring, sources: Sequence[str], label: str) -> list[str]:
    """As `entaug translate --beam 1` does."""
    translator, found = LineTranslator(NetworkDecoder(model), how.langs, 1), list[str]()
    meter = Meter(label, f"Translating {len(sources):,} sentences", len(sources))
    for batch in batches(map(SourceLine, sources), _LINES_AT_ONCE):
        found += [one.text for one in translator.translate(batch)]
        meter.add(len(batch))
    return found


def _warn_if_it_cannot_translate(model: Network, how: Scoring, material: Material) -> None:
    """Before the long work. The report says it again, from all the test pairs."""
    sources, references = zip(*material.real[:_PAIRS_TRIED] or material.test_real, strict=True)
    chrf = CHRF().corpus_score(_translate(model, how, sources, "check"), [references]).score
    for warning in unfit(chrf):
        log.warning(warning)


def _measure(
    material: Material, base: str, tuned: Path, how: Scoring, settings: FinetuneSettings
) -> dict[str, Any]:
    """The new model is read from its folder, so that what is measured is what will be shipped."""
    outputs, sources = {}, sources_to_test(material)
    outputs["before"] = _translate(
        on_device(open_model(base, how), settings.precision), how, sources, "before"
    )
    model = open_model(str(tuned), how)
    outputs["after"] = _translate(on_device(model, settings.precision), how, sources, "after")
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
    warnings += unfit(result["scores"]["chrf"]["before"])
    return {"model": settings.model, "warnings": warnings, "new_tokens": new, **result}


def _listed(names: list[str]) -> str:
    more = len(names) - _NAMES_LISTED
    return ", ".join(names[:_NAMES_LISTED]) + (f" and {more:,} more" if more > 0 else "")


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
