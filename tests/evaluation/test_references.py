"""Several references, letter case, missed names, and M-ETA."""

import json

import pytest
import sacrebleu

from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.readers import read_glossary
from entaug.lib.storage.location import Location

SOURCES = ["Aachen lies west of Cologne.", "We drove from Aachen to Munich.", "It rained all day."]
FIRST = [
    "Aix-la-Chapelle est à l'ouest de Cologne.",
    "D'Aix-la-Chapelle nous allions à Munich.",
    "Il a plu tout le jour.",
]
SECOND = [
    "Aix-la-Chapelle se trouve à l'ouest de Cologne.",
    "Nous avons roulé vers Munich.",
    "Il a plu toute la journée.",
]
OUTPUT = [
    "Aachen se trouve à l'ouest de cologne.",
    "D'Aachen nous allions à Munich.",
    "Il a plu toute la journée.",
]


@pytest.fixture
def flags(write):
    names = write("names.tsv", "Aachen\tAix-la-Chapelle\tLOC", "Cologne\tCologne\tLOC", "Munich\tMunich\tLOC")
    files = ["--source", write("en", *SOURCES), "--hypothesis", write("out", *OUTPUT), "--dictionary", names]
    return ["evaluate", *files, "--target-lang", "fr", "--json", "--reference", write("first", *FIRST)]


@pytest.mark.parametrize("ignore", [False, True])
def test_two_references_score_as_in_sacrebleu(entaug, flags, write, ignore):
    result = entaug(*flags, write("second", *SECOND), f"--ignore-case={ignore}")
    for name, metric in (("bleu", sacrebleu.BLEU), ("chrf", sacrebleu.CHRF)):
        own = metric(lowercase=ignore)
        assert result[name] == pytest.approx(own.corpus_score(OUTPUT, [FIRST, SECOND]).score)
        assert result["signatures"][name] == str(own.get_signature())
    assert result["accuracy"] == (50 if ignore else 25)


def test_the_missed_names_are_a_glossary(entaug, flags, refusal, tmp_path):
    entaug(*flags, "--missed", tmp_path / "missed.tsv")
    entries = read_glossary([Location.of(tmp_path / "missed.tsv")], Encoding(), "en", "fr").entries
    assert [entry[:3] for entry in entries] == [
        ("Aachen", "Aix-la-Chapelle", "LOC"),
        ("Cologne", "Cologne", "LOC"),
    ]
    assert "would be overwritten" in refusal(*flags, "--missed", tmp_path / "names.tsv")


def question(id, *mentions):
    targets = [{"translation": f"Chi ha scritto {mention}?", "mention": mention} for mention in mentions]
    return json.dumps({"id": id, "entity_types": ["Book"], "source": "Who wrote it?", "targets": targets})


def test_m_eta_joins_by_id_and_takes_any_mention_in_any_case(entaug, refusal, write):
    rows = (
        question("a", "Il giovane Holden"),
        question("b", "Mattatoio", "La crociata"),
        question("c", "Uomini e topi"),
    )
    flags = ["evaluate", "--target-lang", "it", "--reference", write("ref.jsonl", *rows), "--hypothesis"]
    said = {"z": "Uomini e topi", "b": "Chi scrisse LA CROCIATA?", "a": "Chi scrisse Il ricevitore?"}
    output = write("out.jsonl", *(json.dumps({"id": id, "prediction": text}) for id, text in said.items()))
    result = entaug(*flags, output, "--json")
    assert (result["m_eta"], result["systems"][0]["missing"]) == (pytest.approx(100 / 3), 1)
    plain = write("out.txt", "Il giovane Holden", "Mattatoio", "Uomini e topi")
    assert "100.00" in entaug(*flags, output, plain)
    assert "none of the ids" in refusal(*flags, write("other.jsonl", '{"id": "q", "prediction": ""}'))
    assert "needs `id` and `prediction`" in refusal(*flags, write("bad.jsonl", '{"text": "x"}'))


def test_the_published_m_eta_of_gpt_4(entaug, data):
    folder = data / "xc-translate"
    files = ["--reference", folder / "it_IT.jsonl.gz", "--hypothesis", folder / "it_IT.gpt-4.jsonl.gz"]
    result = entaug("evaluate", *files, "--target-lang", "it", "--json")
    assert (round(result["m_eta"], 2), result["systems"][0]["right"], result["segments"]) == (
        34.86,
        2057,
        5901,
    )


def test_a_right_translation_is_no_insertion(entaug, write):
    names = ["China\tChine\tLOC", "Holland\tPays-Bas\tLOC", "Mage\tSorcier\tUnit", "Ghent\tGand\tLOC"]
    files = {
        "source": ["The Chinese coast.", "The Dutch won.", "Wizard, come!", "From Ghent.", "A town."],
        "hypothesis": [
            "La côte de la Chine.",
            "Les Pays-Bas gagnent.",
            "Sorcier, viens !",
            "De Gand.",
            "Gand.",
        ],
        "dictionary": names,
        "reference": [
            "La côte chinoise.",
            "Les Néerlandais gagnent.",
            "Magicien, viens !",
            "De Gand.",
            "Une ville.",
        ],
    }
    second = write("second", "La côte.", "Les Pays-Bas ont gagné.", "Viens !", "De Gand.", "Un bourg.")
    flags = [one for name, lines in files.items() for one in (f"--{name}", write(name, *lines))]
    assert (
        entaug("evaluate", *flags, second, "--source-lang=en", "--target-lang=fr", "--json")["inserted"] == 1
    )
