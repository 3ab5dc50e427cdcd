import pytest

from entaug.lib.corpus.blocks import pair_sides
from entaug.lib.corpus.identifying import check_side, sampled_blocks
from entaug.lib.errors import EntaugError
from tests.corpus.test_text import side

ENGLISH = [
    f"The children went to the market {n} times, because their mother had asked them." for n in range(12)
]
GERMAN = [
    f"Die Kinder gingen {n} Mal auf den Markt, weil ihre Mutter sie darum gebeten hatte." for n in range(12)
]


def check(folder, sources, targets, langs=("en", "de")):
    """`sources` has each file's lines by its name."""
    files = {name: "".join(f"{line}\n" for line in lines).encode() for name, lines in sources.items()}
    corpus = pair_sides(side(folder, files), side(folder, {"b": "\n".join(targets).encode()}))
    tasks = [(origin, sampled_blocks(origin, corpus.blocks)) for origin in corpus.origins]
    return [fault for task in tasks if (fault := check_side(langs, task))]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (GERMAN, r"a2, the source, is in German .* --source-lang is en\. The sides look swapped"),
        ([f"1.0{n}" for n in range(12)], "a2, the source, holds numbers, such as 1.00,"),
        ([f"https://example.org/{n}" for n in range(12)], "holds URLs"),
        ([line.replace(" ", " ▁") for line in ENGLISH], "cut into subwords, with SentencePiece's ▁"),
    ],
)
def test_one_wrong_file_among_right_ones_is_named(tmp_path, lines, message):
    with pytest.raises(EntaugError, match=message):
        check(tmp_path, {"a1": ENGLISH * 9, "a2": lines}, GERMAN * 10)


def test_the_copies_of_one_line_do_not_speak_for_a_file(tmp_path):
    assert check(tmp_path, {"a": ENGLISH + GERMAN[:1] * 108}, GERMAN + ["404"] * 108) == []


def test_a_file_of_which_much_is_wrong_is_refused(tmp_path):
    with pytest.raises(EntaugError, match=r"partly in German, not en: 12 of 24.*--check-languages false"):
        check(tmp_path, {"a": ENGLISH + GERMAN}, GERMAN * 2)
    with pytest.raises(EntaugError, match="empty in every sampled line"):
        check(tmp_path, {"a": [""] * 12}, GERMAN)


@pytest.mark.parametrize(
    ("lines", "langs"),
    [
        (ENGLISH, ("en-GB", "deu_Latn")),
        (GERMAN, ("gsw", "de")),  # The identifier lacks Swiss German.
        (ENGLISH, ("hi-Latn", "de")),
        (["Yes.", "OK", "Berlin", "2024", "a\x00\x1b\ufffe", ""] * 2, ("en", "de")),
    ],
)
def test_no_alarm_where_the_identifier_cannot_know(tmp_path, lines, langs):
    assert check(tmp_path, {"a": lines}, GERMAN, langs) == []


def test_short_lines_in_another_script_are_refused(tmp_path):
    with pytest.raises(EntaugError, match="in another script than en's"):
        check(
            tmp_path,
            {"a": ["你好。", "走吧。", "跑！", "等等。"]},
            ["Hi.", "Go.", "Run!", "Wait."],
            ("en", "zh"),
        )
