"""A reviewer's decisions, from the files that people really save."""

import pytest

from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.given import given_entries
from entaug.lib.review.decisions import Decision, Review, applied, edits
from entaug.lib.review.files import read_decisions
from entaug.lib.storage.location import Location

WRITTEN = [Decision("Oakham", "Eichheim", "LOC", "new"), Decision("Ashford", "Aschfurt", "LOC")]


def decided(edited):
    return {one[:2]: one.decision for one in applied(edits(WRITTEN, edited)).values()}


def test_a_deleted_row_is_rejected_and_another_target_corrects_it():
    assert decided(WRITTEN[::-1]) == {}
    assert decided(WRITTEN[:1]) == {("Ashford", "Aschfurt"): "rejected"}
    assert decided([WRITTEN[0]._replace(decision="accepted"), Decision("Ashford", "Eschfurt")]) == {
        ("Oakham", "Eichheim"): "accepted",
        ("Ashford", "Aschfurt"): "rejected",
        ("Ashford", "Eschfurt"): "corrected",
    }


def test_a_second_translation_joins_the_first():
    assert decided([*WRITTEN, Decision("Ashford", "Eschfurt")]) == {
        ("Ashford", "Aschfurt"): "corrected",
        ("Ashford", "Eschfurt"): "corrected",
    }


def test_an_older_list_saved_over_a_newer_rejects_no_row_that_it_never_had():
    assert decided([WRITTEN[1]._replace(decision="new")]) == {}


def test_a_review_also_holds_for_a_list_to_teach():
    review = Review(applied(edits(WRITTEN, [Decision("Ashford", "Eschfurt")])))
    taught = review.applied_to([Entry(*one[:3]) for one in (*WRITTEN, Decision("Elm", "Ulme"))])
    assert {entry[:2] for entry in taught} == {("Ashford", "Eschfurt"), ("Elm", "Ulme")}


def test_a_decision_can_be_taken_back():
    row = WRITTEN[1]
    assert not applied([row._replace(decision="rejected"), row._replace(decision="undecided")])


@pytest.mark.parametrize(
    "content",
    [
        "source\ttarget\tdecision\nA, B\tÄ\treject\n'=C\tD\t\n",
        "\ufeffSource;Target;Decision\r\n\r\nA, B;Ä;Rejected\r\n'=C;D;\r\n",
        'My review,,\nsource,target,decision\n"A, B",Ä,REJECTED\n\'=C,D\n',
        "A, B\tÄ\trejected\nsource\ttarget\tdecision\n'=C\tD\t\n",
    ],
)
def test_a_file_as_a_spreadsheet_or_sort_leaves_it_is_read(content, tmp_path):
    (file := tmp_path / "review.tsv").write_text(content, encoding="utf-8")
    assert read_decisions(Location.of(file), True) == [
        Decision("A, B", "Ä", "", "rejected"),
        Decision("=C", "D"),
    ]


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["A\tB"], "no header"),
        (["source\ttarget\tdecision", "A  B  accepted"], "line 2 does not have"),
        (["source\ttarget\tdecision", "A\tB\tmaybe"], "line 2: the decision"),
    ],
)
def test_a_file_that_is_no_review_is_refused(write, lines, said):
    with pytest.raises(EntaugError, match=said):
        read_decisions(Location.of(write("review.tsv", *lines)), True)


def test_a_review_is_a_glossary_without_its_rejected_rows(write):
    file = write(
        "review.tsv",
        "source\ttarget\ttag\tdecision",
        "Ash\tAsche\tLOC\trejected",
        "Ash\tEsche\tLOC\tcorrected",
        "Oak\tEiche\tLOC\t",
    )
    assert [entry[:2] for entry in given_entries(file, ("en", "de"))] == [("Ash", "Esche"), ("Oak", "Eiche")]
