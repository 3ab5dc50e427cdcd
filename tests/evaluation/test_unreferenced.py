import pytest
from hypothesis import given
from hypothesis import strategies as st

import entaug
from entaug.lib.text.placeholders import broken
from entaug.lib.text.sentences import sentences

LANGS = {"source_lang": "en", "target_lang": "de"}
NAMES = {"Munich": "München", "Vienna": "Wien"}
LINES = [
    ("We live in Munich.", "Wir wohnen in München."),
    ("Hello {name}, see <b>this</b>.", "Hallo {Name}, siehe <b>das</b>."),
    ("Munich is very large. The long night train to Vienna leaves at nine.", "Monaco ist sehr groß."),
    ("Yes. That is what we think too.", "Ja, das denken wir auch."),
    ("No.", "Nein nein nein nein nein nein."),
]


@pytest.fixture
def flags(write):
    sources, outputs = zip(*LINES, strict=True)
    names = write("names.tsv", "source\ttarget", *map("\t".join, NAMES.items()))
    files = ["--source", write("in", *sources), "--hypothesis", write("out", *outputs), "--dictionary", names]
    return ["evaluate", *files, "--source-lang", "en", "--target-lang", "de"]


def test_faults_are_found_with_no_reference(entaug, flags, tmp_path):
    result = entaug(*flags, "--json", "--missed", tmp_path / "missed.tsv")
    assert [tuple(one.values()) for one in result["systems"][0]["faults"]] == [
        (2, "broken placeholder", "{name}"),
        (3, "dropped text", "The long night train to Vienna leaves at nine."),
        (3, "missed name", "Munich → München"),
        (3, "missed name", "Vienna → Wien"),
        (5, "runaway", ""),
    ]
    assert (result["accuracy"], result["intact"]) == (pytest.approx(100 / 3), 40)
    assert (tmp_path / "missed.tsv").read_text().splitlines()[1:] == [
        f"Munich\tMünchen\t\t2\t0.5\t\t{LINES[2][0]}"
    ]


def test_a_name_lost_with_its_sentence_is_not_taught_with_a_reference_either(tmp_path):
    reference = ["München ist sehr groß. Der lange Nachtzug nach Wien fährt um neun."]
    entaug.evaluate([LINES[2][1]], reference, [LINES[2][0]], NAMES, missed=tmp_path / "missed.tsv", **LANGS)
    assert (tmp_path / "missed.tsv").read_text().splitlines()[1:] == [
        f"Munich\tMünchen\tTERM\t1\t0.0\t\t{LINES[2][0]}"
    ]


def test_fail_under_prints_the_scores_and_fails(entaug, flags, capsys):
    assert "dropped text" in entaug(*flags, "--fail-under", 33)
    with pytest.raises(SystemExit, match="1"):
        entaug(*flags, "--fail-under", 34)
    printed = capsys.readouterr()
    assert printed.out.startswith("out has a fault in 3 of 5 lines, and misses 2 of 3 names.")
    assert "33.33, below --fail-under 34" in printed.err


def test_the_function_compares_systems_by_name():
    systems = {"old": ["In Munich."], "new": ["In München."]}
    result = entaug.evaluate(systems, ["In München."], ["In Munich."], NAMES, **LANGS)
    assert [(one["name"], one["accuracy"]) for one in result["systems"]] == [("old", 0), ("new", 100)]
    with pytest.raises(entaug.EntaugError, match="needs a --reference"):
        entaug.evaluate(["a"], source=["a"], lemmas=True, **LANGS)


@pytest.mark.parametrize(
    ("lang", "entry", "source", "reference", "outputs"),
    [
        (
            "fr",
            ("pump", "pompe"),
            "Pump is off.",
            "La pompe est arrêtée.",
            ["Pompe arrêtée.", "Moteur arrêté."],
        ),
        ("ko", ("Daegu", "대구"), "I go to Daegu.", "대구에 갑니다.", ["대구로 갑니다.", "인천에 갑니다."]),
    ],
)
def test_a_capital_or_a_particle_hides_no_entity(lang, entry, source, reference, outputs):
    result = entaug.evaluate(
        outputs, [reference] * 2, [source] * 2, [entry], source_lang="en", target_lang=lang
    )
    assert (result["entities"], result["accuracy"]) == (2, 50)


@pytest.mark.parametrize(
    ("source", "output", "faulty"),
    [
        ("<b>here</b>", "</b>hier<b>", ["</b>"]),
        ("<b>a</b> <i>b</i> {x} {y}", "{y} <i>b</i> <b>a</b> {x}", []),
        ("%s has %d", "%d hat %s", ["%s", "%d"]),
        ("a&nbsp;b", "a nbsp;b", ["&nbsp;"]),
        ("Hello", "Hallo {name}", ["{name}"]),
    ],
)
def test_placeholders_may_move_only_where_that_is_safe(source, output, faulty):
    assert broken(source, output) == faulty


def test_prose_is_no_placeholder():
    assert not broken("It is 5% off, $5 or so, and/or 1/2/3.", "Es ist billig.")


@given(
    st.lists(st.sampled_from(["Go", "é😀", ". ", "!", " ", "“", "”", "<br>", "<i>", "{a}", "\n", "。", "中"]))
)
def test_only_breaks_lie_between_sentences(parts):
    line, done, between = "".join(parts), 0, ""
    for start, end in sentences(line, "en"):
        assert done <= start < end
        between, done = between + line[done:start], end
    assert not (between + line[done:]).replace("<br>", "").strip(". \n")


def test_the_forms_of_a_name_are_one_missed_name(tmp_path):
    sources, references = (
        ["He lives in Moscow.", "He left Moscow.", "Moscow is far."],
        ["Он живёт в Москве.", "Он покинул Москву.", "Москва далеко."],
    )
    outputs = ["Он живёт в Moscow.", "Он покинул Moscow.", references[2]]
    files = {"missed": tmp_path / "missed.tsv", "report": tmp_path / "report.html"}
    entaug.evaluate(
        outputs,
        references,
        sources,
        [("Moscow", "Москва", "LOC")],
        source_lang="en",
        target_lang="ru",
        **files,
    )
    assert files["missed"].read_text().splitlines()[1:] == [
        "Moscow\tМосква\tLOC\t3\t0.33\tMoscow\tHe left Moscow."
    ]
    page = files["report"].read_text()
    assert page.index("gets 33.3% of 3 names right") < page.index("missed 2 of 3")
