import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.entries import entity_id
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method.rescan import Change, distance
from entaug.lib.method.scan import Scanner
from entaug.lib.rows import rows_of

ENTRIES = [
    ("Guinea", "Guinee", ""),
    ("Guinea", "Gine", ""),
    ("New Guinea", "Nova Guinee", ""),
    ("Papua New", "Papua", ""),
    ("Papua", "Papua", ""),
    ("Bissau", "Guinee", "Guineen"),
    ("Helsinki", "Helsinki", "Helsingin"),
    ("AT&T", "ATT", ""),
    ("AT & T", "ATT", ""),
]
SOURCES = [
    "Guinea",
    "New Guinea",
    "Papua",
    "Papuan",
    "Guineas",
    "Bissau",
    "Helsinki",
    "Helsingin",
    "AT & T",
    "and",
]
TARGETS = ["Guinee", "Gine", "Nova Guinee", "Papua", "Guineen", "Helsinki", "Helsingin", "ATT", "ja"]


def sentences(words):
    return st.lists(st.sampled_from(words), min_size=1, max_size=4).map(" ".join)


def rows(mentions):
    return set(rows_of(mentions, *mentions.column_names[:-1]))


@pytest.mark.parametrize("only_drops", [True, False])
@pytest.mark.parametrize("codes", [("en", "fr"), ("en", "fi"), ("fi", "en"), ("de", "en"), ("th", "cs")])
@given(
    st.sets(st.sampled_from(ENTRIES), min_size=1),
    st.sets(st.sampled_from(ENTRIES), min_size=1),
    st.lists(st.tuples(sentences(SOURCES), sentences(TARGETS)), min_size=8, max_size=20),
)
def test_a_line_that_is_not_searched_again_has_the_new_dictionarys_mentions(
    codes, only_drops, old, new, pairs
):
    languages, old = tuple(map(language, codes)), old | new if only_drops else old
    before, after = (
        Scanner(MentionFinder(sorted(entries), *languages, by_stem=True), 3).scan(
            (at, *pair) for at, pair in enumerate(pairs)
        )
        for entries in (old, new)
    )
    kept, again = Change(old, new, *languages).apply(before, lambda: [source for source, _ in pairs])
    assert rows(kept) == {row for row in rows(after) if row[0] not in again}


def test_a_dropped_entry_is_searched_for_only_where_it_hid_another():
    languages = language("en"), language("fr")
    pairs = [
        (0, "to Guinea", "en Gine"),
        (1, "to Papua", "en Papua"),
        (2, "to New Guinea", "en Nova Guinee"),
        (3, "to Guinea", "en Guinee"),
        (4, "to Guinea", "en Guinee ou Gine"),
    ]
    before = Scanner(MentionFinder(ENTRIES[:5], *languages), 3).scan(pairs)
    kept, again = Change(set(ENTRIES[:5]), {ENTRIES[1]}, *languages).apply(before, None)
    assert again.tolist() == [2, 4]
    assert dict(rows_of(kept, "line", "entity")) == {0: entity_id("Guinea", "Gine"), 3: entity_id("Guinea")}


def test_a_name_with_a_decomposed_accent_is_looked_for_by_its_stem():
    languages, old = (
        (language("fi"), language("en")),
        [("San Jose\u0301", "San Jose", ""), ("San", "San", "")],
    )
    before = Scanner(MentionFinder(old, *languages, by_stem=True), 3).scan(
        [(0, "San Joséssa satoi", "In San")]
    )
    _, again = Change(set(old), {old[1]}, *languages).apply(before, lambda: ["San Joséssa satoi"])
    assert again.tolist() == [0]


def test_a_dictionary_with_many_more_entries_is_nearer_than_one_that_lacks_any():
    wanted, lacks_one, one_more, many_more = (
        pa.table({"entity": list(ids)}) for ids in (range(5), range(4), range(6), range(50))
    )
    ordered = sorted([lacks_one, many_more, one_more, wanted], key=lambda old: distance(old, wanted))
    assert ordered == [wanted, one_more, many_more, lacks_one]
