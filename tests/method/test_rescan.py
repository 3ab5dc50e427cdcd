import pytest
from hypothesis import given
from hypothesis import strategies as st

from entaug.lib.languages import language
from entaug.lib.method.mentions import MentionFinder
from entaug.lib.method.rescan import Change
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
]
SOURCES = ["Guinea", "New Guinea", "Papua", "Papuan", "Guineas", "Bissau", "Helsinki", "Helsingin", "and"]
TARGETS = ["Guinee", "Gine", "Nova Guinee", "Papua", "Guineen", "Helsinki", "Helsingin", "ja"]


def sentences(words):
    return st.lists(st.sampled_from(words), min_size=1, max_size=4).map(" ".join)


@pytest.mark.parametrize("codes", [("en", "fr"), ("en", "fi"), ("fi", "en")])
@given(
    st.sets(st.sampled_from(ENTRIES), min_size=1),
    st.sets(st.sampled_from(ENTRIES), min_size=1),
    st.lists(st.tuples(sentences(SOURCES), sentences(TARGETS)), min_size=8, max_size=20),
)
def test_every_line_whose_mentions_change_is_searched_again(codes, old, new, pairs):
    languages = tuple(map(language, codes))
    before, after = (
        Scanner(MentionFinder(sorted(entries), *languages, by_stem=True), 3).scan(
            (at, *pair) for at, pair in enumerate(pairs)
        )
        for entries in (old, new)
    )
    changed = set(rows_of(before, *before.column_names)) ^ set(rows_of(after, *after.column_names))
    again = Change(old, new, *languages).lines(before, lambda: [source for source, _ in pairs])
    assert {row[0] for row in changed} <= set(again.tolist())


def test_a_dropped_entry_needs_no_search():
    languages = language("en"), language("fr")
    pairs = [(0, "to Guinea", "en Guinee"), (1, "to Papua", "en Papua")]
    before = Scanner(MentionFinder(ENTRIES[:5], *languages), 3).scan(pairs)
    assert Change(set(ENTRIES[:5]), set(ENTRIES[:4]), *languages).lines(before, None).tolist() == [1]
