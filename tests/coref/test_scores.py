import itertools
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.jobs.coref.chains import score_files
from entaug.lib.coref.chains import scores
from entaug.lib.coref.files.annotations import read_annotations
from entaug.lib.coref.scoring import accuracy
from entaug.lib.storage.location import Location

CONLL = [
    "#begin document (a); part 000",
    "a 0 0 Ana (1)",
    "a 0 1 habla -",
    "",
    "a 0 0 su (2|(1)",
    "a 0 1 casa 2)",
    "#end document",
]


def corefud(*rows):
    return ["\t".join([id, form, *"_" * 7, misc]) if id else "" for id, form, misc in rows]


def test_every_case_of_the_reference_scorer(data):
    folder = data / "coreference/conll-cases"
    expected = json.loads((folder / "expected.json").read_text())
    assert len(expected) == 36
    for case, metrics in expected.items():
        own = score_files(
            str(folder / f"TC-{case[0]}.key"), str(folder / f"TC-{case[0]}-{case[1:]}.response")
        )
        assert own == {name: pytest.approx(values, abs=1e-9) for name, values in metrics.items()}, case


def test_the_example_of_pradhan_and_others():
    result = scores.scores(scores.count(["abc", "defg"], ["ab", "cd", "fghi"]))
    assert result["muc"] == pytest.approx([0.4, 0.4, 0.4])
    assert result["bcub"][:2] == pytest.approx([35 / 84, 0.5])
    assert result["ceafm"][:2] == pytest.approx([4 / 7, 0.5])
    assert result["ceafe"][:2] == pytest.approx([0.65, 1.3 / 3])


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=12))
def test_ceaf_finds_the_best_pairing(labels):
    key, response = (
        [{m for m, own in enumerate(labels) if own[side] == c} for c in range(4)] for side in (0, 1)
    )
    best = max(
        sum(len(k & r) for k, r in zip(key, order, strict=True)) for order in itertools.permutations(response)
    )
    assert scores.count(key, response)[2][0] == best


def test_the_three_formats_give_the_same_chains(write):
    sentences = [["Ana", "habla"], ["su", "casa"]]
    places = [("1", 0, 0, 1), ("1", 1, 0, 1), ("2", 1, 0, 2)]
    mentions = [dict(zip(("entity", "sent", "start", "end"), place, strict=True)) for place in places]
    files = [
        write("a.conll", *(line + "\r" for line in ["\ufeff" + CONLL[0], *CONLL[1:]])),
        write(
            "a.conllu",
            "# newdoc id = a",
            *corefud(
                ("1", "Ana", "Entity=(1-person-1)"),
                ("2", "habla", "_"),
                ("", "", ""),
                ("1", "su", "Entity=(2-place-2(1-person-1)"),
                ("2", "casa", "Entity=2)|SpaceAfter=No"),
            ),
        ),
        write("a.jsonl", json.dumps({"sentences": sentences, "mentions": mentions}), ""),
        write("b.jsonl", json.dumps({"sentences": sentences, "clusters": [[[0, 0], [2, 2]], [[2, 3]]]})),
    ]
    for file in files:
        (document,) = read_annotations(Location.of(file))
        assert (document.sentences, list(document.chains.values())) == (
            sentences,
            [[(0, 1), (2, 3)], [(2, 4)]],
        )


def test_corefud_empty_nodes_and_multiword_tokens(write):
    rows = [
        ("0.1", "_", "Entity=(e1-person-1)"),
        ("1", "Viene", "_"),
        ("2-3", "del", "_"),
        ("2", "de", "_"),
        ("3", "el", "Entity=(e2-place"),
        ("4", "mar", "Entity=e2)"),
    ]
    (document,) = read_annotations(Location.of(write("a.conllu", *corefud(*rows))))
    assert document.chains == {"e1": [(0, 0)], "e2": [(2, 4)]}


