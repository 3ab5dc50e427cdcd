"""Scoring the translations of documents: APT, ANT, BLEU and similarity, with a paired test."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU

from entaug.lib.coref.analysis.analyser import Analysis
from entaug.lib.coref.analysis.projection import Pair
from entaug.lib.coref.analysis.similarity import compare, project
from entaug.lib.coref.chains import scores
from entaug.lib.coref.chains.resolver import Resolution, resolve
from entaug.lib.coref.mentions.mention import by_sentence
from entaug.lib.coref.scoring import accuracy
from entaug.lib.evaluation.metrics.bootstrap import Array, exchanged_sums, interval, p_value, resampled_sums
from entaug.lib.evaluation.results import text_table

Metric = Callable[[Array], float]
LABELS = {
    "apt": "APT",
    "ant": "ANT",
    "bleu": "BLEU",
    "similarity": "Similarity",
    "muc": "  MUC",
    "bcub": "  B³",
    "ceafe": "  CEAF",
}
_BLEU = BLEU(force=True)
# A document's statistics are one row, so that they add up and can be drawn again.
_CHAINS, _APT, _ANT, _NGRAMS = slice(0, 16), slice(16, 18), slice(18, 20), slice(20, 30)


def _share(part: slice) -> Metric:
    return lambda row: row[part][0] / row[part][1] if row[part][1] else np.nan


def _f1(name: str) -> Metric:
    return lambda row: scores.scores(row[_CHAINS].reshape(4, 4))[name][2]


_OF_CHAINS: dict[str, Metric] = {
    "similarity": lambda row: scores.similarity(row[_CHAINS].reshape(4, 4)),
    **{name: _f1(name) for name in ("muc", "bcub", "ceafe")},
}
_OF_REFERENCE: dict[str, Metric] = {
    "apt": _share(_APT),
    "ant": _share(_ANT),
    "bleu": lambda row: _BLEU._compute_score_from_stats([round(n) for n in row[_NGRAMS]]).score,
}


def evaluate(
    ids: Sequence[str], analyses: Iterable[Analysis], names: Sequence[str], has_reference: bool, seed: int
) -> dict[str, Any]:
    """Each analysis has a translation for each name, and then the reference if there is one."""
    rows = []
    for analysis in analyses:
        links, reference = (
            resolve(analysis.mentions, analysis.given),
            analysis.translations[-1] if has_reference else None,
        )
        rows.append([_statistics(analysis, links, own, reference) for own in analysis.translations])
    statistics = list(np.array(rows).transpose(1, 0, 2))
    metrics = (_OF_REFERENCE if has_reference else {}) | _OF_CHAINS
    systems: list[dict[str, Any]] = []
    for at, (name, own) in enumerate(zip([*names, "reference"], statistics, strict=False)):
        used = metrics if at < len(names) else _OF_CHAINS
        system: dict[str, Any] = {"name": name, **_values(used, own.sum(axis=0))}
        tested = {key: metric for key, metric in used.items() if system[key] is not None and len(ids) > 1}
        (drawn,) = resampled_sums([own], seed)
        system["intervals"] = {key: interval(_of_each(metric, drawn)) for key, metric in tested.items()}
        if at:
            sides = exchanged_sums(statistics[0], own, seed)
            system["p"] = {
                key: _p_value(system[key] - systems[0][key], metric, *sides) for key, metric in tested.items()
            }
        system["documents"] = [{"id": id, **_values(used, row)} for id, row in zip(ids, own, strict=True)]
        systems.append(system)
    total = statistics[0].sum(axis=0)
    sizes = {"pronouns": int(total[_APT][1]), "nouns": int(total[_ANT][1])} if has_reference else {}
    return {"documents": len(ids), **sizes, "systems": systems}


def _statistics(
    analysis: Analysis, links: Resolution, pairs: Sequence[Pair], reference: Sequence[Pair] | None
) -> Array:
    mentions, row = by_sentence(analysis.mentions, len(pairs)), np.zeros(_NGRAMS.stop)
    projected = [project(pair, number, mentions[number], links) for number, pair in enumerate(pairs)]
    row[_CHAINS] = compare(links, projected).ravel()
    if reference:
        for own, wanted, given in zip(mentions, reference, pairs, strict=True):
            row[_APT] += accuracy.tally(accuracy.pronoun_cases(own, wanted, given))
            row[_ANT] += accuracy.tally(accuracy.noun_cases(wanted, given))
        candidates, references = ([pair.target.text for pair in side] for side in (pairs, reference))
        row[_NGRAMS] = np.sum(_BLEU._extract_corpus_statistics(candidates, [references]), axis=0)
    return row


def _of_each(metric: Metric, rows: Array) -> Array:
    return np.array([metric(row) for row in rows])


def _p_value(difference: float, metric: Metric, first: Array, second: Array) -> float:
    return p_value(difference, difference + _of_each(metric, second) - _of_each(metric, first))


def _values(metrics: dict[str, Metric], row: Array) -> dict[str, float | None]:
    return {
        name: None if np.isnan(value := metric(row)) else float(value) for name, metric in metrics.items()
    }


def as_text(result: dict[str, Any]) -> str:
    systems = result["systems"]
    rows = [
        [label, *(_cell(own, name) for own in systems)]
        for name, label in LABELS.items()
        if name in systems[0]
    ]
    sizes = ", ".join(
        f"{name}: {result[name]:,}" for name in ("documents", "pronouns", "nouns") if name in result
    )
    test = (
        f" p: paired randomization test over documents, against {systems[0]['name']}."
        if systems[-1].get("p")
        else ""
    )
    table = text_table(rows, ["", *(own["name"] for own in systems)])
    return f"{table}\n\n{sizes.capitalize()}.{test} --json has each document's scores."


def _cell(system: dict[str, Any], name: str) -> str:
    if system.get(name) is None:
        return "-"
    p = system.get("p", {}).get(name)
    return f"{system[name]:.{2 if name == 'bleu' else 3}f}" + ("" if p is None else f" (p = {p:.3f})")
