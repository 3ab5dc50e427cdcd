"""A blind sheet of a run's synthetic pairs beside plain replacement's, and the tally of its labels.

Usage: python benchmarks/swap_quality.py sheet OUT DIR [SEED]   writes DIR/sheet.txt and DIR/key.json
       python benchmarks/swap_quality.py tally DIR              reads DIR/faults.tsv: number, tab, kind

Plain replacement puts the same entities into hosts of their tag drawn with no check, by str.replace.
"""

import json
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pyarrow.parquet as pq

from entaug.lib.formats.outputs.sheet import read_sheet
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location

PAIRS = 200


def sheet(out, folder, seed):
    rng, latest = random.Random(seed), out / "latest"
    manifest = json.loads((latest / "manifest.json").read_text(encoding="utf-8"))
    langs = [manifest["settings"][side] for side in ("source_lang", "target_lang")]
    sides = [(latest / f"train.{lang}").read_text(encoding="utf-8").split("\n") for lang in langs]
    pairs = list(zip(*sides, strict=True))[: manifest["counts"]["pairs"]]
    entities = read_sheet(Location.of(latest / "entities.tsv"))
    tags = {(source, target): tag for source, target, tag in rows_of(entities, "source", "target", "tag")}
    finder, hosts = MentionFinder(tags, *map(language, langs)), defaultdict(list)
    for pair in pairs:
        for found in finder.find(*pair):
            if found.target:
                hosts[tags[found.source, found.target]].append((pair, (found.source, found.target)))

    items = []
    for row in rng.sample(pq.read_table(latest / "synthetic").to_pylist(), PAIRS):
        new, old = (
            (row["entity_source"], row["entity_target"]),
            (row["replaced_source"], row["replaced_target"]),
        )
        items.append(("entaug", (row["source"], row["target"]), old, new))
        pair, old = rng.choice([host for host in hosts[tags[new]] if host[1] != new])
        items.append(("plain", tuple(map(str.replace, pair, old, new)), old, new))
    rng.shuffle(items)

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "key.json").write_text(json.dumps([item[0] for item in items]))
    with (folder / "sheet.txt").open("w", encoding="utf-8") as file:
        for number, (_, pair, old, new) in enumerate(items):
            marked = [text.replace(name, f"[{name}]") for text, name in zip(pair, new, strict=True)]
            file.write(f"{number}. was {old[0]} / {old[1]}\n{marked[0]}\n{marked[1]}\n")


def tally(folder):
    key = json.loads((folder / "key.json").read_text())
    faults = dict(
        line.split("\t")[:2] for line in (folder / "faults.tsv").read_text(encoding="utf-8").splitlines()
    )
    for system in ("entaug", "plain"):
        kinds = Counter(kind for number, kind in faults.items() if key[int(number)] == system)
        print(f"{system}: {100 * (1 - kinds.total() / PAIRS):.1f}% good; faults: {dict(kinds.most_common())}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["sheet"]:
        sheet(Path(sys.argv[2]), Path(sys.argv[3]), int((sys.argv[4:] or [1])[0]))
    elif sys.argv[1:2] == ["tally"]:
        tally(Path(sys.argv[2]))
    else:
        sys.exit(__doc__)
