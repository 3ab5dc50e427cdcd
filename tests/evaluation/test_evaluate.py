import subprocess
import sys

import lxml.html
import pytest
import sacrebleu

from entaug import EntityBLEU, EntityCHRF
from entaug.lib.entries import Entry
from entaug.lib.evaluation.lexicon import Lexicon
from entaug.lib.evaluation.metrics.matching import Sentence
from entaug.lib.languages import language

SOURCE = ["布什访问了墨西哥。", "基辅今天很冷。", "他喜欢宾利。", "天气很好。"]
REFERENCE = ["Bush visited Mexico.", "Kyiv is cold today.", "He likes Bentley a lot.", "Bush fires are rare."]
OUTPUT = ["Bush visited Mexico.", "Kiev is cold today.", "He likes Belgium a lot.", "Fires are rare."]
NAMES = [
    "source\ttarget\ttag\tcount",
    "布什\tBush\tPER\t1200",
    "墨西哥\tMexico\tLOC\t30",
    "基辅\tKyiv\tLOC\t7",
    "基辅\tKiev\tLOC\t9",
    "宾利\tBentley\tORG\t0",
    "比利时\tBelgium\tLOC\t80",
]


@pytest.fixture
def command(write):
    def command(*outputs, source=SOURCE, reference=REFERENCE, names=NAMES, lang="en"):
        files = {"source": source, "reference": reference, "dictionary": names}
        flags = [part for name, own in files.items() if own for part in (f"--{name}", write(name, *own))]
        systems = [write(f"{at}/out", *lines) for at, lines in enumerate(outputs or [OUTPUT])]
        return ["evaluate", "--target-lang", lang, *flags, "--hypothesis", *systems]

    return command


def sgm(*segments, ids=None):
    numbered = zip(ids or range(len(segments)), segments, strict=True)
    return [
        "<refset>",
        '<doc docid="d">',
        *(f'<seg id="{n}">{s}</seg>' for n, s in numbered),
        "</doc></refset>",
    ]


def test_scores_with_a_dictionary(entaug, command):
    result = entaug(*command(), "--json")
    assert result["bleu"] == sacrebleu.corpus_bleu(OUTPUT, [REFERENCE]).score
    assert result["chrf"] == sacrebleu.corpus_chrf(OUTPUT, [REFERENCE]).score
    assert result["chrf_plus"] == sacrebleu.corpus_chrf(OUTPUT, [REFERENCE], word_order=1).score
    assert (result["entities"], result["accuracy"], result["inserted"]) == (4, 75, 1)
    assert (result["window_overlap_2"], result["entity_segment_overlap_2"]) == pytest.approx((25, 100 / 3))
    assert result["one_minus_term"] == pytest.approx(100 - 100 * (2 / 5 + 2 / 6 + 2 / 5) / 4)
    (system,) = result["systems"]
    assert system["missed_names"] == [{"segment": 3, "source": "宾利", "target": "Bentley", "tag": "ORG"}]
    assert [name["target"] for name in system["inserted_names"]] == ["Belgium"]
    assert system["by_tag"]["LOC"] == {"entities": 2, "accuracy": 100}
    counts = [(band, tally["accuracy"]) for band, tally in system["by_training_count"].items()]
    assert counts == [("0", 0), ("5-19", 100), ("20-99", 100), ("1000+", 100)]


def test_with_no_source_the_scores_are_those_of_the_public_classes(entaug, command):
    result, names = entaug(*command(source=None), "--json"), [row.split("\t")[1] for row in NAMES[1:]]
    assert (result["entities"], result["accuracy"]) == (5, 60)
    assert (
        result["entity_bleu"] == EntityBLEU(names).corpus_score(OUTPUT, [REFERENCE]).score != result["bleu"]
    )
    assert result["entity_chrf"] == EntityCHRF(names).corpus_score(OUTPUT, [REFERENCE]).score


