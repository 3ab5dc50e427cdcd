import pyarrow as pa
import pytest

from entaug.lib.languages import language
from entaug.lib.mining.candidates import NO_PAIR, SAMPLE_PAIRS, find_candidates, thinned
from entaug.lib.mining.certainty import Counts
from entaug.lib.mining.confirming import unconfirmed
from entaug.lib.mining.miner import SAMPLES, Miner
from entaug.lib.mining.tagging import EVIDENCE, type_entries
from entaug.lib.mining.translations import AlignedPair, translations_of
from entaug.lib.models import hmm
from entaug.lib.rows import rows_of, table_of


def candidates(code, *lines):
    return find_candidates((["-"] * len(lines), lines), language(code), 1).to_pylist()


@pytest.mark.parametrize(
    ("code", "line", "expected"),
    [
        ("en", "But US President Donald Trump met Xi Jinping.", {"US", "Donald Trump", "Xi Jinping"}),
        ("en", "In the Bank of China's view", {"Bank of China", "Bank", "China"}),
        ("en", "at the U.S. base in Zhejiang Province", {"U.S.", "Zhejiang Province", "Zhejiang"}),
        ("fr", "selon l'Italie et les États-Unis", {"Italie", "États-Unis"}),
        ("ru", "он живёт в Москве", {"Москве"}),
        ("zh", "習近平訪問了墨西哥", {"習近平", "墨西哥"}),
    ],
)
def test_candidates_are_whole_runs_without_titles(code, line, expected):
    assert {row["name"] for row in candidates(code, line) if row["pair"] != NO_PAIR} == expected


@pytest.mark.parametrize(("code", "names"), [("en", ["al-Rashid", "Peru"]), ("zh", ["墨西哥", "秘鲁"])])
def test_each_candidate_has_its_own_line(code, names):
    rows = candidates(code, "", names[0], "x" * 2000 + f" {names[0]}", "an iPhone", names[1], "-")
    assert {row["name"]: row["line"] for row in rows if row["pair"] != NO_PAIR} == {names[0]: 1, names[1]: 4}


def test_a_frequent_name_has_a_bounded_sample_and_a_full_count():
    rows = [
        row
        for row in candidates("en", *(f"{'a' * n} for Peru, says Peru Post" for n in range(99)))
        if row["name"] == "Peru"
    ]
    assert (len(rows), sum(row["seen"] for row in rows)) == (SAMPLE_PAIRS + 1, 198)


def test_merged_blocks_keep_the_sample_of_one_block():
    lines = [f"{n % 70} for Peru" + " and Chile" * (n < 3) for n in range(99)]
    whole, *parts = (
        pa.Table.from_pylist(candidates("en", *part)) for part in (lines, lines[:50], lines[50:])
    )
    merged = thinned(pa.concat_tables(parts), SAMPLE_PAIRS)
    assert set(rows_of(merged, "name", "pair")) == set(rows_of(whole, "name", "pair"))
    assert sum(merged["seen"].to_pylist()) == sum(whole["seen"].to_pylist())


def test_several_real_translations_give_entries_and_a_stray_gives_none():
    verbs = [("喜欢", "likes"), ("访问", "visits"), ("离开", "leaves"), ("想念", "misses")]
    people = [("他", "he"), ("她", "she"), ("老师", "teacher"), ("医生", "doctor"), ("学生", "student")]
    frames = [(f"{zh}{does_zh}", f"{en} {does}") for zh, en in people for does_zh, does in verbs]
    georgia = ["格鲁吉亚"] * 11 + ["佐治亚"] * 8 + ["巴西"]
    pairs = [
        ("Georgia", f"{zh}{name}。", f"{en} Georgia.") for (zh, en), name in zip(frames, georgia, strict=True)
    ]
    pairs += [
        (name, f"{zh}{own}。", f"{en} {name}.")
        for zh, en in frames
        for own, name in (("秘鲁", "Peru"), ("智利", "Chile"))
    ]
    rows = [(0, name, at, at, 20, zh, en, "") for at, (name, zh, en) in enumerate(pairs)]
    evidence = Miner((language("zh"), language("en")), 1, hmm.align, Counts(5, 5)).mine(
        table_of(rows, SAMPLES)
    )
    assert set(rows_of(evidence, "source", "target")) == {
        ("格鲁吉亚", "Georgia"),
        ("佐治亚", "Georgia"),
        ("秘鲁", "Peru"),
        ("智利", "Chile"),
    }


