import pytest

from entaug.lib.errors import EntaugError
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder

ZH_EN = [
    ("印度", "India"),
    ("印度尼西亚", "Indonesia"),
    ("尼日尔", "Niger"),
    ("几内亚", "Guinea"),
    ("巴布亚新几内亚", "Papua New Guinea"),
    ("美国", "US"),
    ("美国", "United States"),
    ("纽约", "New York"),
    ("中国", "China"),
    ("臺灣", "Taiwan"),
    ("世界卫生组织", "WHO"),
    ("C++(基金)", "C++ (Fund)\\1"),
]


def mentions(source, target, entries=ZH_EN, langs=("zh", "en")):
    found = MentionFinder(entries, *map(language, langs)).find(source, target)
    return sorted((source[m.start : m.end], target[m.target_start : m.target_end]) for m in found if m.target)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("他去了印度。", "He went to India.", [("印度", "India")]),
        ("他去了印度尼西亚。", "From India he went to Indonesia.", [("印度尼西亚", "Indonesia")]),
        ("他去了尼日尔。", "He went to Nigeria.", []),
        ("他去了印度。", "He went home.", []),
        ("纽约时报说", "The New York Times says", []),  # Though the longer name is no entry.
        ("发展中国家很多", "Many developing countries, like China", []),
        ("美国和美国", "the US and the United States", [("美国", "US"), ("美国", "United States")]),
        ("美国还是美国", "It is the US", [("美国", "US"), ("美国", "US")]),
        ("几内亚不是巴布亚新几内亚", "Not Papua New Guinea", [("巴布亚新几内亚", "Papua New Guinea")]),
        ("他們來到臺灣之後", "After they came to Taiwan", [("臺灣", "Taiwan")]),
        ("他 在 世界 卫生 组织 工作 。", "He works at the WHO .", [("世界 卫生 组织", "WHO")]),
        ("他 去 了 印度洋 。", "He left India .", []),
        ("😀 用C++(基金)吧", "😀 Use C++ (Fund)\\1 now", [("C++(基金)", "C++ (Fund)\\1")]),
    ],
)
def test_mentions_are_whole_words_longest_first(source, target, expected):
    assert mentions(source, target) == expected


def test_chinese_as_the_target():
    entries = [(en, zh) for zh, en in ZH_EN]
    assert mentions("India and Nigeria", "印度尼西亚和尼日尔", entries, ("en", "zh")) == []
    assert mentions("India's rise", "印度的崛起", entries, ("en", "zh")) == [("India", "印度")]


def test_a_vowel_sign_continues_a_word():
    entries = [("भारत", "India")]
    assert mentions("भारतीय लोग", "People of India", entries, ("hi", "en")) == []
    assert mentions("भारत के लोग", "People of India", entries, ("hi", "en")) == [("भारत", "India")]


def test_language_codes():
    assert {language(code).code for code in ("zh", "ZH", "zh-TW", "zho_Hans")} == {"zh"}
    with pytest.raises(EntaugError, match="not a language code"):
        language("../chinese")
