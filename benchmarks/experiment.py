"""Does augmentation help? Train on the zh-en news and talks, and score on the listed names.

Usage: python benchmarks/experiment.py DATA WORK [FLAGS OF `entaug experiment`]

Two sentences for each listed name go into a validation set first. Choose settings on that, and leave
the held-out set for the end. The third test set is newstest2020, whose names nobody chose.
"""

import csv
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import spearmanr
from tabulate import tabulate

from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.evaluate import evaluate
from entaug.lib.evaluation.comparison import RARE
from entaug.lib.evaluation.groups import outcomes
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder

LANGS = ("zh", "en")
VALIDATION_SENTENCES, LEAST_LEFT = 2, 5


def read_table(file):
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def split(data, names, work):
    sides = [
        "".join((data / f"{part}.{lang}").read_text(encoding="utf-8") for part in ("news", "talks")).split(
            "\n"
        )[:-1]
        for lang in LANGS
    ]
    pairs, own = list(zip(*sides, strict=True)), {}
    finder = MentionFinder(
        [(row["source"], row["target"]) for row in read_table(names)], *map(language, LANGS)
    )
    for pair in dict.fromkeys(pairs):
        for name in sorted({one.source for one in finder.find(*pair) if one.target}):
            own.setdefault(name, []).append(pair)
    draw, enough = random.Random(0), VALIDATION_SENTENCES + LEAST_LEFT
    drawn = (draw.sample(found, VALIDATION_SENTENCES) for found in own.values() if len(found) >= enough)
    validation = list(dict.fromkeys(pair for some in drawn for pair in some))
    taken = {side for pair in validation for side in pair}
    for part, rows in (("validation", validation), ("corpus", filter(taken.isdisjoint, pairs))):
        for lang, side in zip(LANGS, zip(*rows, strict=True), strict=True):
            (work / f"{part}.{lang}").write_text("".join(f"{line}\n" for line in side), encoding="utf-8")


def entaug(command, *flags):
    languages = ["--source-lang", LANGS[0], "--target-lang", LANGS[1]]
    subprocess.run([sys.executable, "-m", "entaug", command, *languages, *map(str, flags)], check=True)


def summary(folder, source, reference):
    """Each arm's entity accuracy on a test set: in all, for rare names, and for those that got new pairs."""
    out, rows = folder.parents[1], []
    outputs = [file for file in sorted(folder.iterdir()) if not file.suffix]
    sheet = out / "ours" / "corpus" / "latest" / "entities.tsv"
    taught = {(row["source"], row["target"]) for row in read_table(sheet)} if sheet.exists() else set()
    scored = evaluate(
        EvaluateSettings(
            hypothesis=tuple(map(str, outputs)),
            target_lang="en",
            reference=(str(reference),),
            source=str(source),
            source_lang="zh",
            dictionary=str(out / "names.tsv"),
        )
    )
    kinds = {
        "all": lambda one: True,
        "rare": lambda one: (scored.training.of(one.source, one.base or one.text).mentions or 0) < RARE,
        "in the dictionary": lambda one: (one.source, one.base or one.text) in taught,
        "outside it": lambda one: (one.source, one.base or one.text) not in taught,
    }
    for system in scored.systems:
        hits = [
            [hit for _, one, hit in outcomes(scored.test, system) if kind(one)] for kind in kinds.values()
        ]
        cells = [f"{100 * sum(own) / len(own):.1f} of {len(own)}" if own else "" for own in hits]
        rows.append([system.name, *cells, system.scores["bleu"], system.scores["inserted"]])
    return tabulate(rows, [folder.name, *kinds, "BLEU", "inserted"], floatfmt=".2f")


def scored_names(out, work, *flags):
    """The listed names with their counts, difficulty and diversity in the training corpus."""
    corpus = ["--source", out / "held-out" / "train.zh", "--target", out / "held-out" / "train.en"]
    entaug("augment", *corpus, "--dictionary", out / "names.tsv", "--output", work, "--n", 0, *flags)
    return {(row["source"], row["target"]): row for row in read_table(work / "latest" / "entities.tsv")}


def figure(out, work):
    """Liang et al.'s Figure 1: the baseline's accuracy on each held-out name, against what its scores say."""
    names = scored_names(out, work / "scored", "--model", out / "baseline" / "model")
    estimated = scored_names(out, work / "lexical")
    scored = evaluate(
        EvaluateSettings(
            hypothesis=(str(out / "results" / "held-out" / "baseline"),),
            target_lang="en",
            holdout=str(out / "held-out"),
        )
    )
    hits = {}
    for line, entity, hit in outcomes(scored.test, scored.systems[0]):
        if entity.text == scored.held_out[line].target:
            hits.setdefault(scored.held_out[line][:2], {}).setdefault(line, []).append(hit)
    accuracy = np.array([100 * np.mean([all(own) for own in lines.values()]) for lines in hits.values()])
    columns = {
        "Mentions in training": (names, "count"),
        "Difficulty T": (names, "difficulty"),
        "Diversity C": (names, "diversity"),
        "Factor T / C": (names, "factor"),
        "T, estimated with no model": (estimated, "difficulty"),
    }
    values = {label: np.array([float(rows[n][key]) for n in hits]) for label, (rows, key) in columns.items()}
    plot = Figure((9, 2.8), layout="constrained")
    for axes, (label, own) in zip(plot.subplots(1, 3, sharey=True), values.items(), strict=False):
        tenths = np.array_split(np.argsort(own, kind="stable"), 10)
        axes.scatter(own, accuracy, s=10, alpha=0.2, color="#9aa5b5")
        axes.plot(
            [np.median(own[t]) for t in tenths], [accuracy[t].mean() for t in tenths], "o-", color="#4c78a8"
        )
        axes.set(xlabel=label, xscale="log" if own.max() > 50 else "linear")
        axes.set_title(f"Spearman's ρ = {spearmanr(own, accuracy)[0]:.2f}", fontsize=10)
    plot.axes[0].set_ylabel("Accuracy, %")
    plot.savefig(work / "accuracy.png", dpi=110)
    rows = [[label, spearmanr(own, accuracy)[0]] for label, own in values.items()]
    rows.append(
        [
            "The two difficulties, with each other",
            spearmanr(values["Difficulty T"], values["T, estimated with no model"])[0],
        ]
    )
    return tabulate(rows, [f"{len(hits)} names", "Rank correlation with accuracy"], floatfmt=".2f")


def main(data, work, *flags):
    data, work = Path(data), Path(work)
    names, out = data / "names" / "news.zh-en.tsv", work / "experiment"
    work.mkdir(parents=True, exist_ok=True)
    split(data / "zh-en", names, work)
    tests = {
        "validation": [work / f"validation.{lang}" for lang in LANGS],
        "newstest2020": [data / "zh-en" / f"newstest2020.{lang}" for lang in LANGS],
    }
    sources, references = zip(*tests.values(), strict=True)
    entaug(
        "experiment",
        *("--source", work / "corpus.zh", "--target", work / "corpus.en", "--output", out),
        *("--test-source", *sources, "--test-target", *references, "--holdout", "--names", names),
        *flags,
    )
    tests["held-out"] = [out / "held-out" / f"test.{lang}" for lang in LANGS]
    for name, sides in tests.items():
        print(summary(out / "results" / name, *sides), end="\n\n")
    print(figure(out, work))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
