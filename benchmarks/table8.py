"""The paper's Table 8: how well BLEU and chrF+ follow people's ranking of WMT19's systems, by entity weight.

    python benchmarks/table8.py DATA/wmt19-metrics [--cache DIR]

Most of the time goes to NER on the references. --cache keeps its results for the next run.
"""

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path
from statistics import correlation, fmean, median

import numpy as np
from sacrebleu.metrics import BLEU

from entaug.lib.evaluation.metrics.matching import Matcher, ReferenceEntity, Sentence
from entaug.lib.evaluation.scoring import METRICS, NgramReference
from entaug.lib.evaluation.testset import default_tagger, recognized_entities
from entaug.lib.formats.readers import read_segments
from entaug.lib.hashing import fingerprint
from entaug.lib.languages import language
from entaug.lib.storage.location import Location

SOURCES = ["zh", "de", "ru", "fi", "gu", "kk", "lt"]
COLUMNS = {"sacreBLEU-BLEU": "BLEU, WMT19's scores", "chrF+": "chrF+, WMT19's scores"}
ROWS = {
    "bleu": "BLEU, weight 1",
    "entity_bleu": "BLEU, weight 4",
    "chrf_plus": "chrF+, weight 1",
    "entity_chrf": "chrF+, weight 4",
}
ENGLISH = language("en")


def without_outliers(systems: list[dict[str, str]]) -> list[dict[str, str]]:
    human = [float(system["HUMAN"]) for system in systems]
    middle = median(human)
    spread = 1.4826 * median(abs(score - middle) for score in human)
    return [
        system for system, score in zip(systems, human, strict=True) if abs(score - middle) <= 2.5 * spread
    ]


def cache_file(cache: Path, references: list[str]) -> Path:
    return cache / f"{fingerprint(default_tagger('en'), references)}.json"


def entities_of(references: list[str], cache: Path | None) -> list[list[ReferenceEntity]]:
    file = cache and cache_file(cache, references)
    if file and file.exists():
        return [[ReferenceEntity(*entity[:4]) for entity in own] for own in json.loads(file.read_bytes())]
    entities = recognized_entities(references, ENGLISH, default_tagger("en"))
    if file:
        Location.of(file).write(json.dumps(entities).encode())
    return entities


def correlations(folder: Path, cache: Path | None) -> dict[str, float]:
    with (folder / "scores.csv").open(encoding="utf-8") as file:
        systems = without_outliers(list(csv.DictReader(file, delimiter=" ")))
    reference = read_segments(Location.of(folder / "reference.en"))
    files = (folder / "systems" / f"newstest2019.{system['SYSTEM']}.{folder.name}" for system in systems)
    outputs = [read_segments(Location.of(file)).in_order_of(reference) for file in files]

    sums: dict[tuple[str, int], np.ndarray] = defaultdict(lambda: np.zeros(1))
    bleu, matcher = BLEU(tokenize=ENGLISH.bleu_tokenizer), Matcher()
    for text, entities, *lines in zip(
        reference.texts, entities_of(reference.texts, cache), *outputs, strict=True
    ):
        sentence = Sentence(text, ENGLISH)
        ngrams = NgramReference(bleu, sentence, entities)
        for system, output in enumerate(Sentence(line, ENGLISH) for line in lines):
            rows = ngrams.measure(matcher.match(entities, sentence, output), output)
            for metric in ROWS:
                sums[metric, system] = sums[metric, system] + rows[metric]

    scores = {label: [float(system[column]) for system in systems] for column, label in COLUMNS.items()}
    for metric, label in ROWS.items():
        scores[label] = [METRICS[metric].score(sums[metric, at].tolist()) for at in range(len(systems))]
    human = [float(system["HUMAN"]) for system in systems]
    return {"Systems": len(systems)} | {label: 100 * correlation(own, human) for label, own in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path)
    arguments = parser.parse_args()
    columns = [correlations(arguments.folder / f"{source}-en", arguments.cache) for source in SOURCES]
    print(f"| | {' | '.join(SOURCES)} | mean |\n{'|---' * (len(SOURCES) + 2)}|")
    for label in sorted(columns[0]):
        values = [column[label] for column in columns]
        cells = (
            [*map(str, values), ""] if label == "Systems" else [f"{v:.1f}" for v in (*values, fmean(values))]
        )
        print(f"| {label} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
