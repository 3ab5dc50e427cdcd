"""The baseline and ours at Transformer-base size, on the Kyoto corpus, with a held-out entity set. For a GPU.

Usage: python benchmarks/full_size.py DATA WORK [FLAGS OF `entaug experiment`]

The names that are held out and scored come from the corpus's own lexicon, so the miner has no say in them.
"""

import csv
import random
import sys
from pathlib import Path

from entaug.jobs.cli import main as entaug

NAMES = 5000  # Drawn from the lexicon. Those with ten pairs are tested.


def write_names(lexicon, file):
    with lexicon.open(encoding="utf-8-sig", newline="") as stream:
        rows = [row[:2] for row in csv.reader(stream) if len(row) > 1][1:]
    names = sorted(
        {(ja, en) for ja, en in rows if len(ja) > 1 and en.istitle() and not set(en) & set("(,;/")}
    )
    drawn = random.Random(0).sample(names, min(NAMES, len(names)))
    file.write_text("".join(f"{ja}\t{en}\tNAME\n" for ja, en in drawn), "utf-8")


def main(data, work, *flags):
    folder, work = Path(data) / "ja-en", Path(work)
    work.mkdir(parents=True, exist_ok=True)
    write_names(folder / "lexicon.csv", work / "names.tsv")
    settings = {
        "source": folder / "kyoto.ja.gz",
        "target": folder / "kyoto.en.gz",
        "source-lang": "ja",
        "target-lang": "en",
        "names": work / "names.tsv",
        "preset": "base",
        "output": work / "experiment",
    }
    given = [f"--{name}={value}" for name, value in settings.items()]
    entaug(["experiment", *given, "--holdout", "--arms=baseline,ours", *flags])


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
