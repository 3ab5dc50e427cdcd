"""The cheap pass, and the samples that it keeps."""

import pyarrow as pa
import pytest

from entaug.lib.languages import language
from entaug.lib.mining.candidates import find_candidates
from entaug.lib.mining.samples import NO_PAIR, SAMPLE_PAIRS, thinned
from entaug.lib.mining.terms import find_terms
from entaug.lib.rows import rows_of


def candidates(code, *lines, find=find_candidates):
    return find((["-"] * len(lines), list(lines)), language(code), 1).to_pylist()


def names(*arguments, **how):
    return {row["name"]: row["seen"] for row in candidates(*arguments, **how) if row["pair"] == NO_PAIR}


@pytest.mark.parametrize(
    ("code", "line", "wanted", "unwanted"),
    [
        (
            "en",
            "But US President Donald Trump met Xi.",
            {"US", "Donald Trump", "Xi"},
            {"But US", "President"},
        ),
        ("en", "In the Bank of China's view", {"Bank of China", "Bank", "China"}, {"In the Bank"}),
        ("en", "at the U.S. base in Zhejiang Province", {"U.S.", "Zhejiang Province", "Zhejiang"}, set()),
        ("en", "We'll ask Ko’rath about Carole King.", {"Ko’rath", "Carole King"}, {"We"}),
        (
            "en",
            "They met at Orsk railway station in May.",
            {"Orsk", "Orsk railway station"},
            {"Orsk railway"},
        ),
        ("en", "It costs 12,500 Danish crowns.", {"Danish"}, {"500 Danish"}),
        ("fr", "selon l'Italie et les États-Unis", {"Italie", "États-Unis"}, set()),
        ("ru", "он живёт в Москве", {"Москве"}, set()),
        ("zh", "習近平訪問了墨西哥", {"習近平", "墨西哥"}, set()),
    ],
)
def test_each_stretch_of_a_run_is_a_candidate(code, line, wanted, unwanted):
    found = names(code, line).keys()
    assert wanted <= found
    assert not unwanted & found


@pytest.mark.parametrize(
    "title",
    ["Crown of the Salt King", "The Owl – Night in Ko’rath", "Sonata No. 5", "Run! Hide", "Ann's Long Day"],
)
def test_a_title_is_a_candidate_as_a_whole(title):
    assert title in names("en", f"They say that {title} is good.")


def test_a_label_needs_no_second_pair_and_has_no_access_key():
    assert names("en", "Frost &Lancer", "_Salt Gate", "we met Ann") == {
        "Frost Lancer": 3,
        "Salt Gate": 3,
        "Ann": 1,
    }


def test_a_name_is_found_inside_a_label_and_with_its_noun_at_the_end_of_any_line():
    assert {"Wolf Hollow", "Orsk station"} <= names(
        "en", "Travel to Wolf Hollow", "see Orsk station", "-"
    ).keys()


def test_a_term_ends_a_phrase_and_a_label_counts_for_it():
    lines = [
        "We could not find the storage pool in %(zone)s today.",
        "Storage Pool",
        "Blue Whale",
        "Blue Whale",
    ]
    assert names("en", *lines, "it is in %(zone)s or in $zone now", find=find_terms) == {
        "pool": 2,
        "storage pool": 2,
    }


def test_in_a_large_corpus_the_commonest_words_are_no_candidates_but_a_new_word_is():
    lines = ["we know of the house by the kubelet"] * 50 + ["we know of the otter by now"] * 2
    found = find_terms((lines, lines), language("en"), 0, share=1 / 10_000)
    assert set(found["name"].to_pylist()) == {"otter", "kubelet"}


@pytest.mark.parametrize(("code", "own"), [("en", ["al-Rashid", "Peru"]), ("zh", ["墨西哥", "秘鲁"])])
def test_each_candidate_has_its_own_line(code, own):
    rows = candidates(code, "", own[0], "x" * 2000 + f" {own[0]}", "an iPhone", f"{own[1]}.", "-")
    assert {row["name"]: row["line"] for row in rows if row["pair"] != NO_PAIR} == {own[0]: 1, own[1]: 4}


def test_a_frequent_name_has_a_bounded_sample_of_short_pairs_and_a_full_count():
    rows = [
        row
        for row in candidates("en", *(f"{'a' * 9 * n} for Peru." for n in range(99)))
        if row["name"] == "Peru"
    ]
    assert 2 < len(rows) < 20
    assert sum(row["seen"] for row in rows) == 99
    assert max(row["line"] for row in rows) < 50


def test_merged_blocks_keep_the_sample_of_one_block():
    lines = [f"{n % 70} for Peru" + " and Chile" * (n < 3) for n in range(99)]
    whole, *parts = (
        pa.Table.from_pylist(candidates("en", *part)) for part in (lines, lines[:50], lines[50:])
    )
    merged = thinned(pa.concat_tables(parts), SAMPLE_PAIRS)
    assert set(rows_of(merged, "name", "pair")) == set(rows_of(whole, "name", "pair"))
    assert sum(merged["seen"].to_pylist()) == sum(whole["seen"].to_pylist())
