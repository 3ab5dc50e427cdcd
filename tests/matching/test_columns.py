"""The scan works on columns, and must find what the finder does in one sentence."""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entaug.lib.entries import entity_id
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method.contexts import context_hashes
from entaug.lib.method.scan import Scanner
from entaug.lib.rows import rows_of
from entaug.lib.text.column import Column

# Names that nest, overlap and share a translation, and then words that only look like them.
WORDS = {
    "en": "Guinea|New Guinea|Papua New|US|United States|Amazon.com|AT&T|Guinean|AT &amp; T|www.US.org|Guinea\u0301|😀",
    "de": "Guinea|Neuguinea|Papua|USA|Vereinigte Staaten|Amazon|AT&T|Guineas|Vereinigten Staaten|<b>|a@USA.de|die",
    "fi": "Guinea|Uusi Guinea|Papua|USA|Yhdysvallat|Amazon|AT&T|Guinean|Yhdysvaltain|Papuassa|USA:n|ja",
    "ru": "Гвинея|Новая Гвинея|Папуа|США|Штаты|A&E+|AT&T|Гвинее|Новой Гвинеи|Штатов|A&E +|в",
    "th": "กินี|นิวกินี|ปาปัว|สหรัฐ|อเมริกา|US|ไทย|สหรัฐอเมริกา|USB|ใน",
    "zh": "几内亚|新几内亚|印度|美国|中国|US|臺灣|印度尼西亚|发展中国家|USB|之後|的",
    "ja": "ギニア|ニューギニア|京都|米国|アメリカ|US|東京|東京都|ギニアビサウ|USB|は|の",
}
LINKS = [(0, 0), (1, 1), (2, 2), (3, 3), (3, 4), (4, 4), (5, 5), (6, 6), (1, 0)]


def sentences(code):
    gaps = (
        ["", "", "", " ", "，", "/"]
        if code in ("zh", "ja", "th")
        else [" ", " ", " ", "", "-", ".", ", ", "  "]
    )
    words = st.sampled_from(WORDS[code].split("|"))
    mixed = st.lists(st.tuples(words, st.sampled_from(gaps)).map("".join), max_size=5).map("".join)
    return mixed | st.lists(words, max_size=5).map(" ".join)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("other", ["de", "fi", "ru", "zh", "ja", "th"])
@settings(max_examples=15)
@given(st.data())
def test_columns_give_each_sentences_own_mentions(other, step, data):
    codes = ["en", other][::step]
    sources, targets = (WORDS[code].split("|") for code in codes)
    entries = [
        (sources[one], targets[two], targets[7] * (one == 0)) for one, two in LINKS
    ]  # With listed forms.
    finder = MentionFinder(entries, *map(language, codes), by_stem=True)
    pairs = data.draw(st.lists(st.tuples(*map(sentences, codes)), min_size=10, max_size=20))
    found = Scanner(finder, 3).scan((at, *pair) for at, pair in enumerate(pairs))
    assert list(rows_of(found, "line", "entity", "start", "end", "target_start", "target_end")) == [
        (at, entity_id(one.source, one.target), one.start, one.end, one.target_start, one.target_end)
        for at, pair in enumerate(pairs)
        for one in sorted(finder.find(*pair), key=lambda one: one.start)
    ]


def test_a_japanese_columns_tokens_are_runs_of_one_script():
    column = Column.of(["京都市にはタワーが2本。", "", "a b"])
    words = [column.text[start:end] for start, end in zip(*language("ja").spans_in(column), strict=True)]
    assert words == ["京都市", "には", "タワー", "が", "2", "本", "。", "a", "b"]


@pytest.mark.parametrize("code", ["en", "zh", "th"])
@given(st.data())
def test_a_columns_tokens_are_those_of_its_lines(code, data):
    letters = "aé1_ .\u0301भाி😀" if code == "en" else "我们访问，a1"
    lines = data.draw(st.lists(st.text(letters, max_size=8), max_size=4))
    column = Column.of(lines)
    words = [column.text[start:end] for start, end in zip(*language(code).spans_in(column), strict=True)]
    assert words == [word for line in lines for word in language(code).words(line)]


@pytest.mark.parametrize(
    ("code", "window", "same", "different"),
    [
        (
            "en",
            3,
            ["So we all flew to #, on a big plane.", "They all flew to # , on a"],
            [
                "So we never flew to #, on a",
                "all flew to #, on the",
                "all to flew #, on a",
                ", on a # all flew to",
            ],
        ),
        ("en", 3, ["# won.", "# won ."], ["#", "won. #", "So # won.", "# won.."]),
        ("en", 1, ["So we flew to # today", "back to # today too"], ["to # tomorrow", "into # today"]),
        ("en", 1, [f"a {'x' * 90} # won", f"b {'x' * 90} # won"], [f"a y{'x' * 89} # won"]),
        (
            "zh",
            3,
            [
                "昨天我们一起访问#并且举行会谈。",
                "今天我們一起訪問#並且舉行會談。好",
                "我们 一起 访问 # 并且 举行会谈 。",
            ],
            ["昨天他们一起访问#并且举行会谈。", "我 们 一起 访问 # 并且 举行会谈 。"],
        ),
        ("ja", 3, ["私は#に行きたい。", "私は#に行きたい山"], ["彼は#に行きたい", "私は#に行きます"]),
    ],
)
def test_a_context_is_the_tokens_on_both_sides(code, window, same, different):
    column = Column.of([*same, *different])
    starts = np.flatnonzero(column.codes == ord("#"))
    hashes = context_hashes(column, starts, starts + 1, language(code), window).tolist()
    assert len(set(hashes[: len(same)])) == 1
    assert len(set(hashes)) == 1 + len(different)


def test_a_block_of_millions_of_characters_gives_what_its_halves_do():
    scanner = Scanner(MentionFinder([("Peru", "Pérou")], language("en"), language("fr")), 3)
    pairs = [
        (at, f"{'far ' * 2000}from Peru", "du Pérou" + " loin" * (3000 if at == 5 else 1500))
        for at in range(200)
    ]
    whole = scanner.scan(pairs)
    assert whole == pa.concat_tables([scanner.scan(pairs[:100]), scanner.scan(pairs[100:])])
    assert whole["line"].to_pylist() == [at for at in range(200) if at != 5]
    assert not len(scanner.scan([]))
