"""Grow a small Chinese-English or German-English corpus to any size, for timing alone.

    python -m benchmarks.corpus PAIRS FOLDER [--seed-corpus SOURCE EN DICTIONARY]

The source's file name ends in .zh or .de. It writes that side, corpus.en and dictionary.tsv.
Each pair is one of the seed's with a serial number. In half of
those that have a name, that name becomes an invented one. There are 50,000 of these, with a long tail of rare ones,
and each follows a random word, so that names and contexts keep growing with the corpus. In German, a quarter
of them are titles.
"""

import argparse
from pathlib import Path

import numpy as np
from anyascii import anyascii

from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder

SAMPLE = Path(__file__).parent.parent / "examples" / "sample"
BUNDLED = SAMPLE / "sample.zh", SAMPLE / "sample.en", SAMPLE / "dictionary.tsv"
SIGNS = (
    "阿奥贝布德丁弗福格古赫吉加凯兰雷利林伦罗曼梅蒙南努佩普瑞森斯苏泰特图万威温亚耶扎"  # As in foreign names.
)
INVENTED, PAIRS_AT_ONCE = 50_000, 100_000


def lines(file):
    return Path(file).read_text(encoding="utf-8").split("\n")[:-1]


def language_of(seed_corpus):
    return Path(seed_corpus[0]).suffix[1:]


def in_german(names):
    """Two names may be spelt alike, and then have one tag."""
    tags = {name: tag for _, name, tag in names}
    for at, (_, name, _) in enumerate(names):
        other, tag = names[at - 1][1], tags[name]
        yield (name, name, tag) if at % 4 else (f"Die {name} von {other}", f"The {name} of {other}", "WORK")


def invented(rng):
    numbers = rng.choice(len(SIGNS) ** 4, INVENTED, replace=False)
    names = (
        "".join(SIGNS[at] for at in own)
        for own in zip(*np.unravel_index(numbers, (len(SIGNS),) * 4), strict=True)
    )
    return [
        (name, anyascii(name).capitalize(), ("PER", "LOC", "ORG")[at % 3]) for at, name in enumerate(names)
    ]


def write_corpus(pairs, folder, seed_corpus=BUNDLED):
    rng, (sources, targets, rows) = np.random.default_rng(0), map(lines, seed_corpus)
    real, new = [tuple(row.split("\t")[:3]) for row in rows[1:]], invented(rng)
    own = language(code := language_of(seed_corpus))
    new = list(in_german(new)) if own.spaced else new
    finder = MentionFinder((row[:2] for row in real), own, language("en"))
    seeds = [
        (*pair, next((one for one in finder.find(*pair) if one.target), None))
        for pair in zip(sources, targets, strict=True)
    ]
    words = sorted(
        {
            word
            for text in sources
            for word in own.words(text)
            if word.isalpha() and (word.islower() if own.spaced else len(word) == 2)
        }
    )
    chances = 1 / np.arange(10, INVENTED + 10)
    folder.mkdir(parents=True, exist_ok=True)
    table = [("source", "target", "tag"), *real, *dict.fromkeys(new)]
    (folder / "dictionary.tsv").write_text("".join("\t".join(row) + "\n" for row in table), encoding="utf-8")
    with (
        (folder / f"corpus.{code}").open("w", encoding="utf-8") as other,
        (folder / "corpus.en").open("w", encoding="utf-8") as en,
    ):
        for first in range(0, pairs, PAIRS_AT_ONCE):
            size = min(PAIRS_AT_ONCE, pairs - first)
            draws = [rng.integers(most, size=size) for most in (len(seeds), len(words), 2)]
            draws.append(rng.choice(INVENTED, size, p=chances / chances.sum()))
            for number, (seed, word, is_new, name) in enumerate(
                zip(*(one.tolist() for one in draws), strict=True), first
            ):
                source, target, old = seeds[seed]
                if old and is_new:
                    source = source.replace(old.source, words[word] + " " * own.spaced + new[name][0])
                    target = target.replace(old.target, new[name][1])
                other.write(f"{source} ({number})\n" if own.spaced else f"{source}（{number}）\n")
                en.write(f"{target} ({number})\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pairs", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed-corpus", nargs=3, default=BUNDLED, metavar="F")
    args = parser.parse_args()
    write_corpus(args.pairs, args.folder, args.seed_corpus)
