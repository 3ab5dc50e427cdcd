"""Fits how a system errs in its pronouns, and then the probability that an edit is right, on the tuning sets.

    python -m benchmarks.coref_fit DATA WORK

It writes error_rates.json and calibration.json in lib/coref/repair. An edit to flan-t5-base's greedy output is
judged by the reference, and one to a reference is wrong.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.coref import cached_analyser, drafts
from benchmarks.coref_cache import write_table
from benchmarks.coref_data import documents
from benchmarks.coref_verdicts import verdict
from entaug.lib.coref.analysis.analyser import Text
from entaug.lib.coref.mentions.mention import by_sentence
from entaug.lib.coref.parsing.english_forms import FORMS
from entaug.lib.coref.repair import slots
from entaug.lib.coref.repair.edits import Weights
from entaug.lib.coref.repair.postedit import survey

SETS = ("biographies-tune", "news-tune")
PLAIN, SET = 0.5, 8.0  # On the square of a weight's distance from its prior: 0, or one in PRIOR.
# The margin and the sex are themselves log-odds. The others are what grammar says, and the data has few cases of.
PRIOR = {"margin": 1.0, "sex": 0.5, "ruled out": 1.0, "bound": 1.0}
# Signs that can speak only one way, which so few cases would not always show.
FOR = {"margin", "ruled out", "bound", "sex", "main person"}
AGAINST = {
    "open",
    "rival",
    "conflict",
    "guessed",
    "quoted",
    "mostly right",
    "not in the source",
}


def analysed(data: Path, work: Path) -> list:
    """Each document, with the analysis of the system's translation and of the reference."""
    analyser, found = cached_analyser(work), []
    for name in SETS:
        own = documents(data, name)
        texts = [
            Text(draft.id, draft.source, [[one[0].text for one in draft.nbest], document["en"]])
            for draft, document in zip(drafts(own, work / f"{name}.1.nbest"), own, strict=True)
        ]
        found += zip(own, analyser(texts), strict=True)
    for cache in (analyser.spanish, analyser.english, analyser.align):
        cache.save()
    return found


def error_rates(found: list) -> dict[str, dict[str, float]]:
    """The share of each word among the mentions that have a reading in the reference, with one added to each count."""
    counts = Counter()
    for _, analysis in found:
        mentions = by_sentence(analysis.mentions, len(analysis.sentences))
        for own, *pairs in zip(mentions, *analysis.translations, strict=True):
            ours, theirs = (
                {m: slots.word_in(pair.target, place) for m, place in pair.slots(own).items()}
                for pair in pairs
            )
            counts.update((word, theirs.get(m)) for m, word in ours.items())

    def share(word: str, truth: str, among) -> float:
        return round((counts[word, truth] + 1) / sum(counts[one, truth] + 1 for one in among), 3)

    rates = {word: {truth: share(word, truth, FORMS) for truth in FORMS} for word in FORMS}
    relatives = ("who", "which")
    for word in relatives:
        rates[word] = {
            r: share(word, forms[-1], relatives) if forms[-1] else 0.5 for r, forms in FORMS.items()
        }
    return rates


def examples(found: list):
    """The signs of each proposal that can be judged, and whether it is right."""
    for document, analysis in found:
        for is_human, pairs in enumerate(analysis.translations):
            for one in survey(analysis.mentions, None, [[pair] for pair in pairs]).proposals(Weights()):
                first = one.slots[0]
                new = first.form(one.reading)
                judged = "wrong" if is_human else verdict(first.old, new, document, first.mention.sentence)
                # Some references do call their subject by the wrong sex.
                is_fair = (
                    not is_human or one.reading != document.get("gender") or first.old not in ("he", "she")
                )
                if judged != "open" and is_fair:
                    yield one.signs, judged == "right"


def calibration(rows: list) -> dict[str, float]:
    """Logistic regression, with a Gaussian prior."""
    names = sorted({name for signs, _ in rows for name in signs} | PRIOR.keys())
    matrix = np.array([[signs.get(name, 0.0) for name in names] for signs, _ in rows])
    right, prior = (
        np.array([own for _, own in rows], float),
        np.array([PRIOR.get(name, 0.0) for name in names]),
    )

    penalty = np.array([SET if name in PRIOR else PLAIN for name in names])
    bounds = [(0 if name in FOR else None, 0 if name in AGAINST else None) for name in names]

    def loss(weights):
        odds = matrix @ weights
        value = (np.logaddexp(0, odds) - right * odds).sum() + penalty @ (weights - prior) ** 2
        return value, matrix.T @ (expit(odds) - right) + 2 * penalty * (weights - prior)

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


if __name__ == "__main__":
    found = analysed(*map(Path, sys.argv[1:3]))
    slots.ERROR_RATES.update(error_rates(found))
    write_table("repair/error_rates", slots.ERROR_RATES)
    rows = list(examples(found))
    print(f"{len(rows)} proposals, {sum(right for _, right in rows)} of them right")
    write_table("repair/calibration", calibration(rows))