def test_a_name_with_a_basis_is_not_inserted(entaug, command):
    source = ["布什走了", "比利时人走了", "Belgium 走了", "他走了"]
    reference = ["Bush left", "The Belgian left", "It left", "BELGIUM left"]
    assert (
        entaug(*command(["Belgium left"] * 4, source=source, reference=reference), "--json")["inserted"] == 1
    )


@pytest.mark.parametrize(
    ("source", "name", "inserted"),
    [
        ("The Italian left.", "Italie", 0),
        ("The capital is far.", "Italie", 1),
        ("A woman left.", "Omán", 1),
        ("He stared across it.", "Croix-Rouge", 1),
    ],
)
def test_a_name_inside_another_word_is_no_basis(source, name, inserted):
    names = [("Italy", "Italie", "LOC"), ("Oman", "Omán", "LOC"), ("Red Cross", "Croix-Rouge", "ORG")]
    lexicon = Lexicon([Entry(*one) for one in names], language("en"), french := language("fr"))
    reference, output = (Sentence(text, french) for text in ("Il est loin.", f"{name} est loin."))
    assert len(lexicon.insertions(source, reference, output)) == inserted


def test_systems_are_compared_with_the_first(entaug, command):
    arguments = command(
        OUTPUT * 10, REFERENCE * 10, OUTPUT * 10, source=SOURCE * 10, reference=REFERENCE * 10
    )
    first, perfect, same = entaug(*arguments, "--json")["systems"]
    assert [first["name"], perfect["name"]] == ["0/out", "1/out"]
    for metric in ("bleu", "accuracy", "one_minus_term", "entity_bleu", "entity_chrf"):
        assert first["intervals"][metric][0] < first[metric] < first["intervals"][metric][1]
        assert perfect[metric] == pytest.approx(100)
        assert perfect["p_values"][metric] < 0.01
    assert set(same["p_values"].values()) == {1}
    (row,) = (line for line in entaug(*arguments).splitlines() if line.startswith("Entity accuracy"))
    assert "75.00 [" in row
    assert row.count("*") == 1


