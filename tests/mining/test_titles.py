"""Titles and labels: found by their shape, and translated by what their pairs agree on."""

import pyarrow as pa
import pytest

from entaug.lib.entries import Entry, entity_id
from entaug.lib.languages import language
from entaug.lib.mining.agreement import AGREED, agreed, with_titles
from entaug.lib.mining.candidates import CapitalizedNames
from entaug.lib.mining.edges import to_its_edges
from entaug.lib.mining.pairs import AlignedPair
from entaug.lib.mining.titles import LABEL, find_titles, titles_in
from entaug.lib.mining.translations import Translation
from entaug.lib.models.aligners import find_aligner, load_aligner
from entaug.lib.rows import table_of

EN, DE = language("en"), language("de")


@pytest.mark.parametrize(
    "title",
    ["Crown of the Salt King", "The Owl – Night in Ko’rath", "Sonata No. 5", "Run! Hide", "Ann's Long Day"],
)
def test_a_title_is_a_candidate_as_a_whole(title):
    assert title in titles_in(f"They say that {title} sold well.", EN)


def test_a_name_keeps_its_apostrophe_but_no_possessive():
    assert CapitalizedNames(EN).runs("We'll ask Ko’rath about Ann's ship.") == ["We", "Ko’rath", "Ann"]


def mined(pairs):
    rows = [
        row
        for row in find_titles(tuple(map(list, zip(*pairs, strict=True))), EN, 0).to_pylist()
        if row["pair"] > 0
    ]
    samples = pa.Table.from_pylist(
        [row | dict(zip(("source", "target"), pairs[row["line"]], strict=True)) for row in rows]
    )
    found = agreed(samples, (EN, DE), 0, load_aligner(find_aligner("hmm"), (EN, DE), None))
    return {row["source"]: row["target"] for row in found.to_pylist()}


def test_two_pairs_that_agree_suffice_and_a_label_counts_once():
    titles = {
        "Owls in the Attic": "Der Spuk vom Dachboden",
        "Salt Road Abbey": "Salzstraßenabtei",
        "Gate of Ash": "Das Aschentor",
    }
    frames = [
        ("We read {} at school.", "Wir lasen {} in der Schule."),
        ("Nobody likes {} today.", "Niemand mag {} heute."),
    ]
    pairs = [(en.format(source), de.format(target)) for source, target in titles.items() for en, de in frames]
    pairs += [
        ("They saw Once in a Winter.", "Sie sahen Einmal im Winter."),
        ("Frost Lancer", "Eisreiter"),
        ("Back", "Zurück"),
    ]
    pairs += [(f"Defeat Zor{letter}k", f"Besiegt Zor{letter}k") for letter in "abcdefghij"]
    assert mined(pairs) == titles | {"Frost Lancer": "Eisreiter"}


def test_where_no_capitals_tell_a_heading_must_recur_and_a_glossed_word_is_no_label():
    labels = {
        "Frost Lancer": "騎兵",
        "Nagoya Station": "名古屋駅",
        "Sapporo": "・札幌",
        "Origin of the Custom": "風習の由来",
        "Local Sights": "町の名所",
        "Kendama": "剣玉（けんだま）",
        "Misoshiru": "味噌汁",
    }
    rows = [
        {"name": LABEL + name, "pair": at, "line": at, "source": name, "target": text}
        for at, (name, text) in enumerate(labels.items())
    ]
    entries, least = with_titles([], agreed(pa.Table.from_pylist(rows), (EN, language("ja")), 0, None))
    needed = {entry.source: least[entity_id(*entry[:2])] for entry in entries}
    assert needed == {"Nagoya Station": 1, "Frost Lancer": 2, "Origin of the Custom": 2, "Local Sights": 2}


def test_a_label_adds_to_a_tagged_name_and_a_title_yields_to_it():
    known = Entry("Ashford", "Aschfurt", "LOC", 0.8, mined=True)
    rows = [
        ("Ashford", "Eschfurt", 0.9, True),
        ("Ashford", "Furt", 0.6, False),
        ("Gate of Ash", "Aschentor", 0.6, False),
    ]
    entries, least = with_titles([known], table_of(rows, AGREED))
    assert [entry[1:3] for entry in entries] == [
        ("Aschfurt", "LOC"),
        ("Eschfurt", "LOC"),
        ("Aschentor", "WORK"),
    ]
    assert [least[entity_id(*entry[:2])] for entry in entries[1:]] == [1, 2]


def test_one_of_two_titles_completes_a_translation():
    rows = [("Gate of Ash", text, 0.7, False) for text in ("Porte de Cendre", "Porte en Cendre")]
    entries, _ = with_titles([Entry("Gate of Ash", "Cendre", "LOC", mined=True)], table_of(rows, AGREED))
    assert [entry.target for entry in entries] == ["Porte de Cendre"]


def test_no_title_starts_inside_a_number():
    assert not [one for one in titles_in("It costs 12,500 Danish crowns.", EN) if one.startswith("500")]


@pytest.mark.parametrize(
    ("lang", "name", "cut", "sentences", "whole"),
    [
        ("fr", "Owl Tales", "Hiboux", ["Il lit Les Hiboux.", "Les Hiboux plaît."], "Les Hiboux"),
        ("fr", "Owl Tales", "Hiboux", ["Les Hiboux dort.", "Les Hiboux plaît."], "Hiboux"),
        ("fr", "Owl Tales", "Hiboux", ["Il lit 'Hiboux Club'.", "Hiboux Club plaît."], "Hiboux Club"),
        ("fr", "Owl Tales", "Hiboux", ["Il lit Hiboux Club.", "Hiboux plaît."], "Hiboux"),
        ("fr", "Salt Southeast", "Est Salin", ["Au Sud-Est Salin.", "Le Sud-Est Salin."], "Sud-Est Salin"),
        ("de", "Owl Tales", "Eulen", ["Er liest das Buch Eulen.", "Das Buch Eulen gefällt."], "Eulen"),
        ("fr", "Orsk", "Orske", ["Voici Ivan Orske.", "Il voit Ivan Orske."], "Orske"),
    ],
)
def test_a_translation_gains_the_capitalized_word_that_always_adjoins_it(lang, name, cut, sentences, whole):
    pairs = [AlignedPair(f"We like {name} a lot.", one) for one in sentences]
    assert to_its_edges(name, Translation(cut, 1, pairs), EN, language(lang)).text == whole


def test_a_date_is_no_label_and_a_name_may_end_like_a_month():
    labels = {"November 23": "23. November", "Sunday 2": "Sonntag 2", "Grey Ember": "Grauglut"}
    rows = [
        {"name": LABEL + name, "pair": at, "line": at, "source": name, "target": text}
        for at, (name, text) in enumerate(labels.items())
    ]
    assert agreed(pa.Table.from_pylist(rows), (EN, language("de")), 0, None)["source"].to_pylist() == [
        "Grey Ember"
    ]
    assert not EN.is_no_name("Ember", 0, 5)
