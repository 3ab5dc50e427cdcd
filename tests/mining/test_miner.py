"""From pairs to entries, with the real aligner and the fitted score."""

import pytest

from benchmarks.mining_data import Corpus, lines
from entaug.lib.mining.miner import Miner
from entaug.lib.models.aligners import find_aligner, load_aligner
from entaug.lib.rows import rows_of
from tests.conftest import ROOT

GERMAN = [
    ("We read {} at school.", "Wir lasen {} in der Schule."),
    ("Nobody likes {} today.", "Niemand mag {} heute."),
    ("Did you find {} there?", "Hast du {} dort gefunden?"),
    ("My sister knows {} well.", "Meine Schwester kennt {} gut."),
]
# So that the aligner has something to learn the other words from.
USUAL = [
    (en.format(name), de.format(name)) for name in ("Anna", "Oslo", "Homer", "Kafka") for en, de in GERMAN
]


def mined(langs, pairs):
    corpus = Corpus(langs, pairs)
    languages, side = corpus.languages, corpus.side
    aligner = load_aligner(find_aligner("hmm"), (languages[side], languages[1 - side]), None)
    evidence = Miner(languages, side, aligner).mine(corpus.samples())
    return {row[:2]: row[2] for row in rows_of(evidence, "source", "target", "certainty")}


@pytest.fixture(scope="module")
def chinese():
    sides = (lines(ROOT / f"examples/sample/sample.{lang}") for lang in ("zh", "en"))
    return list(zip(*sides, strict=True))


def test_two_pairs_that_agree_show_a_title_and_one_a_label():
    titles = {"Owls in the Attic": "Der Spuk vom Dachboden", "Salt Road Abbey": "Salzstraßenabtei"}
    pairs = [(en.format(one), de.format(other)) for one, other in titles.items() for en, de in GERMAN[:2]]
    pairs += [("They saw Once in a Winter.", "Sie sahen Einmal im Winter."), ("Frost Lancer", "Eisreiter")]
    found = {entry for entry in mined(("en", "de"), USUAL + pairs) if " " in entry[0]}
    assert found == {*titles.items(), ("Frost Lancer", "Eisreiter")}


def test_a_term_is_an_entry_though_some_pairs_have_another_word():
    words = ["Ventil"] * 8 + ["Rohr", "Teil"]
    frames = [
        *((en.format("the {}"), de.format("das {}")) for en, de in GERMAN),
        ("The {} is old.", "Das {} ist alt."),
        ("A {} is cheap.", "Ein {} ist billig."),
        ("We have no {}.", "Wir haben kein {}."),
        ("He is by the {}.", "Er ist bei dem {}."),
        ("Where is the {}?", "Wo ist das {}?"),
        ("It is not a {}.", "Es ist kein {}."),
    ]
    pairs = [(en.format("tap"), de.format(word)) for (en, de), word in zip(frames, words, strict=True)]
    pairs += [(en.format("book"), de.format("Buch")) for en, de in frames]
    assert [target for source, target in mined(("en", "de"), USUAL + pairs) if source == "tap"] == ["Ventil"]


def test_an_access_key_is_no_part_of_a_name():
    pairs = [
        ("Copper Ri&der", "Kupfer&reiter"),
        ("Stone Warden", "Stein&wächter"),
        ("_Mist Gate", "_Nebeltor"),
    ]
    assert mined(("en", "de"), USUAL + pairs).keys() >= {
        ("Copper Rider", "Kupferreiter"),
        ("Stone Warden", "Steinwächter"),
        ("Mist Gate", "Nebeltor"),
    }


def test_a_word_that_stands_before_a_name_in_both_its_pairs_is_no_part_of_it():
    pairs = [
        ("The call of the Friends of the River was heard.", "L'appel des Amis de la Rivière a été entendu."),
        ("We read the call of the Friends of the River.", "Nous avons lu l'appel des Amis de la Rivière."),
        ("We read the call of the mayor.", "Nous avons lu l'appel du maire."),
        ("The call was heard.", "L'appel a été entendu."),
    ]
    found = {target for source, target in mined(("en", "fr"), pairs) if source == "Friends of the River"}
    assert found == {"Amis de la Rivière"}


@pytest.mark.parametrize(
    ("code", "name", "sentences", "expected"),
    [
        ("zh", "Edinaldo", "我们在埃迪纳尔多。|他来自埃迪纳尔多。|通往埃迪纳尔多的路。", "埃迪纳尔多"),
        ("ru", "Tallinn", "Мы в Таллине.|Он из Таллина.|Дорога к Таллину.", "Таллин"),
        ("cs", "Ostrava", "Jsme v Ostravě.|Je z Ostravy.|Cesta k Ostravě.", "Ostrava"),
        ("ja", "Pinellas", "ピネラスに行く。|彼はピネラスで働く。|雨のピネラスだ。", "ピネラス"),
    ],
)
def test_a_rare_name_is_found_in_its_base_form_in_any_script(code, name, sentences, expected):
    sources = (one.format(name) for one in ("We are in {}.", "He is from {}.", "The road to {}."))
    assert set(mined(("en", code), list(zip(sources, sentences.split("|"), strict=True)))) == {
        (name, expected)
    }


def test_several_real_translations_give_entries_and_a_stray_gives_none(chinese):
    verbs = [("喜欢", "likes"), ("访问", "visits"), ("离开", "leaves"), ("想念", "misses"), ("了解", "knows")]
    frames = [(zh + own, f"{en} {does}") for zh, en in (("他", "He"), ("她", "She")) for own, does in verbs]
    georgia = ["格鲁吉亚"] * 5 + ["佐治亚"] * 4 + ["巴西"]
    pairs = [(f"{zh}{name}。", f"{en} Georgia.") for (zh, en), name in zip(frames, georgia, strict=True)]
    found = mined(("zh", "en"), chinese + pairs)
    assert {source for source, target in found if target == "Georgia"} == {"格鲁吉亚", "佐治亚"}


def test_sound_parts_two_names_that_always_stand_together(chinese):
    verbs = ("came", "来了"), ("left", "走了"), ("won", "赢了")
    pairs = [(f"洛佩斯和马丁{own}。", f"Lopez and Martin {verb}.") for verb, own in verbs]
    found = {entry for entry in mined(("zh", "en"), chinese + pairs) if entry[1] in ("Lopez", "Martin")}
    assert found == {("洛佩斯", "Lopez"), ("马丁", "Martin")}


def test_a_name_that_the_segmenter_cuts_short_is_whole(chinese):
    pairs = [
        ("拉加德说他会来。", "Lagarde said he would come."),
        ("我们见了拉加德。", "We met Lagarde."),
        ("拉加德也在那里。", "Lagarde was there too."),
    ]
    assert [source for source, target in mined(("zh", "en"), chinese + pairs) if target == "Lagarde"] == [
        "拉加德"
    ]


def test_pairs_with_nothing_in_common_give_no_entry():
    assert not mined(("en", "de"), [("We saw Ann.", "Es regnet."), ("Ask Ann.", "Gut so!")])
