"""Every spelling of a name is the same name, and a swap is written as its host is."""

import html
import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.corpus.exclusions import sentence_key
from entaug.lib.languages import language
from entaug.lib.languages.slots import Habit, Name, Pass
from entaug.lib.matching.exact import places
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method.swaps.hosts import Entity, host_of
from entaug.lib.text.style import style_of
from entaug.lib.text.tokens import subword_fault
from entaug.lib.text.view import View, folded, plain, unusual

NAMES = [
    "São Tomé",
    "N'Djamena",
    "Marks & Spencer",
    "H&M",
    "Niger",
    "Nigeria",
    "Hà Nội",
    "서울",
    "Bosnia-Herzegovina",
]
WORDS = ["we", "saw", "déjà", "in", "and", "there"]


def sprinkled(mark):
    return lambda text: re.sub(r"(?<=[^\W\d]{2})(?=[^\W\d])", mark, text)


def moses(text):
    text = re.sub(r"(?<=\w)-(?=\w)", " @-@ ", text).replace("'", " '").replace("H&M", "H & M")
    return text.replace("&", "&amp;").replace("'", "&apos;")


SPELLINGS = {
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "soft hyphens": sprinkled("\u00ad"),
    "zero width": sprinkled("\u200b"),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "doubled spaces": lambda text: text.replace(" ", " \u2009"),
    "curly": lambda text: text.replace("'", "’"),
    "html": html.escape,
    "twice": lambda text: html.escape(html.escape(text)),
    "numeric": lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    "moses": moses,
}
sentences = st.lists(st.sampled_from(NAMES + WORDS), min_size=1, max_size=8).map(" ".join)
spellings = st.sampled_from(sorted(SPELLINGS)).map(SPELLINGS.get)
FINDER = MentionFinder([(name, name) for name in NAMES], language("en"), language("pt"))


@given(sentences, spellings, spellings)
def test_any_spelling_gives_the_clean_texts_mentions(text, first, second):
    source, target = first(text), second(text)
    found = FINDER.find(source, target)
    assert sorted(one.target for one in found) == sorted(one.target for one in FINDER.find(text, text))
    for one in found:
        assert source[one.start : one.end] == first(one.source)
        assert target[one.target_start : one.target_end] == second(one.target)
    assert sentence_key(source) == sentence_key(text)


@given(st.sampled_from(NAMES), spellings)
def test_a_glossary_may_have_any_spelling_too(name, spell):
    assert places(spell(name), f"to {name} now", language("en")) == [(3, 3 + len(name))]


@given(st.lists(st.text("ab &;<>/.@-\u00ad\u0301\u00a0’中．\t😀", max_size=12), max_size=8))
def test_no_text_that_differs_from_its_view_is_taken_for_clean(texts):
    assert {at for at, text in enumerate(texts) if folded(View(text).text) != text} <= set(unusual(texts))


@pytest.mark.parametrize("dot", ["·", "•", "・", "‧", "．", " · "])
def test_the_dots_in_a_name_are_one(dot):
    assert places("玛丽·居里", f"我读过玛丽{dot}居里的传记。", language("zh")) == [(3, 7 + len(dot))]
    assert places("マリー・キュリー", f"それはマリー{dot}キュリーの本です。", language("ja"))


def test_what_only_looks_like_an_escape_is_text():
    assert (
        plain("R&D; a&copy=1 <New York>")
        == "R&D; a&copy=1 <New York>"
        == View("R&D; a&copy=1 <New York>").text
    )


@pytest.mark.parametrize(
    "text",
    [
        "See https://example.org/wiki/Oslo for more.",
        "See www.Oslo.no today.",
        "See visit.Oslo.com, please.",
        "Write to Oslo@example.org or post@Oslo.example.",
        "See http : / / example.org / Oslo / map .",
        'See <a title="in Oslo now">this</a>.',
        "See &lt;img alt=&quot;Oslo&quot; /&gt; here.",
        "See <b>Oslo</b>fjord.",
        "See Oslo\u00adfjord.",
    ],
)
def test_no_mention_inside_an_address_an_attribute_or_a_word(text):
    assert places("Oslo", text, language("en")) == []
    assert len(places("Oslo", f"Oslo. {text} (Oslo/Bergen)", language("en"))) == 2


def test_a_name_may_be_a_whole_address_or_follow_one():
    assert places("Booking.com", "We used Booking.com.", language("en")) == [(8, 19)]
    assert places("北京", "访问www.example.cn了解北京，或https://example.cn/wiki/北京", language("zh")) == [
        (18, 20)
    ]


