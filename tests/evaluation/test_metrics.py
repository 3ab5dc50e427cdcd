import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.nist_score import corpus_nist
from sacrebleu.metrics.lib_ter import translation_edit_rate

from entaug.lib.evaluation.metrics import bootstrap
from entaug.lib.evaluation.metrics.agreement import scotts_pi
from entaug.lib.evaluation.metrics.lemmas import lemmatizer
from entaug.lib.evaluation.metrics.matching import Matcher, ReferenceEntity, Sentence
from entaug.lib.evaluation.metrics.nist import nist, nist_statistics
from entaug.lib.evaluation.metrics.overlap import window_overlap
from entaug.lib.evaluation.metrics.ter import Goal, edit_cost, term
from entaug.lib.languages import language
from entaug.lib.matching.exact import NameFinder


def segment(marked, output, code="en", forms=()):
    """The reference has its entities in square brackets."""
    entities, text = [], ""
    for at, part in enumerate(marked.replace("]", "[").split("[")):
        if at % 2:
            entities.append(ReferenceEntity(part, len(text), len(text) + len(part), forms=forms))
        text += part
    return entities, Sentence(text, language(code)), Sentence(output, language(code))


def hits(matcher, *arguments, **options):
    return [match.place is not None for match in matcher.match(*segment(*arguments, **options))]


@pytest.mark.parametrize(
    ("reference", "output", "code", "expected"),
    [
        ("[Niger] won.", "Niger's win.", "en", [True]),
        ("[Niger] won.", "Nigeria won.", "en", [False]),
        ("[Niger] won.", "niger won.", "en", [False]),
        ("[Paris] or [Paris]", "Paris", "en", [True, False]),
        ("[Guinea], [Papua New Guinea]", "Papua New Guinea", "en", [False, True]),
        ("[C++ (ISO)] is", "C++ (ISO) is", "en", [True]),
        ("the [U.S.] is", "the UXSX is", "en", [False]),
        ("[New York] is", "New\u00a0 York is", "en", [True]),
        ("[São Paulo] is", "Sa\u0303o Paulo is", "en", [True]),
        ("他去了[印度]。", "他 去 了 印 度 。", "zh", [True]),
        ("他去了[印度]。", "他去了印度尼西亚。", "zh", [False]),
        ("[印度]尼西亚", "印度尼西亚", "zh", [True]),
    ],
)
def test_exact_match(reference, output, code, expected):
    assert hits(Matcher(), reference, output, code) == expected


def test_another_form_counts_and_takes_one_place():
    assert hits(Matcher(), "[Kyiv] and [Kyiv]", "Kiev and Kyiv", forms=("Kiev",)) == [True, True]
    assert hits(Matcher(), "[Kyiv] and [Kyiv]", "Kiev", forms=("Kiev",)) == [True, False]


def test_a_longer_dictionary_name_hides_a_shorter_one():
    matcher = Matcher(NameFinder(["Sudan", "South Sudan"], language("en")))
    assert hits(matcher, "In [Sudan].", "In South Sudan.") == [False]
    assert hits(matcher, "In South [Sudan].", "To South Sudan.") == [True]


def test_a_miss_is_retried_on_lemmas():
    case = "le [vaccin oral] agit", "les vaccins oraux agissent", "fr"
    assert hits(Matcher(), *case) == [False]
    assert hits(Matcher(lemma=lemmatizer("fr")), *case) == [True]


