"""How a run did with inflected names, and sheets to label.

Usage: python benchmarks/languages.py OUT pairs|entries [SEED]   200 at random, with no score beside them
       python benchmarks/languages.py OUT cases                  the share of pairs that lack the base form
       python benchmarks/languages.py OUT pud FILE.conllu.gz     the share of a treebank's mentions that are found
       python benchmarks/languages.py OUT lexicon FILE.csv       the entries that a two-column lexicon confirms
       python benchmarks/languages.py OUT doubts SEED N ...      where the wrong entries of a sheet rank in certainty
"""

import csv
import gzip
import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

import pyarrow.parquet as pq

from entaug.lib.formats.outputs.sheet import read_sheet
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.storage.location import Location

SHEET = 200


class Run:
    def __init__(self, out):
        latest = Path(out) / "latest"
        settings = json.loads((latest / "manifest.json").read_text(encoding="utf-8"))["settings"]
        self.codes = {side: settings[f"{side}_lang"] for side in ("source", "target")}
        self.side = "target" if self.codes["source"] == "en" else "source"
        self.english = "source" if self.side == "target" else "target"
        self.rows = read_sheet(Location.of(latest / "entities.tsv")).to_pylist()
        self.synthetic = pq.read_table(latest / "synthetic").to_pylist()

    def entries(self, seed="1"):
        for number, row in enumerate(random.Random(int(seed)).sample(self.rows, SHEET)):
            print(number, row["source"], "=", row["target"])

    def pairs(self, seed="1"):
        for number, row in enumerate(random.Random(int(seed)).sample(self.synthetic, SHEET)):
            print(number, row["entity_source"], row["source"], row["target"], sep="\t")

    def doubts(self, seed, *wrong):
        drawn = random.Random(int(seed)).sample(self.rows, SHEET)
        fifth = sorted(row["certainty"] for row in self.rows)[len(self.rows) // 5]
        caught = sum(drawn[int(number)]["certainty"] < fifth for number in wrong)
        expected = sum(1 - row["certainty"] for row in drawn)
        print(
            f"{caught} of {len(wrong)} in the least certain fifth; their certainties expect {expected:.1f} wrong"
        )

    def cases(self):
        """A lower bound on the other cases, which may have the nominative's form."""
        base = (rf"(?<!\w){re.escape(row[f'entity_{self.side}'])}(?!\w)" for row in self.synthetic)
        other = sum(not re.search(own, row[self.side]) for own, row in zip(base, self.synthetic, strict=True))
        print(f"{other / len(self.synthetic):.3f} of {len(self.synthetic)} pairs")

    def pud(self, file):
        """Of the proper nouns whose gold lemma is an entry."""
        entries = [(row[self.side], row[self.english], row["forms"]) for row in self.rows]
        finder = MentionFinder(entries, language(self.codes[self.side]), language("en")).names
        names, total, found, plain = {entry[0] for entry in entries}, 0, 0, 0
        for block in gzip.decompress(Path(file).read_bytes()).decode().strip().split("\n\n"):
            text, at = re.search("^# text = (.*)", block, re.MULTILINE)[1], 0
            spans = [span for _, *span in finder.find(text)]
            for _, form, lemma, part, *_ in (
                line.split("\t") for line in block.split("\n") if line[0] != "#"
            ):
                if part == "PROPN" and (at := text.index(form, at) + len(form)) and lemma in names:
                    total, plain = total + 1, plain + (form == lemma)
                    found += any(start <= at - len(form) and at <= end for start, end in spans)
        print(f"{found / total:.3f} of {total}; the base form alone finds {plain / total:.3f}")

    def lexicon(self, file):
        """Generous about hyphens, capitals and the order of words, and about a gloss after the name."""
        glosses = defaultdict(str)
        with open(file, encoding="utf-8-sig", newline="") as lines:
            for name, english, *_ in csv.reader(lines):
                glosses[name] += re.sub(r"\W", "", english.lower())
        listed = [row for row in self.rows if row[self.side] in glosses]
        words = (re.findall(r"\w+", row[self.english].lower()) for row in listed)
        right = sum(
            all(word in glosses[row[self.side]] for word in own)
            for own, row in zip(words, listed, strict=True)
        )
        print(f"{right / len(listed):.3f} of the {len(listed)} that it lists, among {len(self.rows)}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    getattr(Run(sys.argv[1]), sys.argv[2])(*sys.argv[3:])
