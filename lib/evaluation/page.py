"""The page of `entaug evaluate --report`: which system is better, and which names each gets wrong."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from entaug.lib.evaluation import groups, results
from entaug.lib.evaluation.metrics.matching import ReferenceEntity, respaced
from entaug.lib.evaluation.results import Evaluation
from entaug.lib.evaluation.scoring import METRICS
from entaug.lib.report.page import templates

MAX_NAMES, MAX_SENTENCES = 1000, 10  # For each system, and for each name. The JSON has them all.
_MEANINGS = {
    "accuracy": "The reference's names that the output has, in percent",
    "inserted": "Names that the output has though nothing calls for them",
    "window_overlap_2": "The two words on each side of a name match; mean over all segments",
    "window_overlap_3": "The same for three words",
    "entity_segment_overlap_2": "Two words on each side; mean over the segments with names",
    "entity_segment_overlap_3": "The same for three words",
    "one_minus_term": "100 less the edit rate, where an edit of a name costs double",
    "entity_bleu": "BLEU in which a name counts four times",
    "entity_chrf": "chrF+ in which a name counts four times",
}


class _Listed(NamedTuple):
    entity: ReferenceEntity
    places: list[tuple[int, ReferenceEntity]]


def render_evaluation(evaluation: Evaluation, result: dict[str, Any]) -> str:
    test = evaluation.test
    totals: dict[tuple[str, str], int] = defaultdict(int)
    for entities in test.entities:
        for entity in entities:
            totals[entity.source, entity.base or entity.text] += 1
    missed = [
        _by_name((line, entity) for line, entity, hit in groups.outcomes(test, system) if not hit)
        for system in evaluation.systems
    ]
    return (
        templates()
        .get_template("evaluation.html")
        .render(
            result=result,
            evaluation=evaluation,
            metrics=METRICS,
            meanings=_MEANINGS,
            finding=results.finding(result),
            missed=missed,
            inserted=[_by_name(system.inserted) for system in evaluation.systems],
            totals=totals,
            axes=_axes(result),
            respaced=lambda text: respaced(text, test.language),
            shown=results.shown,
            shown_interval=results.shown_interval,
            significant=results.SIGNIFICANT,
            max_names=MAX_NAMES,
            max_sentences=MAX_SENTENCES,
        )
    )


def _by_name(places: Iterable[tuple[int, ReferenceEntity]]) -> list[_Listed]:
    """The most frequent first. All forms of a name count as one."""
    by_name = defaultdict(list)
    for line, entity in places:
        by_name[entity.base or entity.text, entity.source].append((line, entity))
    ordered = sorted(by_name.items(), key=lambda item: (-len(item[1]), item[0]))
    return [_Listed(own[0][1], own) for _, own in ordered]


def _axes(result: dict[str, Any]) -> dict[str, list[float]]:
    """Figure 1's ticks, the same for every system. Empty if no group has a centroid."""
    placed = [
        group
        for system in result["systems"]
        for group in system["accuracy_groups"]
        if None not in (group["diversity"], group["difficulty"])
    ]
    return {name: _ticks([group[name] for group in placed]) for name in ("diversity", "difficulty") if placed}


def _ticks(values: list[float]) -> list[float]:
    """Round numbers around the values, with room for the circles."""
    margin = max(max(values) - min(values), 0.05) / 6
    low, high = max(0, min(values) - margin), max(values) + margin
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * times for times in (1, 2, 5, 10) if (high - low) / (power * times) <= 7)
    return [round(at * step, 6) for at in range(math.floor(low / step), math.ceil(high / step) + 1)]
