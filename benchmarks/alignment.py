"""The alignment error rate of each aligner, against human alignments.

Usage: python benchmarks/alignment.py DATA [hmm] [bert]

DATA holds alignments/{zhen,enfr}.{src-tgt,gold}, zh-en/news.* and en-fr/news.*. The HMM learns from
the pairs it aligns, so it also gets as many news pairs as one of the miner's groups holds.
"""

import sys
import time
from functools import partial
from pathlib import Path

from entaug.lib.languages import language
from entaug.lib.models import hmm

TRAINING_PAIRS = 20_000


def lines(path):
    return path.read_text(encoding="utf-8").split("\n")[:-1]


def error_rate(found, gold):
    hits = total = 0
    for links, line in zip(found, gold, strict=True):
        marked = {
            tuple(int(n) - 1 for n in link.replace("p", "-").split("-")): "p" not in link
            for link in line.split()
        }
        hits += sum(1 + marked[link] for link in links if link in marked)
        total += len(links) + sum(marked.values())
    return 100 * (1 - hits / total)


def main(data, aligners):
    for source, target in (("zh", "en"), ("en", "fr")):
        stem = data / "alignments" / f"{source}{target}"
        test = [[side.split() for side in line.split("|||")] for line in lines(stem.with_suffix(".src-tgt"))]
        for name in aligners:
            if name == "hmm":
                sides = [
                    map(
                        language(code).words,
                        lines(data / f"{source}-{target}" / f"news.{code}")[-TRAINING_PAIRS:],
                    )
                    for code in (source, target)
                ]
                pairs, align = (
                    test + [p for p in zip(*sides, strict=True) if max(map(len, p)) <= 150],
                    partial(hmm.align, languages=(language(source), language(target))),
                )
            else:
                from entaug.lib.models.bert import BertAligner
                from entaug.lib.models.devices import choose_device

                pairs, align = test, BertAligner("google-bert/bert-base-multilingual-cased", choose_device())
            start = time.perf_counter()
            found = align(pairs)[: len(test)]
            speed = len(pairs) / (time.perf_counter() - start)
            rate = error_rate(found, lines(stem.with_suffix(".gold")))
            print(f"{source}-{target} {name}: AER {rate:.1f}, {speed:.0f} pairs a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["hmm", "bert"])
