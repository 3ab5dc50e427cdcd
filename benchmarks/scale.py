"""Time whole processes side by side: Spark's floor, the plain script, and entaug.

Usage: python benchmarks/scale.py TOOLS WORK [CASE ...] [--plot FILE]

TOOLS holds make_corpus.py, spark_floor.py and plain_baseline.py (which needs jieba). WORK keeps the
corpora, about 20 GB for all cases, and results.json, to which each case adds itself. Run nothing else
meanwhile. Memory is the peak, over time, of all of a case's processes together.
"""

import argparse
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

MILLION = 1_000_000
PLAIN_PAIRS = 200_000


class Bench:
    def __init__(self, tools, work):
        self.tools, self.work = tools, work

    def corpus(self, pairs):
        folder = self.work / f"corpus-{pairs}"
        if not (folder / "complete").exists():
            subprocess.run([sys.executable, self.tools / "make_corpus.py", str(pairs), folder], check=True)
            (folder / "complete").touch()
        return folder

    def floor(self, pairs):
        return measure([sys.executable, self.tools / "spark_floor.py", self.corpus(pairs)])

    def plain(self, pairs):
        result = measure([sys.executable, self.tools / "plain_baseline.py", self.corpus(PLAIN_PAIRS)])
        return {"seconds": round(result["seconds"] * pairs / PLAIN_PAIRS, 1), "measured": result}

    def entaug(self, source, target, *flags, fresh=True):
        out, events, conf = (self.work / name for name in ("out", "events", "conf"))
        for folder in (events, *([out] if fresh else [])):
            shutil.rmtree(folder, ignore_errors=True)
        events.mkdir()
        conf.mkdir(exist_ok=True)
        settings = {
            "enabled": "true",
            "dir": events.as_uri(),
            "compress": "false",
            "rolling.enabled": "false",
        }
        (conf / "spark-defaults.conf").write_text(
            "".join(f"spark.eventLog.{k} {v}\n" for k, v in settings.items())
        )
        line = [
            sys.executable,
            "-m",
            "entaug",
            "augment",
            "--source",
            source,
            "--target",
            target,
            "--output",
            out,
        ]
        result = measure(
            [*line, "--source-lang", "zh", "--target-lang", "en", *flags], SPARK_CONF_DIR=str(conf)
        )
        manifest = json.loads((out / "manifest.json").read_text(encoding="utf-8"))
        log = "".join(file.read_text() for file in events.glob("local-*"))
        shuffled = sum(map(int, re.findall(r'"Shuffle Bytes Written":(\d+)', log)))
        return result | {
            "stages": manifest["stage_seconds"],
            "shuffled bytes a pair": round(shuffled / manifest["counts"]["pairs"], 1),
            "counts": {
                key: manifest["counts"][key] for key in ("pairs", "entities", "mentions", "synthetic")
            },
        }

    def given(self, pairs, *flags):
        folder = self.corpus(pairs)
        return self.entaug(
            folder / "corpus.zh", folder / "corpus.en", "--dictionary", folder / "dictionary.tsv", *flags
        )

    def mined(self, pairs):
        return self.entaug(self.corpus(pairs) / "corpus.zh", self.corpus(pairs) / "corpus.en")

    def skewed(self):
        """Every other pair becomes one of the corpus's pairs with its most frequent name, and a new number."""
        folder, skewed = self.corpus(2 * MILLION), self.work / "skewed"
        if not skewed.exists():
            sides = [
                (folder / f"corpus.{lang}").read_text(encoding="utf-8").split("\n")[:-1]
                for lang in ("zh", "en")
            ]
            rows = [
                row for row, (zh, en) in enumerate(zip(*sides, strict=True)) if "中国" in zh and "China" in en
            ]
            drawn = random.Random(0).choices(rows, k=MILLION)
            skewed.mkdir()
            for lang, side in zip(("zh", "en"), sides, strict=True):
                lines = [
                    f"{side[drawn[row // 2]]} {row}" if row % 2 else line for row, line in enumerate(side)
                ]
                (skewed / lang).write_text("\n".join(lines) + "\n", encoding="utf-8")
            del sides, lines
        return self.entaug(skewed / "zh", skewed / "en", "--dictionary", folder / "dictionary.tsv")

    def million_names(self):
        folder, names = self.corpus(2 * MILLION), self.work / "million.tsv"
        known = (folder / "dictionary.tsv").read_text(encoding="utf-8").splitlines()
        syllables = dict(
            zip(
                "阿贝德埃弗格伊杰凯勒门奈欧佩斯特",
                re.findall("..", "albedeelfugeyijekalemenaolpesite"),
                strict=True,
            )
        )
        spellings = itertools.islice(itertools.product(syllables, repeat=5), MILLION + 1 - len(known))
        tags = itertools.cycle(["PER", "LOC", "ORG"])
        added = [f"{''.join(s)}\t{''.join(map(syllables.get, s)).title()}\t{next(tags)}" for s in spellings]
        names.write_text("\n".join(known + added) + "\n", encoding="utf-8")
        return self.entaug(folder / "corpus.zh", folder / "corpus.en", "--dictionary", names)

    def refresh(self, mined=False):
        """Shards of 100,000 pairs, then 5% more, then nothing new."""
        old = 20 if mined else 40
        folder, shards = self.corpus(4_200_000), self.work / "shards"
        shutil.rmtree(shards, ignore_errors=True)
        shards.mkdir()
        flags = ["--shards"] if mined else ["--dictionary", folder / "dictionary.tsv", "--shards"]
        results = {}
        with (folder / "corpus.zh").open("rb") as zh, (folder / "corpus.en").open("rb") as en:
            for name, numbers in (
                ("full", range(old)),
                ("5% new", range(old, old + old // 20)),
                ("nothing new", ()),
            ):
                for number, (lang, file) in itertools.product(numbers, (("zh", zh), ("en", en))):
                    (shards / f"{number:02}.{lang}").write_bytes(b"".join(itertools.islice(file, 100_000)))
                results[name] = self.entaug(shards / "*.zh", shards / "*.en", *flags, fresh=name == "full")
        results["nothing new"] = {"seconds": results["nothing new"]["seconds"]}
        return results

    def start_up(self):
        """Spark's own start-up: the floor on a corpus of next to nothing."""
        return self.floor(10)


CASES = {
    "start-up": Bench.start_up,
    "floor-2m": lambda bench: bench.floor(2 * MILLION),
    "plain-2m": lambda bench: bench.plain(2 * MILLION),
    "given-2m": lambda bench: bench.given(2 * MILLION),
    "one-core-2m": lambda bench: bench.given(2 * MILLION, "--master", "local[1]"),
    "skewed-2m": Bench.skewed,
    "million-names-2m": Bench.million_names,
    "mined-2m": lambda bench: bench.mined(2 * MILLION),
    "refresh-4m": Bench.refresh,
    "mined-refresh-2m": lambda bench: bench.refresh(mined=True),
    "floor-20m": lambda bench: bench.floor(20 * MILLION),
    "given-20m": lambda bench: bench.given(20 * MILLION),
    "mined-20m": lambda bench: bench.mined(20 * MILLION),
}


def measure(line, **environment):
    os.sync()
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(list(map(str, line)), env=os.environ | environment, stdout=subprocess.DEVNULL)
    if "local[1]" in line:
        process.cpu_affinity(process.cpu_affinity()[:1])  # Or Java and Python would each take a core.
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(
                peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True)))
            )
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"Failed: {line}")
    return {"seconds": round(time.perf_counter() - start, 1), "GB": round(peak / 1e9, 2)}


