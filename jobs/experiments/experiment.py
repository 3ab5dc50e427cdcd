"""From a raw corpus to the paper's table: every arm on the same subwords and steps."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from entaug.conf.declaring import SettingsError
from entaug.conf.evaluation import EvaluateSettings
from entaug.conf.experiments import ExperimentSettings
from entaug.conf.settings import Settings
from entaug.jobs.evaluation.evaluate import evaluate
from entaug.jobs.experiments.arms import BASELINE, BEFORE_BASELINE, RECIPE, Arms, Run, runs_of
from entaug.jobs.experiments.train import check_training
from entaug.jobs.runtime.inputs import check_inputs
from entaug.jobs.runtime.progress import log
from entaug.jobs.runtime.session import session
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.comparison import compare, comparison_text, p_values
from entaug.lib.evaluation.page import render_evaluation
from entaug.lib.evaluation.results import as_text
from entaug.lib.evaluation.testset import default_tagger, in_tokens_of
from entaug.lib.experiments import trainer
from entaug.lib.experiments.environment import Environment
from entaug.lib.experiments.translator import Decoding
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.common.segments import REFERENCE, SOURCE, Segments, Wanted
from entaug.lib.formats.readers import read_segments
from entaug.lib.languages import language
from entaug.lib.storage.folders import alone_in, claim, local_folder
from entaug.lib.storage.location import Location

_HELD_OUT = "held-out"
_Seconds = dict[str, dict[str, float | None]]  # Of decoding, by run and test set.


@dataclass(frozen=True)
class _Test:
    source: Segments
    reference: Segments
    sentences: list[str]  # The source's, in the reference's order.

    @staticmethod
    def read(source: str | Path, reference: str | Path, settings: ExperimentSettings) -> "_Test":
        langs = settings.source_lang, settings.target_lang
        sides = (
            read_segments(Location.of(source), Wanted(SOURCE, langs)),
            read_segments(Location.of(reference), Wanted(REFERENCE, langs)),
        )
        return _Test(*sides, sides[0].in_order_of(sides[1]))


def run(settings: ExperimentSettings) -> str:
    settings.require("output")
    settings = replace(settings, arms=tuple(dict.fromkeys(("baseline", *settings.arms))))
    folder = local_folder(settings.output, "--output")
    arms, tests = Arms(settings, folder), _read_tests(settings)
    _check(settings, arms)
    for test in tests.values():
        _tagger(settings, test.reference)
    if settings.holdout:
        _tagger(settings)
    claim(folder, RECIPE)
    with alone_in(folder):
        runs, seconds = runs_of(settings), _Seconds()
        first = [one for one in runs if settings.model or one.arm in BEFORE_BASELINE]
        for wave in filter(None, (first, [one for one in runs if one not in first])):
            untrained = [one for one in wave if not arms.model(one).checkpoint.exists()]
            at_once = min(settings.parallel, len(untrained or wave))
            fairseq = Environment.find(settings.fairseq, at_once)
            with session(settings.master) as spark:  # Closed while the models train.
                if wave is first:
                    arms.prepare(spark)
                for one in wave:
                    arms.encode(spark, one)
            if settings.holdout:
                source, reference = (
                    arms.held_out / f"test.{lang}" for lang in (settings.source_lang, settings.target_lang)
                )
                tests[_HELD_OUT] = _Test.read(source, reference, settings)
            with ThreadPoolExecutor(at_once) as pool:
                times = pool.map(partial(_train_and_translate, settings, arms, tests, fairseq), wave)
                seconds |= {one.name: own for one, own in zip(wave, times, strict=True)}
        tables = _evaluate_all(settings, arms, tests, seconds)
    if others := sorted(set(arms.trained()) - set(seconds)):
        tables.append(f"Also trained, but left out by --arms or --seeds: {', '.join(others)}.")
    return "\n\n".join(
        [*tables, f"The translations, with a report on each test set, are in {folder / 'results'}."]
    )


def _read_tests(settings: ExperimentSettings) -> dict[str, _Test]:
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


def _check(settings: ExperimentSettings, arms: Arms) -> None:
    if settings.holdout and settings.alignments:
        raise SettingsError(
            "--alignments would no longer match the corpus once --holdout has taken pairs out."
        )
    if settings.changed("repeated") and (absent := set(settings.repeated) - set(settings.arms)):
        raise SettingsError(f"--repeated has {', '.join(sorted(absent))}, which --arms lacks.")
    check_training(settings, arms.model(BASELINE))
    work = str(arms.folder / "work")
    check_inputs(Settings.like(settings, output=work))
    if settings.names:
        check_inputs(Settings.like(settings, output=work, dictionary=settings.names, mine=False), "prepare")


def _tagger(settings: ExperimentSettings, reference: Segments | None = None) -> str:
    """What finds a test set's names, unless a list does. Mined names would be just those that ours has pairs for."""
    is_mined = settings.mine or not (settings.dictionary or settings.teach)
    if settings.names or not is_mined or (reference and any(reference.terms)):
        return ""
    target = language(settings.target_lang)
    if not (target.ner_model or target.has_lexicon):
        raise EntaugError(
            f"There is no default tagger to find the test sets' names in {settings.target_lang}, and the mined "
            "dictionary would favour the arms that train on it. Give a list of names as --names."
        )
    return default_tagger(settings.target_lang)