def mined(*pairs):
    """From (candidate, Chinese, English, links), with spaces between the tokens."""
    rows = [(0, name, at, at, 20, *rest) for at, (name, *rest) in enumerate(pairs)]
    return Miner((language("zh"), language("en")), 1, None, Counts(5, 5)).mine(table_of(rows, SAMPLES))


def test_full_names_show_the_spelling_of_a_name_that_seldom_stands_alone():
    alone = ("Novak", "问 诺瓦克 吧", "ask Novak", "0-0 1-1")
    full = [
        (f"{en} Novak", f"{zh} · 诺瓦克 来 了", f"{en} Novak came", "0-0 2-1 3-2")
        for zh, en in (("彼得", "Petr"), ("安娜", "Anna"), ("卡雷尔", "Karel"))
    ]
    assert not len(mined(alone))
    assert not len(mined(*full))
    # The tagger is shown only the sentence in which the name is whole.
    assert list(rows_of(mined(alone, *full), "source", "target", "target_sentence")) == [
        ("诺瓦克", "Novak", "ask Novak")
    ]
    undotted = [(name, zh.replace("·", "的"), *rest) for name, zh, *rest in full]
    assert not len(mined(alone, *undotted))


def test_full_names_neither_outvote_a_names_own_pairs_nor_take_their_tag():
    country = [("Jordan", "访问 约旦 。", "visit Jordan .", "0-0 1-1 2-2")] * 3
    person = [("Tom Jordan", "汤姆 · 乔丹 。", "Tom Jordan .", "0-0 2-1 3-2")] * 21
    assert {zh for zh, en in rows_of(mined(*country, *person), "source", "target") if en == "Jordan"} == {
        "约旦"
    }


def test_a_link_to_the_other_part_of_a_full_name_teaches_nothing():
    alone = ("Petr", "问 他 。", "ask Petr .", "0-0 2-2")
    full = [("Petr Novak", "问 彼得 · 诺瓦克 。", "ask Petr Novak .", "0-0 3-1 1-2 4-3")] * 6
    assert "Petr" not in mined(alone, *full)["target"].to_pylist()


def test_an_acronym_that_opens_its_sentences_is_no_dateline():
    pairs = [("UNHCR", "联合国难民署 同意 。", "UNHCR agrees .", "0-0 1-1 2-2")] * 6
    assert set(mined(*pairs)["target"].to_pylist()) == {"UNHCR"}


def test_a_name_that_is_often_left_untranslated_still_gets_its_translation():
    spellings = ["Skoda"] * 20 + ["斯柯达"] * 4
    pairs = [("Skoda", f"购买 {zh} 。", "buy Skoda .", "0-0 1-1 2-2") for zh in spellings]
    assert set(mined(*pairs)["source"].to_pylist()) == {"Skoda", "斯柯达"}


def test_a_dateline_is_no_entry_even_if_it_shares_a_line_with_another():
    pairs = [("LISBON", "里斯本 — 下雨", "LISBON – rain", "0-0")] * 5
    assert not len(mined(*pairs, ("LISBON", "罗马 / 里斯本", "ROME / LISBON", "0-0 2-2")))


def test_a_name_that_the_segmenter_cuts_short_is_completed_but_a_set_phrase_is_not():
    def translation(*sentences):
        pairs = [AlignedPair("Lagarde", zh, [(0, 7)], [(0, 2), (2, len(zh))], [(0, 0)]) for zh in sentences]
        return translations_of("Lagarde", pairs, language("en"), language("zh"))[0].text

    assert translation("拉加德说", "拉加德认为", "拉加德也来") == "拉加德"
    assert translation("拉加发言一", "拉加发言二", "拉加发言三") == "拉加"


def test_common_nouns_and_titled_names_are_known_for_what_they_are():
    zh = language("zh")
    assert [zh.is_common_noun(text) for text in ("募股", "活性物质", "世贸组织", "墨西哥")] == [
        True,
        True,
        False,
        False,
    ]
    assert [zh.is_described(text) for text in ("哈里王子", "哈里")] == [True, False]