def test_an_empty_node_goes_before_its_head_and_ancoras_singletons_stay_apart(write):
    single = "Entity=(NOCOREF:Gen--1-gstype:gen)"
    lines = corefud(("1", "Hoy", single), ("2", "dijo", "_"), ("3", "algo", single))
    lines.insert(2, "\t".join(["2.1", *"_" * 7, "2:nsubj", "Entity=(c2-person-1)"]))
    (document,) = read_annotations(Location.of(write("a.conllu", *corefud(("1", "Sí", "_")), "", *lines)))
    assert list(document.chains.values()) == [[(1, 2)], [(2, 2)], [(3, 4)]]


def test_a_resolvers_output_is_scored_by_its_predicted_clusters(write):
    record = {"sentences": [list("abc")], "clusters": [[[0, 0], [1, 1]]]}
    file = write("a.jsonl", json.dumps(record | {"predicted_clusters": [[[0, 0], [1, 1], [2, 2]]]}))
    assert score_files(file, file)["muc"][:2] == [1, 0.5]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "is empty"),
        (["Ana habla."], "is not CoNLL-2012"),
        (CONLL[:5], "line 5: the mention of 2 never ends"),
        ([CONLL[0], CONLL[5]], "line 2: a mention of 2 ends that never began"),
        ([CONLL[0], CONLL[-1]], "is empty. Remove it"),
        (CONLL[:3], "has 4 tokens in"),
        (['{"sentences": ["Ana habla"], "clusters": []}'], "line 1 is no document with chains"),
        (['{"sentences": [["Ana"]], "clusters": [[[0, 1]]]}'], "outside the document"),
        ([line.replace("(a)", f"({id})") for id in "bc" for line in CONLL], "lacks document (a)"),
    ],
)
def test_a_bad_response_is_named(write, refusal, lines, cause):
    assert cause in refusal("coref", "score", "--key", write("k", *CONLL), "--response", write("r", *lines))


def test_scoring_loads_no_model_library(write):
    script = (
        "import sys; from entaug.jobs.cli import main; main(sys.argv[1:]);"
        "assert not {'spacy', 'torch', 'pyspark'} & set(sys.modules)"
    )
    key = write("k", *CONLL)
    flags = ["coref", "score", "--key", key, "--response", key, "--json"]
    printed = subprocess.run([sys.executable, "-c", script, *flags], capture_output=True, check=True).stdout
    assert json.loads(printed) == {name: [1, 1, 1] for name in ("muc", "bcub", "ceafm", "ceafe")}


@pytest.mark.parametrize(
    ("has_list", "other_equals_other", "score"),
    [(False, False, 0.4), (True, True, 0.6316), (True, False, 0.2105)],
)
def test_apt_gives_the_original_programs_scores(data, has_list, other_equals_other, score):
    def rows(name):
        return [line.split() for line in (data / "coreference/apt" / name).read_text().lower().splitlines()]

    def aligned(words, links, at):
        return [words[int(link.split("-")[1])] for link in links if int(link.split("-")[0]) == at]

    pronouns, listed = ({word for row in rows(name) for word in row} for name in ("list_es", "list_en"))
    files = map(rows, ("china.low.es", "china.low.en.ref", "china.ref.symal", "china.low.en", "china.symal"))
    points, size = accuracy.tally(
        accuracy.case(
            aligned(*sides[:2], at),
            aligned(*sides[2:], at),
            listed if has_list else None,
            (),
            other_equals_other,
        )
        for source, *sides in zip(*files, strict=True)
        for at, word in enumerate(source)
        if word in pronouns
    )
    assert (round(points / size, 4), size) == (score, 95)


def test_the_six_cases_of_apt():
    pairs = [
        (["Her"], ["her", "own"]),
        (["he"], ["him"]),
        (["he"], ["she"]),
        (["he"], []),
        ([], ["he"]),
        ([], []),
    ]
    cases = [accuracy.case(*pair, equivalent=[{"he", "him"}]) for pair in pairs]
    assert (cases, accuracy.tally(cases)) == ([1, 2, 3, 4, 5, 6], (1.5, 6))
