"""A document's sentences agree with each other, and the others stay as they were."""

import csv

import pytest

import entaug
from benchmarks.served import serving
from entaug.lib.coref.parsing.spacy_parser import SpacyParser
from entaug.lib.documents.reading import read_document

pytestmark = pytest.mark.download
WOMAN = [
    "Lindqvist was born in Malmö, where she studied.",
    "Lindqvist is a journalist.",
    "The town is small.",
]
TRAY = [
    "The machine has a drip tray.",
    "Empty the drip tray every day.",
    "When the drip tray is full, a float rises.",
    "Do not put the drip tray in the dishwasher.",
]


@pytest.fixture(scope="module")
def parse():
    return SpacyParser("en")


@pytest.fixture(scope="module")
def german(t5):
    return entaug.Translator(t5, source_lang="en", target_lang="de")


@pytest.mark.parametrize(
    ("first", "sex"),
    [
        ("She studied law.", "she"),
        ("Mrs. Holm studied law.", "she"),
        ("Holm said that he agrees.", "he"),
        ("Mary Holm studied law.", None),
    ],
)
def test_only_a_pronoun_or_a_title_shows_a_sex_and_never_a_first_name(parse, first, sex):
    person = read_document(parse([first, "Holm is a judge."])).people.get(1)
    assert (person and person.sex) == sex


def test_no_cue_reaches_another_person(parse):
    people = read_document(
        parse(["Holm said that she agrees.", "Berg left.", "His mother is a nurse."])
    ).people
    assert {at: one.sex for at, one in people.items()} == {0: "she", 1: "he"}


def test_a_role_that_may_be_anyones_gets_no_sex(parse):
    lines = [
        "Berg said that he agrees.",
        "Ann Holm repeated her claim.",
        "The President spoke.",
        "The President left.",
    ]
    assert list(read_document(parse(lines)).people) == [0, 1]


def test_a_woman_stays_one_and_other_sentences_do_not_change(german):
    plain, ours = german.translate(WOMAN), german.details(WOMAN, documents=[1, 1, 1])
    assert "Journalistin" in ours[1].text
    assert "Journalistin" not in plain[1]
    assert [(edit.kind, edit.reason) for edit in ours[1].edits] == [
        ("gender", "“Lindqvist” is a woman, by “she” in sentence 1.")
    ]
    assert ours[2].text == plain[2]
    assert german.translate(WOMAN, documents=[1, 2, 2])[1] == plain[1]


def test_it_agrees_with_the_word_for_its_noun(german):
    lines = ["Remove the hopper and rinse it.", "It must be dry before use."]
    assert [german.translate(lines, documents=ids)[1].split()[0] for ids in (None, "aa")] == ["Es", "Er"]


def test_one_thing_gets_one_word_and_the_glossary_wins(german):
    def words(texts):
        return {
            word.strip(".,")
            for text in texts
            for word in text.split()
            if word.startswith(("Tropf", "Abtropf"))
        }

    assert len(words(german.translate(TRAY))) > 1
    assert len(words(german.translate(TRAY, documents="aaaa"))) == 1
    terms = [None, {"drip tray": "Abtropfschale"}, None, None]
    assert "Abtropfschale" in german.translate(TRAY, terms, documents="aaaa")[1]


def test_a_word_in_two_senses_keeps_two_translations(german):
    lines = ["The bank lends money.", "The bank has many customers.", "We sat on the bank of the river."]
    assert german.translate(lines, documents="aaa") == german.translate(lines)


def test_the_command_joins_lines_and_lists_each_change(t5, write, entaug, refusal, tmp_path):
    flags = [
        "translate",
        "--model",
        t5,
        "--source-lang=en",
        "--target-lang=de",
        "--output",
        tmp_path / "out.de",
    ]
    entaug(*flags, "--source", write("in.en", *WOMAN, "", WOMAN[1]), "--documents")
    lines = (tmp_path / "out.de").read_text().splitlines()
    assert ["Journalistin" in line for line in lines] == [False, True, False, False, False]
    (edit,) = csv.DictReader((tmp_path / "out.de.edits.tsv").read_text().splitlines(), delimiter="\t")
    assert (edit["line"], edit["kind"]) == ("2", "gender")
    entaug(*flags, "--source", write("one.en", " ".join(WOMAN)), "--documents", "lines")
    assert "Journalistin" in (tmp_path / "out.de").read_text()
    assert "has 1 lines" in refusal(*flags, "--source", tmp_path / "in.en", "--documents", write("ids", "a"))
    assert "limit of 5,000" in refusal(*flags, "--source", write("long.en", *["Go."] * 5001), "--documents")


def test_spark_orders_the_rows_of_each_document(spark, t5, german):
    rows = [("a", at, text, {"k": "v"}) for at, text in reversed(list(enumerate(WOMAN)))] + [
        (None, 0, WOMAN[1], None),
        ("b", 0, None, None),
    ]
    frame = spark.createDataFrame(rows, "doc string, n int, source string, other map<string, string>")
    found = entaug.translate(
        spark, frame, t5, source_lang="en", target_lang="de", documents="doc", order_by="n"
    ).collect()
    texts = {(row.doc, row.n): row.translation for row in found}
    assert [texts["a", at] for at in range(3)] == german.translate(WOMAN, documents="aaa")
    assert (texts[None, 0], texts["b", 0]) == (german.translate(WOMAN[1:2])[0], None)
    assert [row.other for row in found if row.edits] == [{"k": "v"}]


def test_a_language_model_is_shown_the_earlier_sentences(tmp_path, monkeypatch):
    def answer(prompt, _):
        if "Zorvik" in prompt:
            return "Die Zorvik spielten im Garten, als es zu regnen begann.", "stop"
        is_second = prompt.endswith(WOMAN[1])
        return (
            f"Lindqvist ist Journalist{'in' * (WOMAN[0] in prompt)}."
            if is_second
            else "Lindqvist hat in Malmö studiert.",
            "stop",
        )

    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    with serving(answer) as address:
        model = entaug.Translator(
            address, source_lang="en", target_lang="de", check_languages=False, documents=True
        )
        assert model.translate(WOMAN[:2])[1] == "Lindqvist ist Journalistin."


def test_evaluate_lists_the_terms_that_waver(tmp_path):
    source = ["The boat is red.", "I see the boat.", "The boat sank.", "", "The boat is old."]
    steady = ["Das Boot ist rot.", "Ich sehe das Boot.", "Das Boot sank.", "", "Das Schiff ist alt."]
    systems = {"steady": steady, "wavering": [*steady[:2], "Das Schiff sank.", *steady[3:]]}
    result = entaug.evaluate(
        systems,
        source=source,
        source_lang="en",
        target_lang="de",
        documents=True,
        wavering=tmp_path / "terms.tsv",
    )
    assert [system["consistency"] for system in result["systems"]] == [100, 50]
    assert (tmp_path / "terms.tsv").read_text().splitlines()[1] == "boat\tBoot\t3\t1\tSchiff\t3"