def test_the_tag_is_a_vote():
    said = {"0": {"PER": 0.9}, "1": {"LOC": 1.0}, "2": {"LOC": 1.0}, "3": {"LOC": 0.8}}
    rows = [("乔", "Jordan", 1.0, "乔", f"{n} Jordan", "", 5) for n in said] + [
        ("中", "Chinese", 1.0, "中", "x Chinese", "", 5)
    ]
    typed = type_entries(
        table_of(rows, EVIDENCE),
        (language("zh"), language("en")),
        1,
        lambda asked: [said.get(s.text[0], {}) for s in asked],
    )
    assert list(rows_of(typed, "target", "tag")) == [("Chinese", ""), ("Jordan", "LOC")]
    assert 0.9 < typed["certainty"][1].as_py() < 1


def test_the_corpus_counts_keep_whole_names():
    rows = [
        (0, "习近平", "Xi", "PER", 30, 60),
        (0, "习近平", "Xi Jinping", "PER", 25, 60),
        (1, "特朗普", "Donald Trump", "PER", 20, 200),
        (1, "特朗普", "Trump", "PER", 170, 200),
        (2, "美国", "U.S", "LOC", 21, 150),
        (2, "美国", "U.S.", "LOC", 30, 150),
        (2, "美国", "U.S. Navy", "LOC", 20, 150),
        (2, "美国", "US", "LOC", 60, 150),
        (2, "美国", "United Kingdom", "LOC", 5, 150),
        (2, "美国", "United States", "LOC", 30, 150),
        (3, "银行", "Bank of China", "ORG", 6, 300),
        (4, "秘鲁", "Peru", "LOC", 4, 4),
    ]
    names = ["name", "source", "target", "tag", "count", "occurrences"]
    table = pa.table(list(zip(*rows, strict=True)), names=names).append_column("mined", [[True] * len(rows)])
    table = table.append_column("certainty", [[0.95] * len(rows)])
    dropped = sum(unconfirmed(table.append_column("entity", [range(len(table))]), Counts(5, 5)).values())
    assert [row[2] for row, gone in zip(rows, dropped, strict=True) if not gone] == [
        "Xi Jinping",
        "Trump",
        "U.S.",
        "US",
        "United States",
    ]


@pytest.mark.parametrize(
    ("source", "counts", "kept"),
    [("朝鲜", {"North Korea": 40, "Korea": 15}, "North Korea"), ("福克斯", {"Jo Fox": 6, "Fox": 5}, "Fox")],
)
def test_a_translated_name_keeps_its_usual_form_and_a_transcribed_one_what_it_sounds_like(
    source, counts, kept
):
    rows = [(0, source, target, "LOC", count, 60, True, 0.95) for target, count in counts.items()]
    rows += [(at, "秘鲁", "Peru", "LOC", 9, 9, True, 0.95) for at in range(1, 4)]
    names = ["name", "source", "target", "tag", "count", "occurrences", "mined", "certainty"]
    table = pa.table([*zip(*rows, strict=True), range(len(rows))], names=[*names, "entity"])
    variants = unconfirmed(table, Counts(5, 5))["variant_of_another_entry"]
    assert [target for target, gone in zip(counts, variants, strict=False) if not gone] == [kept]


@pytest.mark.parametrize(("note", "is_kept"), [("", True), (" (1802)", True), (" (a guard post)", False)])
def test_a_spelt_out_word_that_translators_explain_is_no_name(note, is_kept):
    pairs = [
        (f"門番小屋 {ja}", f"Monbangoya{note} {en}")
        for ja, en in (
            ("が 焼け た", "burned"),
            ("は 古い", "is old"),
            ("も ある", "too"),
            ("だ", "it is"),
            ("へ", "ahoy"),
        )
    ]
    rows = [(0, "Monbangoya", at, at, 5, *pair, "0-0") for at, pair in enumerate(pairs)]
    evidence = Miner((language("ja"), language("en")), 1, None, Counts(5, 5)).mine(table_of(rows, SAMPLES))
    assert set(evidence["source"].to_pylist()) == ({"門番小屋"} if is_kept else set())
