"""Pairs that must give no hosts, and copies that must count once."""

import random

import numpy as np
import pyarrow as pa
import pytest

from entaug.lib.entries import entity_id
from entaug.lib.languages import language
from entaug.lib.method import entities, faults
from entaug.lib.method.faults import is_copy
from entaug.lib.method.mentions import MentionFinder
from entaug.lib.method.scan import Scanner, possible_hosts, with_slips

NAMES = [
    ("Vienna", "Wien"),
    ("Munich", "München"),
    ("Prague", "Prag"),
    ("Milan", "Mailand"),
    ("Oslo", "Oslo"),
]
LANGUAGES = language("en"), language("de")
SCANNER = Scanner(MentionFinder(NAMES, *LANGUAGES), 3)


def corpus(size):
    draw = random.Random(5)
    pairs = []
    for number in range(size):
        words, (name, translation) = draw.randrange(2, 30), draw.choice([*NAMES, *[("it", "es")] * 5])
        pairs.append(
            (f"{number} saw {name}{' again' * words}.", f"{number} sah {translation}{' wieder' * words}.")
        )
    return [list(side) for side in zip(*pairs, strict=True)]


def scanned(sources, targets):
    pairs = zip(range(len(sources)), sources, targets, strict=True)
    return with_slips(SCANNER.scan(pairs), SCANNER.survey(sources, targets))


@pytest.mark.parametrize(("start", "end", "by"), [(300, 600, 1), (200, 400, 3), (0, 600, 1)])
def test_a_slip_is_found_near_its_line_and_gives_no_hosts(start, end, by):
    sources, targets = corpus(600)
    targets[start:end] = np.roll(targets[start:end], by).tolist()
    mentions, [(first, last)] = scanned(sources, targets)
    assert (first, last) == pytest.approx((start, end), abs=10)
    hosts = possible_hosts(mentions)["line"].to_numpy()
    assert not ((start <= hosts) & (hosts < end)).any()
    assert len(hosts) > (600 - (end - start)) / 3 - 1


def test_names_that_a_document_spells_in_its_own_way_are_no_slip():
    sources, targets = corpus(600)
    targets[300:] = [target.upper() for target in targets[300:]]
    mentions, slips = scanned(sources, targets)
    assert (slips, set(mentions["fault"].to_pylist())) == ([], {""})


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
    mentions, _ = scanned(["We spent the whole of last summer in Oslo with the children."], [target])
    assert mentions["fault"].to_pylist() == [fault]
    assert len(possible_hosts(mentions)) == (not fault)


def test_copies_are_mentions_but_one_host_even_in_several_tasks():
    sources = ["We saw Vienna.", "We saw  Vi\u00adenna."] * 50 + ["They left Vienna."]
    mentions, _ = scanned(sources, ["Wir sahen Wien."] * 100 + ["Sie verließen Wien."])
    assert possible_hosts(mentions)["line"].to_pylist() == [0, 100]
    tallies = pa.concat_tables([entities.tally(mentions), entities.tally(mentions)])
    (row,) = entities.summarize(entities.histogram(tallies)).to_pylist()
    assert (row["entity"], row["count"], row["hosts"]) == (entity_id("Vienna", "Wien"), 202, 2)


def test_each_of_many_mentions_in_a_line_gets_its_own_place():
    mentions, _ = scanned(["Milan, " * 1000], ["Mailand, " * 1000])
    assert mentions["target_start"].to_pylist() == list(range(0, 9000, 9))


def test_public_corpora_raise_no_alarm(data):
    sources, targets = (
        (data / f"en-de/news.{code}").read_bytes().decode().split("\n")[:8000] for code in ("en", "de")
    )
    mentions, slips = scanned(sources, targets)
    assert (slips, len(mentions) > 20) == ([], True)


def test_a_tokenized_copy_is_a_copy():
    raw = 'Well, yes, Geneva, he said, is a "nice" city by the lake, they say, and so it is.'
    assert is_copy(raw, raw.replace(",", " ,").replace('"', ' " ').upper())
