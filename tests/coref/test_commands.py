import csv
import json
from pathlib import Path

import pytest

from entaug import repair_documents
from entaug.lib.coref.chains.neural import from_stanza
from entaug.lib.coref.parsing import spacy_parser
from entaug.lib.coref.repair.document import Method
from entaug.lib.coref.repair.rows import repair_row
from entaug.lib.errors import EntaugError

pytestmark = pytest.mark.download

SAMPLE = Path(__file__).parents[2] / "examples/coref"
SOURCE, DRAFT, REFERENCE = (SAMPLE / name for name in ("sample.es", "sample.en", "reference.en"))
ANA = ["Ana Torres nació en Lima.", "Vive en Roma."], ["Ana Torres was born in Lima.", "He lives in Rome."]


@pytest.mark.usefixtures("loaded")
def test_repair_then_evaluate(entaug, tmp_path):
    printed = entaug(
        "coref", "repair", "--source", SOURCE, "--hypothesis", DRAFT, "--output", tmp_path, "--nouns"
    )
    assert "Edits: 8 (pronoun 7, noun 1)" in printed
    lines = DRAFT.read_text().splitlines()
    for edit in map(json.loads, reversed((tmp_path / "edits.jsonl").read_text().splitlines())):
        line = lines[edit["line"] - 1]
        lines[edit["line"] - 1] = line[: edit["start"]] + edit["new"] + line[edit["end"] :]
    assert (tmp_path / "repaired.en").read_text().splitlines() == lines
    assert "<del>match</del><ins>party</ins>" in (tmp_path / "report.html").read_text()

    flags = ["coref", "evaluate", "--source", SOURCE, "--hypothesis", DRAFT, tmp_path / "repaired.en"]
    before, after, human = entaug(*flags, "--reference", REFERENCE, "--json")["systems"]
    assert (before["apt"], after["apt"]) == (0, 1)
    assert all(after[name] > before[name] for name in ("ant", "bleu", "similarity"))
    assert human["similarity"] > before["similarity"]
    assert after["p"]["apt"] == pytest.approx(0.5, abs=0.06)  # Two documents prove nothing.
    assert [document["apt"] for document in after["documents"]] == [1, 1]
    assert "APT" not in entaug(*flags)


@pytest.mark.usefixtures("loaded")
def test_text_stays_text_and_windows_files_are_read(entaug, write, tmp_path):
    markup = "<script>alert(1)</script>"
    files = [
        write(name, *(f"{line}\r" for line in ("\ufeff" + side[0], side[1], markup)))
        for name, side in zip(("es", "en"), ANA, strict=True)
    ]
    entaug(
        "coref",
        "repair",
        "--source",
        files[0],
        "--hypothesis",
        files[1],
        "--documents",
        write("ids", *[markup] * 3),
        "--output",
        tmp_path,
    )
    assert (tmp_path / "repaired.en").read_bytes().decode() == f"{ANA[1][0]}\nShe lives in Rome.\n{markup}\n"
    assert "<script" not in (tmp_path / "report.html").read_text()


@pytest.mark.usefixtures("loaded")
def test_resolved_chains_are_scored_and_serve_as_given_ones(entaug, tmp_path):
    chains = tmp_path / "chains.jsonl"
    entaug("coref", "resolve", "--source", SOURCE, "--output", chains)
    assert entaug("coref", "score", "--key", chains, "--response", chains, "--json")["muc"] == [1, 1, 1]
    flags = ["--source", SOURCE, "--hypothesis", DRAFT, "--chains", chains, "--output", tmp_path]
    assert "Edits: 7 (pronoun 7)" in entaug("coref", "repair", *flags)


@pytest.mark.usefixtures("loaded")
def test_a_model_makes_lists_that_can_be_read_again(entaug, write, tmp_path):
    source, model = (
        write("es", "Ana Torres es actriz.", "", "Vive en Roma."),
        ["--model", "google/flan-t5-small"],
    )
    flags = ["coref", "repair", "--source", source, "--method", "both", "--output"]
    entaug(*flags, tmp_path / "a", *model, "--model-prefix", "translate Spanish to English: ", "--beam", 2)
    entaug(*flags, tmp_path / "b", "--nbest", tmp_path / "a/nbest.txt")
    first, second = ((tmp_path / name / "repaired.en").read_text() for name in "ab")
    assert first == second
    assert ["Ana Torres" in first, "Rom" in first, first.count("\n")] == [True, True, 3]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "one of --hypothesis, --nbest and --model"),
        (["--hypothesis", SAMPLE], "is a folder"),
        (["--hypothesis", __file__], "must be of equal length"),
        (["--nbest", DRAFT], "use --hypothesis"),
        (["--hypothesis", DRAFT, "--method", "rerank"], "needs n-best lists"),
        (["--hypothesis", DRAFT, "--weights", "1,1,1"], "sum to 1"),
        (["--hypothesis", DRAFT, "--min-probability", "80"], "from 0 to 1"),
        (["--nbest", DRAFT, "--method", "rerank", "--nouns"], "is for post-editing"),
        (["--hypothesis", DRAFT, "--model-weight", "nan"], "0 or more"),
        (["--input", DRAFT], "Leave out --source"),
    ],
)
def test_bad_flags_write_nothing(refusal, tmp_path, flags, cause):
    assert cause in refusal("coref", "repair", "--source", SOURCE, "--output", tmp_path, *flags)
    assert not list(tmp_path.iterdir())


