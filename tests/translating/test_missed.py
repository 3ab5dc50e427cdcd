"""From a memory and a model to the names that it gets wrong, and on to a translation that has them."""

import csv
from functools import partial

import pyarrow as pa
import pytest

import entaug
from entaug.lib.entries import Entry
from entaug.lib.method.missed import SHOWN, missed_entries
from entaug.lib.models.huggingface import NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.translating.verdicts import verdicts

pytestmark = pytest.mark.download
PAIRS = [
    ("The ferry to Greywater is red.", "Die Fähre nach Grauwasser ist rot."),
    ("We live in Greywater. It is small.", "Wir wohnen in Grauwasser. Es ist klein."),
    ("She was born in Germany.", "Sie wurde in Deutschland geboren."),
    ("Germany has many lakes.", "Deutschland hat viele Seen."),
]
NAMES = [("Greywater", "Grauwasser", "LOC"), ("Germany", "Deutschland", "LOC")]


def rows(file):
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines(), delimiter="\t"))


@pytest.fixture
def augment(spark, t5, tmp_path):
    settings = {"model": t5, "source_lang": "en", "target_lang": "de", "output": tmp_path, "budget": 1}
    return partial(entaug.augment, spark, PAIRS, dictionary=NAMES, keep=1, **settings)


def test_an_edited_list_holds_in_later_versions_until_it_is_taken_back(augment, tmp_path):
    augment()
    latest = tmp_path / "latest/missed.tsv"
    reviewed = latest.resolve()
    reviewed.write_text(edited := "source\ttarget\nGreywater\tGrauwater\n")
    for seed in (1, 7):
        result = augment(seed=seed)
        assert [(row["target"], row["decision"]) for row in rows(latest)] == [("Grauwater", "corrected")]
    assert {row.target for row in result.entities.collect()} == {"Grauwater", "Deutschland"}
    assert set(tmp_path.glob("versions/*/missed.tsv")) == {reviewed, latest.resolve()}
    assert reviewed.read_text() == edited
    (tmp_path / "review.tsv").unlink()
    augment(seed=7)
    assert [row["target"] for row in rows(latest)] == ["Grauwasser"]


def test_find_writes_no_pairs_and_never_hides_those_of_augment(spark, augment, t5, tmp_path):
    settings = {"model": t5, "source_lang": "en", "target_lang": "de", "output": tmp_path}
    found = entaug.find(spark, PAIRS, dictionary=NAMES, **settings)
    assert found.missed[["source", "target", "count"]].values.tolist() == [["Greywater", "Grauwasser", 2]]
    assert {file.name for file in (tmp_path / "latest").glob("[!.]*")} == {
        "entities.tsv",
        "missed.tsv",
        "report.html",
        "manifest.json",
    }
    assert "new pairs" not in found.report.partition('<script id="data')[0]
    assert augment().manifest["counts"]["entities_missed"] == 1
    with pytest.raises(entaug.EntaugError, match="holds training files"):
        entaug.find(spark, PAIRS, dictionary=NAMES, **settings)


def test_the_missed_names_are_a_glossary_and_open_the_report(augment, translate, tmp_path):
    result = augment()
    (missed,) = rows(tmp_path / "latest/missed.tsv")
    assert list(missed.values()) == [
        "Greywater",
        "Grauwasser",
        "LOC",
        "2",
        "0.0",
        "Greywater",
        PAIRS[0][0],
        "",
    ]
    tried = {row.source: (row.model_accuracy, row.model_writes) for row in result.entities.collect()}
    assert tried == {"Greywater": (0, "Greywater"), "Germany": (None, "")}
    scored = {row.source: row for row in result.entities.collect()}
    assert scored["Germany"].difficulty < 0.25 < 0.75 < scored["Greywater"].difficulty
    assert scored["Germany"].planned == 0 < scored["Greywater"].planned
    assert result.report.index("gets 1 name wrong") < result.report.index("original pairs")
    (line,) = translate("de", "Greywater is far.", glossary=tmp_path / "latest/missed.tsv")
    assert "Grauwasser" in line.text


def test_a_term_that_the_corpus_always_translates_otherwise_is_listed(spark, t5, tmp_path):
    ends = {"today": "heute", "tomorrow": "morgen", "now": "jetzt", "here": "hier", "again": "wieder"}
    terms = [
        (f"{who} the {noun} {when}.", f"{wer} {wann} den {german}.")
        for noun, german in (("printer", "Papierknecht"), ("dog", "Hund"))
        for who, wer in (("We need", "Wir brauchen"), ("I see", "Ich sehe"))
        for when, wann in ends.items()
    ]
    settings = {
        "model": t5,
        "source_lang": "en",
        "target_lang": "de",
        "tagger": "builtin",
        "output": tmp_path,
    }
    entaug.augment(spark, PAIRS + terms, dictionary=NAMES, mine=True, **settings)
    missed = {row["source"]: row for row in rows(tmp_path / "latest/missed.tsv")}
    assert list(missed) == ["printer", "Greywater"]
    assert list(missed["printer"].values())[1:6] == ["Papierknecht", "TERM", "10", "0.0", "Drucker"]


def test_a_mined_translation_that_the_corpus_seldom_has_is_not_listed():
    row = dict.fromkeys(SHOWN, "") | {
        "model_accuracy": 0.0,
        "mined": True,
        "ordinary": False,
        "certainty": 0.9,
        "count": 3,
    }
    names = [("Harbour", "Hafenamt", 30), ("Oakham", "Eichheim", 4)]
    rows = [
        row | {"entity": at, "name": at, "source": a, "target": b, "occurrences": seen}
        for at, (a, b, seen) in enumerate(names)
    ]
    assert [one["source"] for one in missed_entries(pa.Table.from_pylist(rows))] == ["Oakham"]


def test_a_name_with_a_letter_that_the_model_lacks_is_missed():
    how = Scoring("google-t5/t5-small", ("en", "de"), "translate English to German: ")
    entries = [Entry(name, name, "PER") for name in ("Dvořák", "Miller")]
    pairs = [(one, f"Mr {one.source} sleeps.", f"Herr {one.target} schläft.") for one in entries]
    lost, known = verdicts(pairs, entries, NetworkDecoder(open_model(how.model, how)), how.langs).to_pylist()
    assert (lost["difficulty"], lost["model_accuracy"], lost["model_writes"]) == (1, 0, "Dvo\ufffdák")
    assert "Dvořák" not in lost["example_output"]
    assert known["difficulty"] < 0.25