def _output(arms: Arms, test: str, arm: str) -> Location:
    return Location.of(arms.folder / "results" / test / arm)


def _train_and_translate(
    settings: ExperimentSettings, arms: Arms, tests: dict[str, _Test], fairseq: Environment, run: Run
) -> dict[str, float | None]:
    model, seconds = arms.model(run), {}
    trainer.train(model, fairseq, run.name)
    for name, test in tests.items():
        decoding = Decoding(model, test.sentences, settings.beam, model.work)
        lines = in_tokens_of(test.reference, decoding.run(fairseq, run.name), settings.target_lang)
        _output(arms, name, run.name).write("".join(f"{line}\n" for line in lines).encode())
        seconds[name] = decoding.seconds
    return seconds


def _evaluate_all(
    settings: ExperimentSettings, arms: Arms, tests: dict[str, _Test], seconds: _Seconds
) -> list[str]:
    """One test set that cannot be scored does not cost the others their tables."""
    tables, faults = [], []
    for name, test in tests.items():
        try:
            tables.append(_evaluate(settings, arms, name, test, seconds))
        except EntaugError as error:
            tables.append(f"{name}\n\nNot scored. {error}")
            faults.append(f"{name}: {error}")
    if len(faults) == len(tests):
        raise EntaugError(
            f"No test set could be scored. {' '.join(faults)} The models and translations are kept in "
            f"{arms.folder}, and a rerun reuses them."
        )
    return tables


def _evaluate(settings: ExperimentSettings, arms: Arms, name: str, test: _Test, seconds: _Seconds) -> str:
    """A test set with its own tags is scored by those."""
    log.info("%-11s %s", "evaluate", name)
    given = EvaluateSettings(
        source_lang=settings.source_lang,
        target_lang=settings.target_lang,
        source=str(test.source.file),
        reference=(str(test.reference.file),),
        dictionary="" if any(test.reference.terms) else str(arms.names),
        tagger=_tagger(settings, test.reference),
        seed=settings.seed,
    )
    runs = runs_of(settings)
    outputs = {one.name: list(read_lines(_output(arms, name, one.name), Encoding())) for one in runs}
    evaluation = evaluate(given, outputs)
    by_arm = {arm: [one.name for one in runs if one.arm == arm] for arm in settings.arms}
    table = compare(evaluation, by_arm, {run: own[name] for run, own in seconds.items()}, settings.seed)
    result = evaluation.as_json() | {"arms": table}
    text = f"{name}\n\n{as_text(result)}\n\n{comparison_text(table)}"
    if {"ours", "control"} <= set(settings.arms):
        systems = {system.name: system for system in evaluation.systems}
        result["ours_against_control"] = against = p_values(systems["ours"], systems["control"])
        text += f"\n\nEntity accuracy, ours against the control, with seed {settings.seed}: p={against['accuracy']:.3f}"
    for warning in evaluation.warnings:
        log.warning(warning)
    _output(arms, name, "scores.json").write(json.dumps(result, ensure_ascii=False).encode())
    _output(arms, name, "report.html").write(render_evaluation(evaluation, result).encode())
    return text
