"""From a raw corpus to the paper's table: every arm on the same subwords, steps and seed."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from entaug.conf.declaring import SettingsError
from entaug.conf.evaluation import EvaluateSettings
from entaug.conf.settings import TrainingSettings
from entaug.jobs.evaluation.evaluate import evaluate
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.session import session
from entaug.jobs.training.arms import BEFORE_BASELINE, RECIPE, Arms
from entaug.jobs.training.train import check_training
from entaug.jobs.training.translate import write_lines
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.page import render_evaluation
from entaug.lib.evaluation.results import as_text
from entaug.lib.evaluation.testset import in_tokens_of
from entaug.lib.formats.lines import Encoding, read_lines
from entaug.lib.formats.readers import read_segments
from entaug.lib.formats.segments import REFERENCE, SOURCE, Segments, Wanted
from entaug.lib.storage.location import Location
from entaug.lib.training import trainer
from entaug.lib.training.environment import Environment
from entaug.lib.training.folder import alone_in, claim, local_folder
from entaug.lib.training.translator import Decoding

_HELD_OUT = "held-out"


@dataclass(frozen=True)
class _Test:
    source: Segments
    reference: Segments
    sentences: list[str]  # The source's, in the reference's order.

    @staticmethod
    def read(source: str | Path, reference: str | Path, settings: TrainingSettings) -> "_Test":
        langs = settings.source_lang, settings.target_lang
        sides = (
            read_segments(Location.of(source), Wanted(SOURCE, langs)),
            read_segments(Location.of(reference), Wanted(REFERENCE, langs)),
        )
        return _Test(*sides, sides[0].in_order_of(sides[1]))


def run(settings: TrainingSettings) -> str:
    settings.require("output")
    settings = replace(settings, arms=tuple(dict.fromkeys(("baseline", *settings.arms))))
    folder = local_folder(settings.output, "--output")
    arms, tests = Arms(settings, folder), _read_tests(settings)
    _check(settings, arms)
    claim(folder, RECIPE)
    with alone_in(folder):
        first = [arm for arm in settings.arms if settings.model or arm in BEFORE_BASELINE]
        for wave in filter(None, (first, [arm for arm in settings.arms if arm not in first])):
            at_once = min(settings.parallel, len(wave))
            fairseq = Environment.find(settings.fairseq, at_once)
            with session(settings.master) as spark:  # Closed while the models train.
                if wave is first:
                    arms.prepare(spark)
                for arm in wave:
                    arms.encode(spark, arm)
            if settings.holdout:
                source, reference = (
                    arms.held_out / f"test.{lang}" for lang in (settings.source_lang, settings.target_lang)
                )
                tests[_HELD_OUT] = _Test.read(source, reference, settings)
            with ThreadPoolExecutor(at_once) as pool:
                list(pool.map(partial(_train_and_translate, settings, arms, tests, fairseq), wave))
        tables = _evaluate_all(settings, arms, tests)
    return "\n\n".join(
        [*tables, f"The translations, with a report on each test set, are in {folder / 'results'}."]
    )


def _read_tests(settings: TrainingSettings) -> dict[str, _Test]:
    if len(settings.test_source) != len(settings.test_target):
        raise SettingsError(
            "--test-source and --test-target must name as many files, one of each for a test set."
        )
    if not (settings.test_source or settings.holdout):
        raise SettingsError(
            "There is nothing to test on. Give --test-source with --test-target, or --holdout."
        )
    tests: dict[str, _Test] = {}
    for source, reference in zip(settings.test_source, settings.test_target, strict=True):
        name = Path(reference).stem.removesuffix(f".{settings.target_lang}")
        if name in tests or name == _HELD_OUT:
            raise EntaugError(f"Two test sets would be called {name}. Rename {reference}.")
        tests[name] = _Test.read(source, reference, settings)
    return tests


def _check(settings: TrainingSettings, arms: Arms) -> None:
    if settings.holdout and settings.alignments:
        raise SettingsError(
            "--alignments would no longer match the corpus once --holdout has taken pairs out."
        )
    check_training(settings, arms.model("baseline"))
    work = str(arms.folder / "work")
    check_inputs(settings.for_job(output=work))
    if settings.names:
        check_inputs(settings.for_job(output=work, dictionary=settings.names, mine=False), "prepare")


def _output(arms: Arms, test: str, arm: str) -> Location:
    return Location.of(arms.folder / "results" / test / arm)


def _train_and_translate(
    settings: TrainingSettings, arms: Arms, tests: dict[str, _Test], fairseq: Environment, arm: str
) -> None:
    model = arms.model(arm)
    trainer.train(model, fairseq, arm)
    for name, test in tests.items():
        lines = Decoding(model, test.sentences, settings.beam, model.work).run(fairseq, arm)
        write_lines(_output(arms, name, arm), in_tokens_of(test.reference, lines, settings.target_lang))


def _evaluate_all(settings: TrainingSettings, arms: Arms, tests: dict[str, _Test]) -> list[str]:
    """One test set that cannot be scored does not cost the others their tables."""
    tables, faults = [], []
    for name, test in tests.items():
        try:
            tables.append(_evaluate(settings, arms, name, test))
        except EntaugError as error:
            tables.append(f"{name}\n\nNot scored. {error}")
            faults.append(f"{name}: {error}")
    if len(faults) == len(tests):
        raise EntaugError(
            f"No test set could be scored. {' '.join(faults)} The models and translations are kept in "
            f"{arms.folder}, and a rerun reuses them."
        )
    return tables


def _evaluate(settings: TrainingSettings, arms: Arms, name: str, test: _Test) -> str:
    """A test set with its own tags is scored by those."""
    log.info("%-11s %s", "evaluate", name)
    given = EvaluateSettings(
        source_lang=settings.source_lang,
        target_lang=settings.target_lang,
        source=str(test.source.file),
        reference=(str(test.reference.file),),
        dictionary="" if any(test.reference.terms) else str(arms.names),
        seed=settings.seed,
    )
    outputs = {arm: list(read_lines(_output(arms, name, arm), Encoding())) for arm in settings.arms}
    evaluation = evaluate(given, outputs)
    result = evaluation.as_json()
    text = f"{name}\n\n{as_text(result)}"
    if {"ours", "control"} <= set(settings.arms):
        _, ours = evaluate(given, {arm: outputs[arm] for arm in ("control", "ours")}).systems
        result["ours_against_control"] = ours.p_values
        text += f"\n\nEntity accuracy, ours against the control: p={ours.p_values['accuracy']:.3f}"
    for warning in evaluation.warnings:
        log.warning(warning)
    _output(arms, name, "scores.json").write(json.dumps(result, ensure_ascii=False).encode())
    _output(arms, name, "report.html").write(render_evaluation(evaluation, result).encode())
    return text