@pytest.mark.parametrize(
    ("reference", "output", "code", "size", "expected"),
    [
        ("a b c [T] d e f", "x b c T d y z", "en", 2, 3 / 4),
        ("a b c [T] d e f", "x b c T d y z", "en", 3, 3 / 6),
        ("a , b [T] !", "a « b T", "en", 2, 1),
        ("a a [T] b", "a x T b", "en", 2, 2 / 3),
        ("a [T] b c d [T] e", "d T e x a T b", "en", 1, 1),
        ("T x y [T] z", "y T z", "en", 1, 1),
        ("a [T] b [U] c", "a T x", "en", 1, 1 / 2),
        ("a [T] b", "a b", "en", 2, 0),
        ("[T]", "T", "en", 2, 1),
        ("总统访问，[中国]。人民", "总统欢迎中国人民", "zh", 2, 2 / 3),
        ("总统访问，[法国]的首都", "总统欢迎法国，的首都", "zh", 2, 3 / 4),
    ],
)
def test_window_overlap(reference, output, code, size, expected):
    entities, *sentences = segment(reference, output, code)
    matches = Matcher().match(entities, *sentences)
    assert window_overlap(entities, matches, *sentences, size) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reference", "output", "expected"),
    [
        ("a [T] c", "a x c", 2 / 3),
        ("a [T] c", "a c", 2 / 3),
        ("a [T] c", "x T c", 1 / 3),
        ("a [T] c", "a T x c", 1 / 3),
        ("[T] a b c", "a b c T", 1 / 4),
        ("a b c [T U] d e f", "d e f a b c T x", 3 / 8),  # The weight outlives a shift.
        ("a [T]", "", 3 / 2),
        ("", "a", 1),
        ("", "", 0),
    ],
)
def test_term(reference, output, expected):
    assert term(*segment(reference, output)) == pytest.approx(expected)


def test_equal_costs_give_sacrebleus_ter():
    draw = random.Random(1)
    for _ in range(300):
        output, reference = (draw.choices("abcdefg", k=draw.randint(1, 14)) for _ in range(2))
        assert (
            edit_cost(output, reference, [1] * len(reference)) == translation_edit_rate(output, reference)[0]
        )


@given(st.text("abc", max_size=8), st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 2)), max_size=8))
def test_weighted_distance_is_the_textbook_one(text, goal):
    row = [sum(cost for _, cost in goal[:at]) for at in range(len(goal) + 1)]
    for letter in text:
        above, row = row, [row[0] + 1]
        for at, (wanted, cost) in enumerate(goal):
            row.append(min(above[at + 1] + 1, row[at] + cost, above[at] + cost * (letter != wanted)))
    assert (
        Goal("".join(letter for letter, _ in goal), [cost for _, cost in goal]).table(text)[-1, -1] == row[-1]
    )


def nist_of(outputs, references):
    return nist(nist_statistics(outputs, references).sum(axis=0).tolist())


@given(st.lists(st.tuples(*[st.text("abcd", min_size=5, max_size=14).map(list)] * 2), min_size=1, max_size=5))
def test_nist_equals_nltks(pairs):
    outputs, references = zip(*pairs, strict=True)
    assert nist_of(outputs, references) == pytest.approx(corpus_nist([[r] for r in references], outputs))


def test_nist_of_short_and_empty_output():
    assert nist_of([["a", "b"]], [["a", "b"]]) == 1
    assert nist_of([[]], [["a"]]) == 0


def test_bootstrap_interval_is_that_of_a_proportion():
    right = (np.arange(400) % 2.0)[:, None]
    first, second = bootstrap.resampled_sums([right, right], seed=1)
    assert (first == second).all()
    assert bootstrap.interval(first[:, 0] / 400) == pytest.approx((0.451, 0.549), abs=0.008)


def test_paired_test_is_calibrated():
    normal = np.random.default_rng(1).normal(size=20_000)
    assert bootstrap.p_value(1.96, normal + 1.96) == pytest.approx(0.05, abs=0.005)
    assert bootstrap.p_value(0, np.zeros(100)) == 1


def test_scotts_pi():
    # 70% observed. The pooled shares are 0.55 and 0.45, so 50.5% is expected.
    items = ["aa"] * 4 + ["bb"] * 3 + ["ab"] * 3
    assert scotts_pi(items) == pytest.approx((0.7 - 0.505) / 0.495)
    assert scotts_pi(["aaa", "bbb"]) == 1
    assert scotts_pi(["aa", "aa"]) is scotts_pi(["a", "b"]) is scotts_pi([]) is None
