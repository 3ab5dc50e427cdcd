"""From a corpus and t5-small to the names that it gets wrong, and on to a glossary and a tuned model.

    python -m benchmarks.missed DATA WORK fr STEP [STEP ...] [--model NAME] [finetune's flags]

The corpus is DATA's news with xc-translate/rare.* shuffled in: 300 names, each in two questions. The test is a third.

  find      `entaug find`, and how many of the 300 names become a right entry
  auc       how well difficulty tells a missed mention from a right one, in sentences that it did not score
  glossary  `entaug translate` with missed.tsv
  finetune  `entaug finetune` with no glossary
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import sacrebleu
from scipy.stats import mannwhitneyu

import entaug
from benchmarks.finetune import MODEL, NEWS, PREFIXES, insertions, lines, m_eta, translate
from entaug.lib.entries import Entry, entity_id
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.matching.terms import TermMatcher

NAMES_FOR_AUC = 300


def table(file):
    return list(csv.DictReader(lines(file), delimiter="\t", quoting=csv.QUOTE_NONE))


class Rare:
    def __init__(self, data, work, lang, model, flags):
        self.lang, self.work, self.flags, self.prefix = lang, work, flags, PREFIXES[lang]
        self.found, self.model = work / "tuned/found", model

        def pairs(stem):
            return list(zip(*(lines(data / f"{stem}.{side}") for side in ("en", lang)), strict=True))

        self.news = pairs(f"en-{lang}/{NEWS[lang]}")
        self.questions = [json.loads(line) for line in lines(data / f"xc-translate/rare.en-{lang}.jsonl")]
        self.pairs = pairs(f"en-{lang}/news") + pairs(f"xc-translate/rare.en-{lang}")
        random.Random(0).shuffle(self.pairs)
        self.corpus = {"source": str(work / "rare.en"), "target": str(work / f"rare.{lang}")}
        work.mkdir(parents=True, exist_ok=True)
        for file, side in zip(self.corpus.values(), zip(*self.pairs, strict=True), strict=True):
            Path(file).write_text("\n".join([*side, ""]), encoding="utf-8")
        self.corpus |= {"source_lang": "en", "target_lang": lang, "model": model}

    def run(self, command, output):
        flags = [f"--{name}={value}" for name, value in self.corpus.items()]
        subprocess.run(
            [sys.executable, "-m", "entaug", command, *flags, f"--output={output}", *self.flags], check=True
        )

    def find(self):
        if not self.found.exists():  # `finetune` makes it too.
            self.found = self.work / "found"
        if not self.found.exists():
            self.run("find", self.found)
        rows = {name: table(self.found / "latest" / f"{name}.tsv") for name in ("entities", "missed")}

        def has(question, rows):
            mentions = {one["mention"].lower() for one in question["targets"]}
            return any(
                row["target"].lower() in mentions and row["source"] in question["source"] for row in rows
            )

        right = {
            name: round(100 * sum(has(one, own) for one in self.questions) / len(self.questions), 1)
            for name, own in rows.items()
        }
        return {"right": right, "rows": {name: len(own) for name, own in rows.items()}}

    def cached(self, stage):
        files = (self.found / "cache" / stage).rglob("*.parquet")
        return pa.concat_tables(map(pq.read_table, files)).to_pylist()

    def auc(self):
        self.find()
        rows, languages = table(self.found / "latest/entities.tsv"), (language("en"), language(self.lang))
        sampled, others = defaultdict(list), defaultdict(list)
        for row in self.cached("examples"):
            sampled[tuple(row["name"].split("\n"))].append(row["source"])
        # Two of the sampled pairs were scored: the shortest that fit.
        scored = {entry: sorted(own, key=len)[:3] for entry, own in sampled.items()}
        finder = MentionFinder(((row["source"], row["target"]) for row in rows), *languages)
        for pair in dict(self.pairs).items():
            for entry in {(one.source, one.target) for one in finder.find(*pair)} & scored.keys():
                others[entry] += [pair[0]] * (pair[0] not in scored[entry])
        drawn = random.Random(0).sample(
            sorted(entry for entry, own in others.items() if own[1:]), NAMES_FOR_AUC
        )
        tests = [(entry, text) for entry in drawn for text in others[entry][:2]]
        outputs = translate(self.model, [self.prefix + text for _, text in tests])
        matcher = TermMatcher([Entry(row["source"], row["target"]) for row in rows], *languages)
        missed = [
            not any(
                matcher.places(use, output) for use in matcher.uses(text) if use.entries[0].source == entry[0]
            )
            for (entry, text), output in zip(tests, outputs, strict=True)
        ]
        alone = {row["entity"]: row["difficulty"] for row in self.cached("scores")}
        in_context = {entity_id(row["source"], row["target"]): float(row["difficulty"]) for row in rows}
        found = {"mentions": len(tests), "missed": sum(missed)}
        for name, scores in (("T", alone), ("in context", in_context)):
            own = [scores[entity_id(*entry)] for entry, _ in tests]
            wrong, right = (
                [x for x, one in zip(own, missed, strict=True) if one == kind] for kind in (True, False)
            )
            found[name] = round(mannwhitneyu(wrong, right).statistic / len(wrong) / len(right), 3)
        return found

    def glossary(self):
        self.find()
        model = entaug.Translator(
            self.model, self.found / "latest/missed.tsv", source_lang="en", target_lang=self.lang
        )
        return {"m_eta": m_eta(self.questions, model.translate([one["source"] for one in self.questions]))}

    def scores(self, model, names=()):
        """With `names`, also BLEU on news and the wrong insertions of those names."""
        tests = [
            (one["source"], one["targets"][0]["translation"]) for one in self.questions
        ] + self.news * bool(names)
        outputs = translate(str(model), [self.prefix + source for source, _ in tests])
        found = {"m_eta": m_eta(self.questions, outputs)}
        if names:
            references = [[reference for _, reference in self.news]]
            found["bleu"] = round(sacrebleu.corpus_bleu(outputs[len(self.questions) :], references).score, 2)
            found["inserted"] = insertions(names, tests, outputs, self.lang)
        return found

    def report(self):
        return json.loads((self.work / "tuned/report.json").read_bytes())

    def finetune(self):
        self.run("finetune", self.work / "tuned")
        names = [(one["source"], one["target"]) for one in self.report()["names"]]
        found = {
            "before": self.scores(self.model, names),
            "after": self.scores(self.work / "tuned/model", names),
        }
        return found | {
            "taught": len(names),
            "own_tests": self.report()["scores"],
            "strength": self.report()["strength"],
        }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("lang", choices=PREFIXES)
    parser.add_argument("steps", nargs="+", choices=("find", "auc", "glossary", "finetune"))
    parser.add_argument("--model", default=MODEL)
    args, flags = parser.parse_known_args()
    rare = Rare(args.data, args.work / args.lang, args.lang, args.model, flags)
    for step in args.steps:
        start = time.monotonic()
        result = getattr(rare, step)()
        print(
            json.dumps({"step": step, **result, "minutes": round((time.monotonic() - start) / 60, 1)}),
            flush=True,
        )


if __name__ == "__main__":
    main()
