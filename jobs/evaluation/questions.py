"""`entaug evaluate` on a test set that marks one entity in each sentence, as XC-Translate does."""

from typing import Any

from entaug.conf.declaring import flag
from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.runtime.progress import log
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.m_eta import score_questions
from entaug.lib.formats.testsets.xc_translate import read_predictions, read_questions
from entaug.lib.languages import language
from entaug.lib.storage.location import Location


def evaluate_questions(s: EvaluateSettings) -> dict[str, Any]:
    if stray := s.changed("dictionary", "holdout", "tagger", "lemmas", "comet", "bleurt", "report", "missed"):
        raise EntaugError(
            f"{s.reference[0]} marks its own entities, and is scored by M-ETA. Leave out {flag(stray[0])}."
        )
    questions = [question for file in s.reference for question in read_questions(Location.of(file))]
    if not any(question.translations for question in questions):
        raise EntaugError(f"{s.reference[0]} has no translation: its `targets` are empty.")
    systems = {file: read_predictions(Location.of(file), questions) for file in s.hypothesis}
    result = score_questions(questions, systems, language(s.target_lang), s.ignore_case, s.seed)
    for system in result["systems"]:
        if system["missing"] == len(questions):
            raise EntaugError(f"{system['name']} has none of the ids of {s.reference[0]}.")
        if system["missing"]:
            log.warning(
                f"{system['name']} has no output for {system['missing']:,} references. They count as wrong."
            )
    return result
