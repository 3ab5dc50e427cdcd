"""What a name's sound, and the rest of the evidence, say about an entry."""

import numpy as np
import pytest

from entaug.jobs.runtime.progress import how_far
from entaug.lib.languages import language
from entaug.lib.method.sizes import Sizing, sizes, trust_in
from entaug.lib.mining.candidates import CapitalizedNames
from entaug.lib.mining.certainty import Counts, Signs, calibrated, is_open, of_translation
from entaug.lib.mining.miner import SAMPLES, Miner
from entaug.lib.mining.sounds import covers_a_part, without_neighbours
from entaug.lib.models.rules import RuleTagger
from entaug.lib.models.taggers import Snippet
from entaug.lib.rows import table_of

EN, ZH, DE = map(language, ("en", "zh", "de"))


def mined(code, name, pairs, aligner=lambda pairs: [[] for _ in pairs]):
    rows = [(0, name, at, at, 20, *pair, "") for at, pair in enumerate(pairs)]
    evidence = Miner((EN, language(code)), 0, aligner, Counts(5, 5)).mine(table_of(rows, SAMPLES))
    return set(evidence["target"].to_pylist())


@pytest.mark.parametrize(
    ("code", "name", "sentences", "expected"),
    [
        (
            "zh",
            "Edinaldo",
            "他问埃迪纳尔多。|埃迪纳尔多来了。|我和埃迪纳尔多谈过。|给埃迪纳尔多写信。",
            "埃迪纳尔多",
        ),
        ("ru", "Tallinn", "Мы в Таллине.|Он из Таллина.|Дорога к Таллину.|Таллин рос.", "Таллин"),
        ("ja", "Pinellas", "ピネラスに行く。|彼はピネラスで働く。|雨のピネラスだ。", "ピネラス"),
    ],
)
def test_a_name_that_sounds_alike_needs_no_links(code, name, sentences, expected):
    assert mined(code, name, [(f"see {name} now", text) for text in sentences.split("|")]) == {expected}


def test_sound_parts_two_names_whose_links_are_crossed():
    pairs = [
        (f"Lopez and Martin {verb}", f"洛佩斯和马丁{own}")
        for verb, own in (("came", "来到"), ("left", "离开"), ("won", "获胜"))
    ]
    assert mined("zh", "Lopez", pairs, lambda pairs: [[(0, 2), (1, 1), (2, 0)] for _ in pairs]) == {"洛佩斯"}


@pytest.mark.parametrize(
    ("name", "translation", "other", "is_part"),
    [
        ("Edith Piaf", "Piaf", DE, True),
        ("Piaf", "Edith Piaf", DE, True),
        ("Edith Piaf", "Édith Piaf", DE, False),
        ("Black Sea", "Schwarzes Meer", DE, False),
        ("Barbara Molina", "莫利纳", ZH, True),
        ("Indian Ocean", "印度洋", ZH, False),
    ],
)
def test_both_sides_must_cover_the_same_name(name, translation, other, is_part):
    assert covers_a_part(name, translation, EN, other) == is_part


def test_a_title_may_end_a_name():
    names = CapitalizedNames(EN).names_in
    assert "Carole King" in names("Carole King").alone
    assert "Court of Justice" in names("Court of Justice").alone
    assert "King Olav" not in names("King Olav").alone


@pytest.mark.parametrize(
    ("text", "name", "is_name"),
    [
        ("rain in Jian, again", "Jian", True),
        ("then Adrian said so", "Adrian", True),
        ("an Italian wine", "Italian", False),
    ],
)
def test_the_builtin_tagger_tells_an_adjective_by_its_place(text, name, is_name):
    (chances,) = RuleTagger(EN, DE)([Snippet(text, text.index(name), text.index(name) + len(name), name)])
    assert bool(chances) == is_name


def test_each_sign_adds_certainty():
    weak = Signs(sound=0.2, support=3, sample=6, both_ways=0.3, is_acronym=False)
    better = (weak._replace(sound=0.9), weak._replace(support=6), weak._replace(both_ways=1))
    assert all(of_translation(one) > of_translation(weak) + 0.1 for one in better)


@pytest.mark.parametrize(("caution", "expected"), [(4, [30, 6]), (0, [30, 100])])
def test_a_doubtful_entry_cannot_take_the_most_pairs(caution, expected):
    sizing = Sizing(100, 1, "both", None, caution=caution)
    count = np.array([5, 5])
    trust = trust_in(np.array([1, 0.5]), count, np.array([False, True]), caution)
    assert (
        sizes(np.arange(2), count, np.array([0.3, 1]), np.ones(2), sizing, 10, trust).planned.tolist()
        == expected
    )


def test_a_rare_mined_name_counts_for_less_but_a_given_one_does_not():
    count, mined = np.array([2, 5, 50, 0]), np.array([True, True, True, False])
    assert trust_in(np.ones(4), count, mined, 10).tolist() == pytest.approx([0.16, 1, 1, 1])
    assert trust_in(np.ones(4), count, mined, 0).tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("name", "aligned", "expected"),
    [
        ("Zambia", "在赞比亚", "赞比亚"),
        ("Osaka", "大阪会议", "大阪"),
        ("Cambridge", "剑桥大学", "剑桥大学"),
        ("Osaka Conference", "大阪会议", "大阪会议"),
        ("Weaver", "韦弗", "韦弗"),
    ],
)
def test_a_word_that_is_always_beside_a_name_is_no_part_of_it(name, aligned, expected):
    assert without_neighbours(name, aligned, language("zh")) == expected


def test_progress_gives_the_work_done_and_the_time_left():
    assert how_far(3, 12, (4000, "pairs"), 20) == ", 1,000 of 4,000 pairs done, about 3 min left"
    assert how_far(0, 12, None, 0) == ", 0 of 12 tasks done"


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("南京大学附属", "Nanjing University", True),
        ("GDP", "GDP", True),
        ("东华理工大学", "East China University of Technology", False),
        ("玛丽亚·洛佩斯", "Maria Lopez", False),
        ("挪威", "Norway", False),
    ],
)
def test_acronyms_and_phrases_with_an_open_end_stay_in_doubt(source, target, expected):
    assert (
        is_open((source, target), (language("zh"), EN))
        == is_open((target, source), (EN, language("zh")))
        == expected
    )
    sure, doubtful = calibrated(np.array([0.95, 0.95]), np.array([False, True]))
    assert doubtful < 0.94 < sure