def test_the_report_lists_misses_and_keeps_text_as_text(entaug, command, tmp_path):
    outputs = [*OUTPUT[:2], "<script>Belgium</script>", OUTPUT[3]]
    entaug(*command(outputs, REFERENCE), "--report", tmp_path / "r.html")
    page = lxml.html.fromstring((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert page.xpath("//mark/text()") == ["Bentley", "Belgium"]
    assert not page.xpath("//script | //*[@src or @href]")
    assert "<script>Belgium</script>" in page.text_content()
    assert page.xpath("//tr[td='ORG']/td/text()") == ["ORG", "1", "0.00", "100.00"]


def test_a_dictionary_from_a_spreadsheet(entaug, command):
    rows = [row.replace("\t", ";").replace("1200", "1.200") + "\r" for row in NAMES]
    saved = ["\ufeffOur names;;;\r", "", rows[0].upper(), *rows[1:], ";;;"]
    assert entaug(*command(names=saved), "--json") == entaug(*command(), "--json")


def test_tagged_sgm_is_aligned_by_id(entaug, command):
    reference = sgm('a <term src="s" tgt="T|V"> T </term> c', "x < 5 &amp; <term tgt='a>b'> COVID </term> .")
    output = sgm("x &lt; 5 & COVID-19 .", "a V c", ids=[1, 0])
    result = entaug(*command(output, reference=reference, source=None, names=None, lang="fr"), "--json")
    assert result["accuracy"] == 50
    assert result["one_minus_term"] == pytest.approx(100 - 100 * (2 / 3 + 2 / 6) / 2)


def test_raw_output_on_a_tokenized_reference_is_warned_of(entaug, command):
    arguments = command(["voir Paris."], reference=sgm("voir <term>Paris</term> ."), source=None, names=None)
    assert "tokenized" in entaug(*arguments, "--json")["warnings"][0]


def test_chinese_scores_do_not_depend_on_its_spaces(entaug, command):
    reference = sgm('总统 说 <term tgt="COVID-19"> COVID - 19 </term> 在 <term> 法国 </term> 流行 。')
    outputs = ["总统称COVID-19在法国传播。"], ["总统 称 COVID - 19 在 法 国 传播 。"]
    arguments = command(*outputs, reference=reference, source=None, names=None, lang="zh")
    raw, spaced = entaug(*arguments, "--json")["systems"]
    assert raw["accuracy"] == 100
    assert 50 < raw["one_minus_term"] == spaced["one_minus_term"] < 100
    assert 0 < raw["window_overlap_2"] == spaced["window_overlap_2"] < 100


def test_chinese_names_need_no_model(entaug, command):
    arguments = command(
        ["他访问了法国。"], reference=["他访问了法国和德国。"], source=None, names=None, lang="zh"
    )
    assert entaug(*arguments, "--json")["systems"][0]["by_tag"] == {"LOC": {"entities": 2, "accuracy": 50}}


@pytest.mark.download
def test_english_names_come_from_ner(entaug, command):
    reference = ["Angela Merkel  visited Ouagadougou.", "", "a " * 515 + "cold in Berlin."]
    result = entaug(
        *command(["Merkel left.", "", "No."], reference=reference, source=None, names=None), "--json"
    )
    missed = [(name["target"], name["tag"]) for name in result["systems"][0]["missed_names"]]
    assert missed == [("Angela Merkel", "PER"), ("Ouagadougou", "LOC"), ("Berlin", "LOC")]


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        (OUTPUT[:3], {}, "has 3 lines and"),
        (OUTPUT, {"source": SOURCE * 2}, "source has 8 lines and"),
        ([*OUTPUT, ""], {}, "has 5 lines, the last of them empty, and"),
        ([""] * 4, {}, "out is empty"),
        (OUTPUT, {"names": ["Bush\t布什"]}, "no entity: no entry of"),
        (OUTPUT, {"names": None, "lang": "fr"}, "no default tagger for fr"),
        (OUTPUT, {"names": None, "lang": "zh"}, "no entity: jieba found no"),
        (OUTPUT, {"names": [NAMES[0], "布什\tBush\tPER\tmany"]}, "line 2: the count is many"),
        (sgm(*OUTPUT, ids="0129"), {"reference": sgm(*REFERENCE)}, "lacks segment 3 of document d"),
        (sgm(*OUTPUT, ids="0122"), {}, "segment 2 of document d 2 times"),
        (OUTPUT, {"reference": sgm("<term> a", "b", "c", "d")}, "line 3: </seg> is out of place"),
        (OUTPUT, {"reference": sgm("a", '<term tgt="x> a', "c", "d")}, "line 4: this tag cannot be read"),
        (["x" * 30_000, *OUTPUT[1:]], {}, "segment 1 is past the limit"),
    ],
)
def test_bad_input_names_its_cause(refusal, command, output, options, message):
    assert message in refusal(*command(output, **options))


def test_neither_spark_nor_torch_is_imported(command, tmp_path):
    script = "import sys; from entaug.jobs.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    arguments = [sys.executable, "-c", script, *command(), "--report", tmp_path / "r.html"]
    modules = set(subprocess.check_output(arguments, text=True).splitlines()[-1].split())
    assert modules & {"sacrebleu", "pyspark", "torch", "transformers"} == {"sacrebleu"}


def test_wmt21_terminology(entaug, data):
    folder = data / "terminology"
    files = [
        "--hypothesis",
        folder / "en-fr.dev.txt.truecased.sgm",
        "--reference",
        folder / "dev.en-fr.fr.sgm",
    ]
    result = entaug("evaluate", *files, "--target-lang", "fr", "--json")
    # benchmarks/terminology.py reaches these from the official scorer's figures, with code of its own.
    expected = {"bleu": 45.34, "accuracy": 84.46, "window_overlap_2": 30.90, "window_overlap_3": 30.03}
    assert {name: round(result[name], 2) for name in expected} == expected
    assert result["one_minus_term"] == pytest.approx(59.76, abs=0.2)
