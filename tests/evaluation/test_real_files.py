"""`evaluate` and `judge` on files as toolkits and shared tasks write them."""

import json

import openpyxl
import pytest

from entaug.lib.evaluation.lexical_names import names_in_lexicon
from entaug.lib.evaluation.metrics.ter import edit_cost
from entaug.lib.languages import language

REFERENCE = ["We shop at H&M in Liège.", "They flew to N'Djamena."]
NAMES = ["H&M\tH&M", "Lüttich\tLiège", "N’Djamena\tN’Djamena"]


@pytest.fixture
def scored(entaug, write):
    def scored(output, reference=REFERENCE, names=NAMES, *flags):
        files = {"hypothesis": output, "reference": reference, "dictionary": names}
        given = [part for name, lines in files.items() for part in (f"--{name}", write(name, *lines))]
        return entaug("evaluate", "--target-lang", "en", *given, *flags, "--json")

    return scored


@pytest.mark.parametrize(
    ("output", "warning"),
    [
        (REFERENCE, None),
        (["We shop at H&M in Li\u00adège.", "They flew\u00a0to N’Djamena."], None),
        (
            ["We shop at H &amp; M in Liège .", "They flew to N &apos;Djamena ."],
            "is tokenized and escaped, and",
        ),
        (["We shop at H&amp;M in Liège.", "They flew to N&#39;Djamena."], "is escaped, and"),
        (["We shop at H&M in Lie\u0300ge.", REFERENCE[1]], "is decomposed"),
    ],
)
def test_any_spelling_is_right_and_unlike_storage_is_warned_of(scored, output, warning):
    for result in (scored(output), scored(REFERENCE, output)):
        assert (result["entities"], result["accuracy"]) == (3, 100)
        assert [warning in own for own in result["warnings"] if "BLEU" in own] == [True] * bool(warning)


def test_wmts_xml_with_a_document_that_has_no_reference_and_two_systems(scored, write):
    def part(name, attributes, *texts):
        segments = "".join(f'<seg id="{n}">{text}</seg>' for n, text in enumerate(texts, 1))
        return f"<{name} {attributes}><p>{segments}</p></{name}>"

    def document(id, source, *more):
        systems = part("hyp", 'system="good" lang="en"', "In Liège.") + part(
            "hyp", 'system="bad" lang="en"', "In."
        )
        return f'<doc id="{id}">{part("src", "", source)}{"".join(more)}{systems}</doc>'

    references = (
        part("ref", 'lang="en" translator="A"', "In Liège."),
        part("ref", 'lang="en" translator="B"', "Luik."),
    )
    xml = [
        "<dataset>",
        document("suite", "Nichts."),
        document("news", "In Lüttich.", *references),
        "</dataset>",
    ]
    result = scored(xml, xml, NAMES, "--source", write("all.xml", *xml))
    assert [(own["name"], own["accuracy"]) for own in result["systems"]] == [
        ("hypothesis: good", 100),
        ("hypothesis: bad", 0),
    ]
    assert "nrefs:2" in result["signatures"]["bleu"]
    assert scored(["Luik."], xml)["chrf"] == 100
    assert scored(["Nothing.", "In Liège."], xml)["accuracy"] == scored(["In Liège."], xml)["accuracy"] == 100


@pytest.mark.parametrize(
    "terms", [[{"de": "Bank", "en": "bench"}], {"Bank": "bench"}, {"terms": {"Bank": ["bench"]}}]
)
def test_a_lines_terms_hold_for_that_line_alone(scored, terms):
    result = scored(["On a bench.", "A seat."], ["On a bench.", "A bench."], [json.dumps(terms), "[]"])
    assert (result["entities"], result["accuracy"]) == (1, 100)


def test_terms_for_another_number_of_lines(refusal, write):
    text, terms = write("text", "a", "b"), write("terms", '[{"de": "a", "en": "a"}]')
    flags = "--hypothesis", text, "--reference", text, "--dictionary", terms, "--target-lang", "en"
    assert "terms of 1 lines, and the reference has 2" in refusal("evaluate", *flags)


def test_json_lines_are_scored_by_their_sentences(scored):
    assert (
        scored([json.dumps({"id": n, "prediction": text}) for n, text in enumerate(REFERENCE)])["bleu"] == 100
    )


def test_common_words_are_no_chinese_names():
    text = "玛丽·居里说，南京这座城市很美丽，友谊和智慧最宝贵。"
    found = names_in_lexicon(text, language("zh"))
    assert [(text[start:end], tag) for start, end, tag in found] == [("玛丽·居里", "PER"), ("南京", "LOC")]


def test_a_segment_with_hundreds_of_mentions(scored):
    result = scored(["in Liège and " * 300], ["in Liège and " * 400])
    assert (result["entities"], result["accuracy"]) == (400, 75)


def test_a_long_segment_has_the_edit_cost_of_its_pieces():
    reference = [f"w{at}" for at in range(3000)]
    output = [
        "new",
        *reference[:1200],
        *reference[1203:2100],
        reference[2101],
        reference[2100],
        *reference[2102:],
    ]
    assert edit_cost(output, reference, [1] * 3000) == 1 + 3 + 1


def test_a_sheet_holds_what_xml_cannot(entaug, write, tmp_path):
    text = write("text", "a\ufffeb\uffff")
    entaug(
        "judge",
        "export",
        "--hypothesis",
        text,
        write("other", "c"),
        "--source",
        text,
        "--output",
        tmp_path / "a.xlsx",
    )
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").active["B2"].value == "a b"
