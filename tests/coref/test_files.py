import pytest

from entaug.lib.coref.files.documents import read_translation, split_documents
from entaug.lib.coref.files.nbest import as_moses, read_nbest
from entaug.lib.errors import EntaugError
from entaug.lib.formats.readers import read_segments
from entaug.lib.storage.location import Location

LISTS = [[("He came.", -1), ("She came.", -2)], [("", 0)], [("It rains.", -0.5)]]
MOSES = [
    "0 ||| She came. ||| lm= -3 ||| -2",
    "0 ||| He came. ||| lm= -4 ||| -1 ||| 0-0 0-1",
    "",
    "2 ||| It rains. ||| F0= -1 ||| -.5",
]
FAIRSEQ = [
    "2026-01-01 | INFO | fairseq_cli.generate | loading model",
    "S-2\t▁Llu eve ▁mucho .",
    "H-2\t-0.5\t▁It ▁rain s .",
    "D-2\t-0.5\t▁It ▁rain s .",
    "P-2\t-0.1 -0.2",
    "S-0\tVi@@ no <unk> .",
    *(f"{kind}-0\t{score}\t{text}" for text, score in LISTS[0] for kind in "HD"),
]


@pytest.fixture
def read(write):
    source = read_segments(Location.of(write("es", "Vino ayer.", "", "Llueve mucho.")))
    return lambda lines: read_nbest(Location.of(write("nbest", *lines)), source)


@pytest.mark.parametrize(
    "lines", [MOSES, FAIRSEQ, [line + "\r" for line in ["\ufeff", *MOSES]], as_moses(LISTS).splitlines()]
)
def test_nbest_formats(read, lines):
    assert read(lines) == LISTS


def test_subwords_are_joined_and_a_blank_line_stays_blank(read):
    marian = [*MOSES[:2], "1 ||| Thank you. ||| F0= -1 ||| -1", "2 ||| It ra@@ ins. ||| F0= -1 ||| -.5"]
    assert read(marian) == LISTS


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (MOSES[:2], "no hypothesis for sentence 2, which is line 3"),
        ([*MOSES, "3 ||| More. ||| 0 ||| 0"], "line 5 translates sentence 3"),
        (["He came."], "use --hypothesis"),
        (["0 ||| He came. ||| lm= 1 ||| nan"], "not a number"),
        (["S-0\tOtra frase distinta.", *FAIRSEQ], "sentence 0 is not line 1"),
        ([" "], "is empty"),
    ],
)
def test_lists_that_do_not_match_the_source(read, lines, cause):
    with pytest.raises(EntaugError, match=cause):
        read(lines)


def test_a_translation_may_differ_in_blank_lines(write):
    source = read_segments(Location.of(write("es", "a", "", "b")))
    for lines in (["x", "y"], ["x", "y", ""], ["x", "", "y", ""], ["x", "", "y"]):
        assert read_translation(write("en", *lines), source) == ["x", "", "y"]


def test_documents_by_blank_lines_ids_or_sgm(write):
    source = read_segments(Location.of(write("es", "", "a", "b", " ", "", "c")))
    assert split_documents(source) == [("1", [1, 2]), ("2", [5])]
    assert split_documents(source, write("ids", "x", "x", "y", "", "y", "y", "")) == [
        ("x", [1]),
        ("y", [2, 5]),
    ]
    sgm = write("a.sgm", *(f'<doc docid="{id}"><seg id="1">a</seg></doc>' for id in "xy"))
    assert split_documents(read_segments(Location.of(sgm))) == [("x", [0]), ("y", [1])]
    for ids, cause in [
        ("xxxzzy", "line 4: document z is empty"),
        ("xxx", "has 3 lines"),
        ("x xxxx", "line 2 is blank"),
    ]:
        with pytest.raises(EntaugError, match=cause):
            split_documents(source, write("ids", *ids))
