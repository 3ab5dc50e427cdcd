"""How much of a run survives when its corpus grows by a few percent.

    python -m benchmarks.stability SOURCE TARGET WORK PERCENT [augment's flags]

The first run lacks that share of the lines, drawn at random.
"""

import random
import sys
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.corpus import lines
from entaug.jobs.cli import main
from entaug.lib.formats.outputs.sheet import read_sheet
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location


def run(pairs, work, flags):
    for name, side in zip(("source", "target"), zip(*pairs, strict=True), strict=True):
        (work / name).write_text("\n".join([*side, ""]), encoding="utf-8")
    main(["augment", *(f"--{name}={work / name}" for name in ("source", "target", "output")), *flags])
    sheet = read_sheet(Location.of(work / "output/latest/entities.tsv"))
    sizes = {(source, target): size for source, target, size in rows_of(sheet, "source", "target", "planned")}
    return set(rows_of(pq.read_table(work / "output/latest/synthetic"), "source", "target")), sizes


if __name__ == "__main__":
    source, target, work, percent, *flags = sys.argv[1:]
    Path(work).mkdir(parents=True, exist_ok=True)
    pairs, rng = list(zip(lines(source), lines(target), strict=True)), random.Random(0)
    fewer = [pair for pair in pairs if rng.random() < 1 / (1 + float(percent) / 100)]
    (old, before), (new, after) = (run(own, Path(work), flags) for own in (fewer, pairs))
    moved = sum(abs(after.get(name, 0) - size) for name, size in before.items()) / sum(before.values())
    print(f"Pairs that survive: {len(old & new) / len(old):.1%} of {len(old):,}")
    gone, added = (
        len(own) / len(before) for own in (before.keys() - after.keys(), after.keys() - before.keys())
    )
    print(f"Entries gone: {gone:.1%}; new: {added:.1%}")
    print(f"Sizes change by {moved:.1%}")
