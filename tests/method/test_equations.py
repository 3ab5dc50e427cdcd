"""Equations 1 to 4, against values worked out by hand."""

import math

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.conf.settings import Settings
from entaug.lib.method.difficulty import difficulty, lexical_log_probabilities
from entaug.lib.method.diversity import context_probability, diversity
from entaug.lib.method.entities import with_sizes
from entaug.lib.method.missed import costliest_first, missed_entries
from entaug.lib.method.sizes import Sizing, factor, sizes

LN2 = math.log(2)


def sized(rows, n=350, factors="both", limit=None):
    """Each row is a name's number, a count, T and C."""
    name, count, t, c = map(np.array, zip(*rows, strict=True))
    return sizes(name, count, t, c, Sizing(n, LN2, factors, limit), 1)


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


def test_size_is_the_rounded_factor_times_n():
    assert sized([(0, 9, 0.6, 2.0), (1, 0, 0.6, 0.0)]).planned.tolist() == [105, 303]


def test_the_budget_shrinks_all_in_proportion():
    result = sized([(0, 9, 0.6, 2.0), (1, 9, 0.2, 2.0)], limit=40)
    assert (result.wanted.tolist(), result.planned.tolist()) == ([105, 35], [30, 10])


def test_a_rare_translation_does_not_overtake_the_usual_one():
    # Weights 90 and 10; factors 0.1 and 0.9, whose mean is 0.18; 63 pairs split 9 to 1.
    assert sized([(0, 89, 0.2, 2.0), (0, 9, 0.9, 1.0)]).planned.tolist() == [57, 6]


@pytest.mark.parametrize(
    ("factors", "expected"),
    [("both", [20, 60]), ("difficulty", [32, 48]), ("diversity", [27, 53]), ("uniform", [40, 40])],
)
def test_ablations_spend_the_same_total(factors, expected):
    assert sized([(0, 5, 0.4, 2.0), (1, 5, 0.6, 1.0)], 100, factors).planned.tolist() == expected


@pytest.mark.parametrize(
    ("budget", "pairs", "mined", "expected"),
    [
        ("auto", 1000, [True, True], [32, 48]),
        ("auto", 1000, [True, False], [20, 60]),
        ("auto", 1_000_000, [True, True], [32, 48]),
        (0.3, 1000, [True, True], [20, 60]),
    ],
)
def test_by_default_mined_names_are_sized_by_difficulty_alone(budget, pairs, mined, expected):
    entries = pa.table(
        {"name": [0, 1], "count": [5, 5], "diversity": [2.0, 1.0], "certainty": [1.0, 1.0]}
        | {"mined": mined, "taught": [False, False]}
    )
    planned = [
        with_sizes(entries, [0.4, 0.6], Sizing(100, LN2, factors, budget), pairs)["planned"].to_pylist()
        for factors in (Settings().factors, "both")
    ]
    assert planned == [expected, [20, 60]]


@given(
    st.lists(st.tuples(st.booleans(), st.integers(0, 999), st.floats(0, 1), st.floats(0, 9)), min_size=1),
    st.integers(0, 2000),
    st.sampled_from(["both", "difficulty", "diversity", "uniform"]),
)
def test_sizes_fill_the_budget_and_never_pass_it(rows, limit, factors):
    names = np.cumsum([0, *(row[0] for row in rows[1:])])
    rows = [(name, *row[1:]) for name, row in zip(names, rows, strict=True)]
    result = sized(rows, factors=factors, limit=limit)
    assert result.planned.sum() == min(limit, sized(rows).wanted.sum())
    assert (result.planned >= 0).all()


def estimate(target, translations, occurrences):
    return difficulty(lexical_log_probabilities(target, translations, occurrences))


def test_the_estimate_by_hand():
    # p(Peru) = 30.01 / (40 + 10), and p(end) = 30.01 / (30 + 10).
    assert estimate(("Peru",), {("Peru",): 30}, 40) == pytest.approx(1 - 30.01 / math.sqrt(2000))


def test_the_estimate_finds_rare_and_unsteady_names_harder():
    name = ("Peru",)
    frequent, unsteady, rare, unseen = (
        estimate(name, {name: n}, of) for n, of in [(99, 99), (99, 200), (5, 5), (0, 0)]
    )
    assert frequent < unsteady < rare < unseen < 1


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
        "mined": True,
        "certainty": 0.9,
    }.items():
        table = table.append_column(column, [[value] * len(rows)])
    missed = costliest_first(missed_entries(table.append_column("name", [range(len(rows))])))
    assert [row["source"] for row in missed] == ["Oslo", "Anna", "Salt Gate", "Ghent", "Dawn"]
