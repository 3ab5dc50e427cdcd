"""Equations 1 to 4, against values worked out by hand."""

import itertools
import math

import numpy as np
import pyarrow as pa
import pytest

from entaug.lib.method.difficulty import difficulty, surprise
from entaug.lib.method.diversity import context_probability, diversity
from entaug.lib.method.missed import costliest_first, missed_entries
from entaug.lib.method.sizes import factor
from entaug.lib.models.lexical import estimated_difficulties

LN2 = math.log(2)


def test_difficulty_is_one_less_the_geometric_mean():
    assert difficulty([math.log(0.5), math.log(0.125)]) == pytest.approx(0.75)  # sqrt(1/16) = 1/4
    assert difficulty([0.0, 0.0]) == 0


def test_context_probability():
    assert context_probability(3, 12) == 0.25


@pytest.mark.parametrize(
    ("contexts_by_count", "expected"),
    [({}, 0), ({7: 1}, 0), ({1: 4}, 1.386294), ({2: 1, 1: 2}, 1.039721), ({3: 1, 1: 1}, 0.562335)],
)
def test_diversity_is_entropy_in_nats(contexts_by_count, expected):
    assert diversity(contexts_by_count) == pytest.approx(expected, abs=1e-6)


def test_one_context_is_not_minus_zero():
    assert f"{diversity({7: 1}):.1f}" == "0.0"


def test_factor_divides_by_no_less_than_the_floor():
    assert factor(np.array([0.6, 0.6]), np.array([2.0, 0.0]), LN2) == pytest.approx([0.3, 0.865617])


def estimates(rows, langs=("zh", "en")):
    columns = ["source", "target", "count", "occurrences"]
    return estimated_difficulties(pa.table(list(zip(*rows, strict=True)), columns), langs)


def test_the_estimate_finds_rare_and_unsteady_names_harder():
    counts = [(999, 999), (999, 2000), (5, 5), (0, 0)]
    frequent, unsteady, rare, unseen = (estimates([("秘鲁", "Peru", *own)])[0] for own in counts)
    assert frequent < unsteady < 0.1 < 0.9 < rare < unseen < 1


def test_a_spelling_that_other_entries_show_or_that_is_copied_is_easier():
    syllables = dict(zip("巴拉马诺", ("ba", "la", "ma", "no"), strict=True))
    names = ["".join(own) for own in itertools.product(syllables, repeat=3)]
    rows = [(name, "".join(map(syllables.get, name)).title(), 5, 5) for name in names]
    *usual, odd = estimates([*rows, ("巴拉巴拉", "Worcester", 5, 5)])
    assert max(usual) < odd
    copied, translated = estimates([("Orsk", "Orsk", 5, 5), ("Aachen", "Aix", 5, 5)], ("en", "fr"))
    assert copied < 0.2 < 0.8 < translated


def test_a_slip_of_the_corpus_is_not_a_missed_name_and_the_costliest_comes_first():
    rows = [
        ("Ghent", "Gand", 3, 0.0, "Ghent"),
        ("Netphone", "Netfone", 2, 0.0, "Netphone"),
        ("Novák", "Novak", 30, 0.0, "Novák"),
        ("Salt Gate", "Porte de Sel", 9, 0.5, "Salt Gate"),
        ("Rome", "Rome", 50, None, None),
        ("Oslo", "Осло", 40, 0.0, "Oslo"),
        ("Anna", "安娜", 20, 0.0, "安纳"),
        ("Alba", "Club Alba", 9, 0.0, "Alba"),
        ("Dawn", "Il vient, et il chante", 4, 0.0, "Dawn"),
    ]
    table = pa.table(
        list(zip(*rows, strict=True)), names=["source", "target", "count", "model_accuracy", "model_writes"]
    )
    for column, value in {
        "entity": 0,
        "tag": "",
        "example": "",
        "example_output": "",
        "pair_source": "",
        "pair_target": "",
        "occurrences": 1,
        "mined": True,
        "ordinary": False,
        "certainty": 0.9,
    }.items():
        table = table.append_column(column, [[value] * len(rows)])
    missed = costliest_first(missed_entries(table.append_column("name", [range(len(rows))])))
    assert [row["source"] for row in missed] == ["Oslo", "Anna", "Salt Gate", "Ghent", "Dawn"]


def test_a_long_title_with_one_slip_is_tried_before_a_short_name_that_is_only_unsure():
    title, name = [math.log(0.1), *[0.0] * 9], [math.log(0.5)] * 2
    scores = np.array([difficulty(title), difficulty(name), 1.0])
    of_title, of_name, impossible = surprise(scores, np.array([len(title), len(name), 2]))
    assert scores[0] < scores[1]
    assert of_name < of_title < impossible < math.inf
