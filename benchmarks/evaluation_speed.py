"""`entaug evaluate` with a dictionary against `sacrebleu -m bleu chrf ter`, each as a whole command.

    python benchmarks/evaluation_speed.py DATA [--pair de-en] [--sentences 100000 --alone]

The test set is WMT19's, with the last system by name. A larger one takes the other systems in turn, and marks
each copy's lines so that no cache has seen them.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_test_set(pair: Path, size: int, folder: Path) -> None:
    def lines(file: Path) -> list[str]:
        return file.read_text(encoding="utf-8").split("\n")[:-1]

    systems = sorted((pair / "systems").iterdir(), key=lambda file: file.name.lower(), reverse=True)
    for name, files in (("reference", [pair / "reference.en"]), ("output", systems)):
        copies = enumerate(map(lines, itertools.cycle(files)))
        marked = (f"{f'c{copy} ' if copy else ''}{line}\n" for copy, own in copies for line in own)
        (folder / name).write_text("".join(itertools.islice(marked, size)), encoding="utf-8")


def measure(label: str, *arguments: object) -> float:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{label} failed.")
    busy = usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.1f} s, {busy:.1f} s of CPU, {usage.ru_maxrss >> 10} MB")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pair", default="zh-en")
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--alone", action="store_true", help="leave sacrebleu out")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_test_set(arguments.data / "wmt19-metrics" / arguments.pair, arguments.sentences, folder)
        output, reference = folder / "output", folder / "reference"
        files = ["--hypothesis", output, "--reference", reference]
        dictionary = ["--dictionary", arguments.data / "names" / "news.zh-en.tsv", "--target-lang", "en"]
        ours = measure("entaug", "entaug", "evaluate", *files, *dictionary, "--json")
        if not arguments.alone:
            theirs = measure("sacrebleu", "sacrebleu", reference, "-i", output, "-m", "bleu", "chrf", "ter")
            print(f"Ratio: {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