def plot(results, file):
    from matplotlib.figure import Figure

    sizes = {size: scale for size, scale in (("2m", 1), ("20m", 10)) if f"given-{size}" in results}
    figure = Figure((7, 1.45 * len(sizes)), layout="constrained")
    for (axes,), (size, scale) in zip(figure.subplots(len(sizes), squeeze=False), sizes.items(), strict=True):
        bars = {
            "entaug": results[f"given-{size}"]["seconds"],
            "Plain script, scaled": results["plain-2m"]["seconds"] * scale,
        }
        if f"floor-{size}" in results:
            bars = {"Spark's floor": results[f"floor-{size}"]["seconds"], **bars}
        axes.bar_label(
            axes.barh(
                list(bars),
                list(bars.values()),
                color=["#4c78a8" if bar == "entaug" else "#9aa5b5" for bar in bars],
            ),
            fmt="%.0f s",
            padding=4,
        )
        axes.set_title(f"{2 * scale} million pairs, dictionary given", loc="left", fontsize=10)
        axes.set(xticks=[], xlim=(0, 1.12 * max(bars.values())))
        axes.invert_yaxis()
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(file, dpi=120)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tools", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; by default all")
    parser.add_argument("--plot", type=Path, help="only draw results.json")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    bench, file = Bench(args.tools.resolve(), args.work.resolve()), args.work / "results.json"
    results = json.loads(file.read_text()) if file.exists() else {}
    if args.plot:
        return plot(results, args.plot)
    for case in args.cases or CASES:
        results[case] = CASES[case](bench)
        print(case, json.dumps(results[case]), flush=True)
        file.write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