@pytest.mark.usefixtures("loaded")
def test_bad_files(refusal, write, tmp_path):
    flags = ["coref", "repair", "--output", tmp_path, "--source"]
    assert "is empty" in refusal(*flags, write("es", ""), "--hypothesis", DRAFT)
    source, target = write("es", *ANA[0]), write("repaired.en", *ANA[1])
    assert "would be overwritten" in refusal(*flags, source, "--hypothesis", target)
    chains = write("chains", json.dumps({"sentences": [["Otra", "cosa"], ["más"]], "clusters": []}))
    assert "where the source has" in refusal(
        *flags, source, "--hypothesis", write("en", *ANA[1]), "--chains", chains
    )


def test_a_missing_spacy_model_says_how_to_get_it(refusal, monkeypatch, tmp_path):
    monkeypatch.setitem(spacy_parser.MODELS, "es", ("es_absent",))
    said = refusal("coref", "resolve", "--source", SOURCE, "--output", tmp_path / "a")
    assert "python -m spacy download es_absent" in said


def test_stanzas_chains_are_read():
    stanza = pytest.importorskip("stanza")
    from stanza.models.coref.coref_chain import CorefChain, CorefMention

    parsed = stanza.Document(
        [[{"id": 1, "text": "Ana"}], [{"id": 1, "text": "Hoy"}, {"id": 2, "text": "canta"}]]
    )
    parsed._coref = [CorefChain(0, [CorefMention(0, 0, 1), CorefMention(1, (1, 1), (1, 1))], "Ana", 0)]
    assert from_stanza("d", parsed).chains == {"e1": [(0, 1), (2, 2)]}


def test_mentions_are_rated_blind(entaug, refusal, tmp_path):
    sheet = tmp_path / "s.csv"
    entaug(
        "judge",
        "export",
        "--mentions",
        "--source",
        SOURCE,
        "--reference",
        REFERENCE,
        "--hypothesis",
        DRAFT,
        REFERENCE,
        "--output",
        sheet,
    )
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    assert header == [
        "id",
        "context",
        "source",
        "reference",
        "translation",
        "rating (wrong, acceptable or identical)",
    ]
    assert "[El partido]" in sheet.read_text()
    count = ["judge", "count", "--key", tmp_path / "s.key.json", "--sheet", sheet]
    assert "Write wrong, acceptable or identical" in refusal(*count)
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [header, *([*row[:-1], "Identical" if row[3] == row[4] else "w"] for row in rows)]
        )
    draft, human = entaug(*count, "--json")["ratings"].values()
    assert draft["wrong"] == sum(row[3] != row[4] for row in rows) > 0
    assert human == {
        "wrong": 0,
        "acceptable": 0,
        "identical": draft["wrong"] + draft["identical"],
        "unanswered": 0,
    }


def test_spark_repairs_a_document_a_row(spark, entaug, refusal, write, tmp_path):
    rows = [{"es": ANA[0], "en": ANA[1]}, {"es": [], "en": []}, {"es": ANA[0], "en": ANA[1][:1]}, {}]
    file = write("a.jsonl", *(json.dumps({"id": at, **row}) for at, row in enumerate(rows)))
    flags = ["coref", "repair", "--input", file, "--output", tmp_path]
    assert "Documents: 4. Edits: 1." in entaug(*flags)
    good, empty, short, null = spark.read.parquet(str(tmp_path / "documents")).orderBy("id").collect()
    assert (good.repaired[1], good.edits[0].chain[0].text, good.problem) == (
        "She lives in Rome.",
        "Ana Torres",
        None,
    )
    assert 0.8 <= good.edits[0].probability < 1
    assert empty.problem == null.problem == "The document is empty."
    assert (short.repaired, short.problem) == (
        ANA[1][:1],
        "The source has 2 sentences, and the translation has 1.",
    )
    assert "exists" in refusal(*flags)
    assert "not a JSON object" in refusal(*flags[:3], write("b.jsonl", "{"), "--output", tmp_path / "b")
    with pytest.raises(EntaugError, match="need the columns"):
        repair_documents(spark.range(1))


def test_spark_leaves_a_folder_of_the_users_alone(refusal, write, tmp_path):
    (tmp_path / "documents").mkdir()
    (own := tmp_path / "documents/notes.txt").write_text("mine")
    file = write("a.jsonl", json.dumps({"es": ANA[0], "en": ANA[1]}))
    assert "documents exists" in refusal("coref", "repair", "--input", file, "--output", tmp_path)
    assert own.read_text() == "mine"


def test_a_row_whose_blank_lines_differ_is_a_problem(analyser):
    source, target = "\n\n".join(ANA[0]), "\n".join(ANA[1]) + "\n"
    repaired, _, problem = repair_row(source, target, analyser, Method())
    assert (repaired, problem) == (target, "Sentence 2 is blank in the source, and not in the translation.")


def test_rows_of_text_and_of_nbest_lists(analyser):
    texts = ("\r\n".join(side) + "\r\n" for side in ANA)
    assert repair_row(*texts, analyser, Method()).repaired == f"{ANA[1][0]}\r\nShe lives in Rome.\r\n"
    lists = [[{"text": text, "score": 0}] for text in ANA[1]]
    lists[1].insert(0, {"text": "She is living in Rome.", "score": -1})
    assert repair_row(ANA[0], lists, analyser, Method("rerank")).repaired[1] == "She is living in Rome."
