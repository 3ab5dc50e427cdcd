"""Time whole processes side by side: Spark's floor, and entaug.

    python -m benchmarks.scale WORK [CASE ...] [--seed-corpus SOURCE EN DICTIONARY] [--kyoto JA EN]

WORK keeps the corpora, which corpus.py grows from the seed, about 30 GB for all cases, and results.json, to which each
case adds itself. Run nothing else meanwhile. Memory is the peak, over time, of all of a case's processes together.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.corpus import BUNDLED, language_of, write_corpus
from entaug.lib.corpus.blocks import BLOCK_LINES
from entaug.lib.formats.outputs.sheet import read_sheet
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location

MILLION = 1_000_000


class Bench:
    def __init__(self, work, seed_corpus, kyoto):
        self.work, self.seed_corpus, self.kyoto = work, seed_corpus, kyoto
        self.lang = language_of(seed_corpus)

    def corpus(self, pairs):
        folder = self.work / f"corpus-{pairs}"
        if not (folder / "complete").exists():
            write_corpus(pairs, folder, self.seed_corpus)
            (folder / "complete").touch()
        return folder

    def sides(self, pairs):
        return [self.corpus(pairs) / f"corpus.{lang}" for lang in (self.lang, "en")]

    def floor(self, sides):
        result = measure([sys.executable, "-m", "benchmarks.floor", *sides, self.work / "copy"])
        shutil.rmtree(self.work / "copy")
        return result

    def entaug(self, source, target, *flags, fresh=True, meanwhile=None):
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
            [*line, "--source-lang", self.lang, "--target-lang", "en", *flags],
            meanwhile,
            SPARK_CONF_DIR=str(conf),
        )
        manifest = json.loads((out / "manifest.json").read_text(encoding="utf-8"))
        log = "".join(file.read_text() for file in events.glob("[al]*"))
        shuffled = sum(map(int, re.findall(r'"Shuffle Bytes Written":(\d+)', log)))
        return result | {
            "stages": manifest["stage_seconds"],
            "shuffled bytes a pair": round(shuffled / manifest["counts"]["pairs"], 1),
            "executors lost": log.count("SparkListenerExecutorRemoved"),
            "training files": [
                manifest["digests"][file] for own in manifest["train"].values() for file in own[:1]
            ],
            "counts": {
                key: manifest["counts"][key] for key in ("pairs", "entities", "mentions", "synthetic")
            },
        }

    def given(self, pairs, *flags, meanwhile=None):
        dictionary = self.corpus(pairs) / "dictionary.tsv"
        return self.entaug(*self.sides(pairs), "--dictionary", dictionary, *flags, meanwhile=meanwhile)

    def mined(self, pairs, *flags):
        return self.entaug(*self.sides(pairs), *flags)

    def refresh(self, pairs, mined=False):
        """Shards of 100,000 pairs, then 5% more, then nothing new."""
        old = pairs // 100_000
        folder, shards = self.corpus(pairs + pairs // 20), self.work / "shards"
        shutil.rmtree(shards, ignore_errors=True)
        shards.mkdir()
        flags = ["--shards"] if mined else ["--dictionary", folder / "dictionary.tsv", "--shards"]
        results, sheets = {}, []
        with (folder / f"corpus.{self.lang}").open("rb") as other, (folder / "corpus.en").open("rb") as en:
            for name, numbers in (
                ("full", range(old)),
                ("5% new", range(old, old + old // 20)),
                ("nothing new", ()),
            ):
                for number, (lang, file) in itertools.product(numbers, ((self.lang, other), ("en", en))):
                    (shards / f"{number:03}.{lang}").write_bytes(b"".join(itertools.islice(file, 100_000)))
                results[name] = self.entaug(
                    shards / f"*.{self.lang}", shards / "*.en", *flags, fresh=name == "full"
                )
                sheets.append(read_sheet(Location.of(self.work / "out/latest/entities.tsv")))
        results["share of pairs whose name was touched"] = touched(*sheets[:2])
        results["nothing new"] = {"seconds": results["nothing new"]["seconds"]}
        return results

    def cluster(self, pairs):
        """Two executors, of which one is killed when half of the blocks have been searched."""
        killed = []

        def kill_one(driver):
            done = list((self.work / "out/cache/mentions").glob("*.json"))
            if not killed and len(done) >= pairs / BLOCK_LINES / 2:
                own = (one for one in driver.children(True) if "ExecutorBackend" in " ".join(one.cmdline()))
                killed.append(next(own))
                for process in (*killed[0].children(recursive=True), killed[0]):
                    process.kill()

        return self.given(pairs, "--master", "local-cluster[2,1,1024]", meanwhile=kill_one)

    def start_up(self):
        """Spark's own start-up: the floor on a corpus of next to nothing."""
        return self.floor(self.sides(10))


CASES = {
    "start-up": Bench.start_up,
    "floor-2m": lambda bench: bench.floor(bench.sides(2 * MILLION)),
    "given-2m": lambda bench: bench.given(2 * MILLION),
    "cluster-2m": lambda bench: bench.cluster(2 * MILLION),
    "mined-2m": lambda bench: bench.mined(2 * MILLION),
    "mined-2m-one-core": lambda bench: bench.mined(2 * MILLION, "--master", "local[1]"),
    "floor-20m": lambda bench: bench.floor(bench.sides(20 * MILLION)),
    "given-20m": lambda bench: bench.given(20 * MILLION),
    "mined-20m": lambda bench: bench.mined(20 * MILLION),
    "refresh-20m": lambda bench: bench.refresh(20 * MILLION),
    "mined-refresh-20m": lambda bench: bench.refresh(20 * MILLION, mined=True),
    "floor-kyoto": lambda bench: bench.floor(bench.kyoto),
    "kyoto": lambda bench: bench.entaug(*bench.kyoto, "--source-lang", "ja"),
}


def touched(before, after):
    """Of the synthetic pairs, those of a name that has another count or size than before."""
    columns = "source", "target", "count", "planned"
    same = set(rows_of(before, *columns))
    planned = after["planned"].to_numpy()
    return round(planned[[row not in same for row in rows_of(after, *columns)]].sum() / planned.sum(), 3)


def measure(line, meanwhile=None, **environment):
    os.sync()
    start, peak, driver_peak, driver_seconds = time.perf_counter(), 0, 0, 0
    process = psutil.Popen(list(map(str, line)), env=os.environ | environment, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            sizes = [one.memory_info().rss for one in (process, *process.children(recursive=True))]
            peak, driver_peak = max(peak, sum(sizes)), max(driver_peak, sizes[0])
            driver_seconds = sum(process.cpu_times()[:2])
            if meanwhile:
                meanwhile(process)
        time.sleep(0.2)
    if process.returncode:
        sys.exit(f"Failed: {line}")
    return {
        "seconds": round(time.perf_counter() - start, 1),
        "GB": round(peak / 1e9, 2),
        "driver's Python": {"CPU seconds": round(driver_seconds, 1), "GB": round(driver_peak / 1e9, 2)},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; by default all")
    parser.add_argument("--seed-corpus", nargs=3, default=BUNDLED, metavar="F")
    parser.add_argument("--kyoto", nargs=2, metavar="F", help="a real Japanese-English corpus")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    bench, file = Bench(args.work.resolve(), args.seed_corpus, args.kyoto), args.work / "results.json"
    results = json.loads(file.read_text()) if file.exists() else {}
    for case in args.cases or [case for case in CASES if args.kyoto or "kyoto" not in case]:
        results[case] = CASES[case](bench)
        print(case, json.dumps(results[case]), flush=True)
        file.write_text(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