def swapped(code, sentence, old, new, around=(), articles=("none", "none"), cuts=""):
    rules, other = language(code), language("pt")
    spans = (0, 1), places(old, sentence, rules)[0]
    old, new = (
        Entity(
            Name(letter, "LOC", Habit()), Name(text, "LOC", Habit(article, "one", locative="à", cuts=cuts))
        ).readable
        for letter, text, article in zip("XY", (old, new), articles, strict=True)
    )
    styles = style_of([], other.shows_tokens), style_of([sentence, *around], rules.shows_tokens)
    host = host_of((other, rules), ("X", sentence), spans, old, styles)
    pair = host if isinstance(host, Pass) else host.swap(new)
    return pair if isinstance(pair, Pass) else pair[1]


@pytest.mark.parametrize(
    ("code", "sentence", "around", "new", "expected"),
    [
        ("en", "We met in Oslo .", ["It &apos;s so ."], "N'Djamena", "We met in N &apos;Djamena ."),
        ("en", "We met in Oslo .", ["It 's so ."], "N'Djamena", "We met in N 'Djamena ."),
        (
            "en",
            "We met in Oslo.",
            ["It &apos;s so ."] * 3 + ["It's so."] * 4,
            "N'Djamena",
            "We met in N'Djamena.",
        ),
        ("en", "We met in Oslo .", ["A well @-@ known fact ."], "Baden-Baden", "We met in Baden @-@ Baden ."),
        ("en", "We met in Oslo.", ["Tom &amp; I"], "Brighton & Hove", "We met in Brighton &amp; Hove."),
        ("en", "We met in Oslo.", ["caf&eacute;"], "Liège", "We met in Li&egrave;ge."),
        ("en", "We\u00a0met in Os\u00adlo,  once.", [], "Lie\u0300ge", "We\u00a0met in Liège,  once."),
        ("fr", "Il vient de Oslo.", ["e\u0301te\u0301"], "Évry", "Il vient d'E\u0301vry."),
        ("fr", "Il vient d&apos; Oslo .", [], "N'Djamena", "Il vient de N&apos; Djamena ."),
        ("en", "We met in Oslo or in O\u200bslo.", [], "Bern", Pass.REPEATED),
        ("en", "We left Oslo for Lie\u0300ge.", [], "Liège", Pass.ALREADY_THERE),
        ("en", 'We met in <a href="/Oslo">Oslo</a>.', [], "Bern", Pass.REPEATED),
        ("en", "We met in O<i>slo</i>.", [], "Bern", Pass.MARKUP),
    ],
)
def test_a_name_is_written_as_its_host_is(code, sentence, around, new, expected):
    assert swapped(code, sentence, "Oslo", new, around) == expected


def test_markup_hides_no_article():
    assert swapped("en", "We like the <b>Oslo</b> accords.", "Oslo", "Bern") == Pass.MODIFIER
    the, none = ("the", "none"), ("none", "the")
    assert (
        swapped("en", "We flew to the <b>Gambia</b>.", "Gambia", "Peru", (), the) == "We flew to <b>Peru</b>."
    )
    assert (
        swapped("en", "In <i>Peru</i>'s north", "Peru", "Gambia", (), none) == "In <i>the Gambia</i>'s north"
    )


def test_a_segmented_host_gets_a_segmented_name():
    host = "我们 明天 去 挪威 开会 。"
    assert swapped("zh", host, "挪威", "玛丽·居里") == "我们 明天 去 玛丽 · 居里 开会 。"
    assert (
        swapped("zh", host, "挪威", "玛丽·居里", ["他 叫 约翰·亚当斯 。"]) == "我们 明天 去 玛丽·居里 开会 。"
    )
    assert swapped("zh", host, "挪威", "南太平洋", cuts="1,4") == "我们 明天 去 南 太平洋 开会 。"
    assert swapped("zh", "我 们 去 挪 威 。", "挪威", "秘鲁") == "我 们 去 秘 鲁 。"
    assert swapped("zh", "我们明天去挪威开会。", "挪威", "玛丽·居里") == "我们明天去玛丽·居里开会。"


@pytest.mark.parametrize(
    ("text", "name"), [("▁We ▁saw ▁Os lo", "▁"), ("We saw Os@@ lo", "@@"), ("Os ##lo", "##")]
)
def test_subwords_are_named(text, name):
    assert name in subword_fault([text, "Yes ."])
    assert not subword_fault([text, *["Yes ."] * 20])


@pytest.mark.parametrize(
    "tag", ['<img alt="Geneva" hidden>', '<input disabled value="Geneva">', '<Trans title="Geneva">']
)
def test_a_tag_with_one_valued_attribute_is_markup(tag):
    assert View(f"See {tag}this <New York Times>.").text == "See this <New York Times>."
