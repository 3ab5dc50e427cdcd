"""M-ETA: the share of references whose entity the output names as one of the translators did."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from entaug.lib.evaluation.metrics import bootstrap
from entaug.lib.evaluation.results import shown, text_table
from entaug.lib.formats.testsets.xc_translate import MarkedQuestion
from entaug.lib.languages.tokenizing import TokenRules

_LABELS = {"m_eta": "M-ETA", "bleu": "BLEU", "chrf": "chrF"}


def is_right(question: MarkedQuestion, output: str) -> bool:
    """A substring in any letter case, as in the task's own scorer."""
    return any(mention.casefold() in output.casefold() for mention in question.mentions if mention)


def score_questions(
    questions: Sequence[MarkedQuestion],
    systems: Mapping[str, Mapping[str, str]],
    language: TokenRules,
    lowercase: bool,
    seed: int,
) -> dict[str, Any]:
    """Each system has its outputs by id. A missing one is wrong. One system's scores also stand at the top."""
    outputs = [[own.get(question.id, "") for question in questions] for own in systems.values()]
    right = [np.array(list(map(is_right, questions, own))) for own in outputs]
    samples = bootstrap.resampled_sums([100 * own[:, None] / len(questions) for own in right], seed)
    # sacrebleu takes a list for each translator, with None where a question has fewer.
    references = list(itertools.zip_longest(*(one.translations or [""] for one in questions)))
    metrics = {"bleu": BLEU(lowercase, tokenize=language.bleu_tokenizer), "chrf": CHRF(lowercase=lowercase)}
    types = {
        kind: [kind in one.types for one in questions]
        for kind in sorted({t for one in questions for t in one.types})
    }
    results: list[dict[str, Any]] = []
    for (name, by_id), lines, hits, sample in zip(systems.items(), outputs, right, samples, strict=True):
        gain = 100 * (hits.mean() - right[0].mean())
        results.append(
            {
                "name": name,
                "m_eta": 100 * float(hits.mean()),
                **{key: metric.corpus_score(lines, references).score for key, metric in metrics.items()},
                "right": int(hits.sum()),
                "missing": sum(question.id not in by_id for question in questions),
                "intervals": {"m_eta": bootstrap.interval(sample[:, 0])},
                "p_values": {"m_eta": bootstrap.p_value(gain, (sample - samples[0])[:, 0])}
                if results
                else {},
                "by_type": {kind: 100 * float(hits[own].mean()) for kind, own in types.items()},
            }
        )
    top = {key: results[0][key] for key in _LABELS} if len(results) == 1 else {}
    signatures = {key: str(metric.get_signature()) for key, metric in metrics.items()}
    return {**top, "segments": len(questions), "signatures": signatures, "systems": results}


def as_text(result: dict[str, Any]) -> str:
    systems = result["systems"]
    rows = [[label, *(shown(system[key]) for system in systems)] for key, label in _LABELS.items()]
    if systems[1:]:
        rows.insert(1, ["  p", *(shown(system["p_values"].get("m_eta"), 3) for system in systems)])
    rows += [
        [f"M-ETA, {kind}", *(shown(system["by_type"][kind]) for system in systems)]
        for kind in systems[0]["by_type"]
    ]
    return f"{result['segments']:,} references.\n\n{text_table(rows, ['', *(system['name'] for system in systems)])}"
