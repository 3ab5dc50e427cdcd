"""From a memory and a model to the names that it gets wrong, and on to a translation that has them."""

import csv
from functools import partial

import pytest

import entaug
from entaug.lib.entries import Entry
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


def test_a_reviewed_list_outlasts_reruns_and_pruning_and_an_untouched_one_does_not(augment, tmp_path):
    first, latest = augment().manifest, tmp_path / "latest/missed.tsv"
    reviewed = latest.resolve()
    reviewed.write_text(edited := "source\ttarget\nGreywater\tGrauwater\n")
    assert augment().manifest["version"] == first["version"]
    assert "review_not_used" in augment(seed=7).manifest["warning_codes"]
    latest.unlink()
    assert "review_not_used" not in augment(seed=7).manifest["warning_codes"]
    augment(seed=8)
    assert set(tmp_path.glob("versions/*/missed.tsv")) == {reviewed, latest.resolve()}
    assert reviewed.read_text() == edited


def test_the_missed_names_are_a_glossary_and_open_the_report(augment, translate, tmp_path):
    result = augment()
    (missed,) = rows(tmp_path / "latest/missed.tsv")
    assert list(missed.values()) == ["Greywater", "Grauwasser", "LOC", "2", "0.0", "Greywater", PAIRS[0][0]]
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


def test_a_name_with_a_letter_that_the_model_lacks_is_missed():
    how = Scoring("google-t5/t5-small", ("en", "de"), "translate English to German: ")
    entries = [Entry(name, name, "PER") for name in ("Dvořák", "Miller")]
    pairs = [(one, f"Mr {one.source} sleeps.", f"Herr {one.target} schläft.") for one in entries]
    lost, known = verdicts(pairs, entries, NetworkDecoder(open_model(how.model, how)), how.langs).to_pylist()
    assert (lost["difficulty"], lost["model_accuracy"], lost["model_writes"]) == (1, 0, "Dvo\ufffdák")
    assert "Dvořák" not in lost["example_output"]
    assert known["difficulty"] < 0.25
