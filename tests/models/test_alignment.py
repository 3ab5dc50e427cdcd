import random

import pytest
import torch

from entaug.lib.errors import EntaugError
from entaug.lib.formats.corpora.pharaoh import parse_links
from entaug.lib.models import hmm
from entaug.lib.models.bert import BertAligner


def test_the_hmm_learns_a_made_up_language_that_swaps_two_words():
    rng = random.Random(0)
    sentences = [rng.sample(range(40), rng.randint(3, 9)) for _ in range(300)]
    pairs = [
        ([f"a{w}" for w in words], [f"b{w}" for w in (words[1], words[0], *words[2:])]) for words in sentences
    ]
    links = hmm.align([*pairs, ([], ["b1"])])
    assert links.pop() == []
    right = sum(
        found == [(0, 1), (1, 0), *((at, at) for at in range(2, len(s)))]
        for found, s in zip(links, sentences, strict=True)
    )
    assert right >= 295
    assert hmm.align(pairs) == links


@pytest.mark.download
def test_bert_aligns_across_a_change_of_order():
    align = BertAligner("google-bert/bert-base-multilingual-cased", torch.device("cpu"))
    short, long = align(
        [
            (["布什", "访问", "墨西哥"], ["Bush", "visits", "Mexico"]),
            (["the", "red", "car", "is", "here"], ["la", "voiture", "rouge", "est", "ici"]),
        ]
    )
    assert short == [(0, 0), (1, 1), (2, 2)]
    assert {(1, 2), (2, 1)} <= set(long)


def test_pharaoh_links():
    assert parse_links(" 0-1  2p0 ", 1, 3, 2) == [(0, 1), (2, 0)]
    with pytest.raises(EntaugError, match="line 7: 0:1 is not a link"):
        parse_links("0:1", 7, 3, 2)
