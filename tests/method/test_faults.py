"""Pairs that must give no hosts, and copies that must count once."""

import pyarrow as pa
import pytest

from entaug.lib.entries import entity_id
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method import entities, faults
from entaug.lib.method.faults import is_copy
from entaug.lib.method.scan import Scanner, possible_hosts

NAMES = [
    ("Vienna", "Wien"),
    ("Munich", "München"),
    ("Prague", "Prag"),
    ("Milan", "Mailand"),
    ("Oslo", "Oslo"),
]
LANGUAGES = language("en"), language("de")
SCANNER = Scanner(MentionFinder(NAMES, *LANGUAGES), 3)


def scanned(sources, targets):
    return SCANNER.scan(zip(range(len(sources)), sources, targets, strict=True))


@pytest.mark.parametrize(
    ("target", "fault"),
    [
        ("Wir haben den ganzen letzten Sommer mit den Kindern in Oslo verbracht.", ""),
        ("We spent the whole of last summer in Oslo with the children .", faults.COPY),
        ("Sommer in Oslo. We spent the whole of last summer in Oslo with the children.", faults.COPY),
        ("In Oslo.", faults.LENGTH),
        ("Wir waren in Oslo. " + "Danach geschah noch sehr viel anderes. " * 5, faults.LENGTH),
    ],
)
def test_a_host_is_a_real_translation(target, fault):
    mentions = scanned(["We spent the whole of last summer in Oslo with the children."], [target])
    assert mentions["fault"].to_pylist() == [fault]
    assert len(possible_hosts(mentions)) == (not fault)


def test_copies_are_mentions_but_one_host_even_in_several_tasks():
    sources = ["We saw Vienna.", "We saw  Vi\u00adenna."] * 50 + ["They left Vienna."]
    mentions = scanned(sources, ["Wir sahen Wien."] * 100 + ["Sie verließen Wien."])
    assert possible_hosts(mentions)["line"].to_pylist() == [0, 100]
    tallies = pa.concat_tables([entities.tally(mentions), entities.tally(mentions)])
    (row,) = entities.summarize(entities.histogram(tallies)).to_pylist()
    assert (row["entity"], row["count"], row["hosts"]) == (entity_id("Vienna", "Wien"), 202, 2)


def test_each_of_many_mentions_in_a_line_gets_its_own_place():
    mentions = scanned(["Milan, " * 1000], ["Mailand, " * 1000])
    assert mentions["target_start"].to_pylist() == list(range(0, 9000, 9))


def test_a_tokenized_copy_is_a_copy():
    raw = 'Well, yes, Geneva, he said, is a "nice" city by the lake, they say, and so it is.'
    assert is_copy(raw, raw.replace(",", " ,").replace('"', ' " ').upper())
