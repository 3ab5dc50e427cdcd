"""What post-editing and re-ranking do to flan-t5-base's translations. benchmarks/coref_data.py makes those.

    python -m benchmarks.coref DATA WORK SET:BEAM [--hmm]

It writes each method's edits to WORK, with the reference beside them.
"""

import json
import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from benchmarks.coref_cache import Cached
from benchmarks.coref_data import documents
from benchmarks.coref_verdicts import pronoun_f1, verdict, wrong_masculines
from entaug.lib.coref.analysis.analyser import Analyser, Text
from entaug.lib.coref.analysis.loading import Models
from entaug.lib.coref.files.nbest import Hypothesis, read_nbest
from entaug.lib.coref.parsing.spacy_parser import SpacyParser
from entaug.lib.coref.repair.document import Draft, Method, Repaired, repair
from entaug.lib.coref.scoring import evaluation
from entaug.lib.formats.common.segments import Segments
from entaug.lib.models import hmm
from entaug.lib.storage.location import Location

METHODS = {
    "edit": Method(),
    "edit, from 0.5": Method(min_probability=0.5),
    "edit, from 0": Method(min_probability=0),
    "edit, nouns": Method(nouns=True),
}
WITH_LISTS = {
    "rerank": Method("rerank"),
    "rerank, weight 0": Method("rerank", model_weight=0),
    "both": Method("both"),
}
BANDS = (0, 0.5, 0.8, 0.95, 1.001)


def cached_analyser(work: Path) -> Analyser:
    return Analyser(
        Cached(work / "es.pickle", lambda: SpacyParser("es")),
        Cached(work / "en.pickle", lambda: SpacyParser("en")),
        Cached(work / "links.pickle", lambda: Models.find("bert", "builtin").load().align),
    )


def drafts(found: list[dict], file: Path) -> list[Draft]:
    source = Segments(Location.of(file), [sentence for document in found for sentence in document["es"]])
    lists = iter(read_nbest(Location.of(file), source))
    return [Draft(d["doc_id"], d["es"], [next(lists) for _ in d["es"]], range(len(d["es"]))) for d in found]


def judged(edit: dict, document: dict) -> str:
    is_word = edit["kind"] in ("pronoun", "noun")
    return verdict(edit["old"], edit["new"], document, edit["line"] - 1) if is_word else "other"


def print_edits(label: str, results: list, found: list[dict]) -> None:
    outputs = [result.translation for result in results]
    verdicts = Counter(
        f"{edit['kind']} {judged(edit, document)}"
        for result, document in zip(results, found, strict=True)
        for edit in result.edits
    )
    line = f"{label:18} pronoun F1 {pronoun_f1(outputs, found):.3f}"
    if {document.get("gender") for document in found} == {"she"}:
        line += f"; wrong masculines {sum(map(wrong_masculines, outputs, found))}"
    print(f"{line}; edits {dict(sorted(verdicts.items()))}")


def print_calibration(results: list, found: list[dict]) -> None:
    decided = [
        (edit["probability"], judged(edit, document) == "right")
        for result, document in zip(results, found, strict=True)
        for edit in result.edits
        if judged(edit, document) in ("right", "wrong")
    ]
    for low, high in pairwise(BANDS):
        if band := [pair for pair in decided if low <= pair[0] < high]:
            chances, right = zip(*band, strict=True)
            print(f"Probability from {low}: mean {fmean(chances):.2f}; {sum(right)} of {len(band)} are right")


def write_edits(file: Path, results: dict[str, list], found: list[dict]) -> None:
    with file.open("w") as out:
        for label, own in results.items():
            for result, document in zip(own, found, strict=True):
                for edit in result.edits:
                    line = edit["line"] - 1
                    texts = {
                        "source": document["es"][line],
                        "output": result.translation[line],
                        "reference": document["en"][line],
                    }
                    record = {"method": label, "verdict": judged(edit, document), **edit, **texts}
                    print(json.dumps(record, ensure_ascii=False), file=out)


def main(data: Path, work: Path, job: str, use_hmm: bool) -> None:
    name, beam = job.split(":")
    found, analyser = documents(data, name), cached_analyser(work)
    lists = drafts(found, work / f"{name}.{beam}.nbest")
    methods = METHODS | (WITH_LISTS if beam != "1" else {})
    results = {"baseline": [Repaired([own[0].text for own in draft.nbest], []) for draft in lists]}
    results |= {label: list(repair(lists, analyser, method)) for label, method in methods.items()}
    if beam != "1":
        best = [draft._replace(nbest=[own[:1] for own in draft.nbest]) for draft in lists]
        results["edit, 1-best"] = list(repair(best, analyser, Method()))
    if use_hmm:
        results["edit, hmm"] = list(repair(lists, replace(analyser, align=hmm.align, learns=True), Method()))
    human = [
        d._replace(nbest=[[Hypothesis(text)] for text in own["en"]])
        for d, own in zip(lists, found, strict=True)
    ]
    on_reference = list(repair(human, analyser, Method()))
    scored = [label for label in results if not label.startswith("edit, ")]
    texts = [
        Text(d["doc_id"], d["es"], [*(results[label][at].translation for label in scored), d["en"]])
        for at, d in enumerate(found)
    ]
    analyses = list(analyser(texts))
    for cache in (analyser.spanish, analyser.english, analyser.align):
        cache.save()

    for gender in dict.fromkeys(document.get("gender") for document in found):
        rows = [at for at, document in enumerate(found) if document.get("gender") == gender]
        result = evaluation.evaluate(
            [texts[at].id for at in rows], [analyses[at] for at in rows], scored, True, 1
        )
        print(f"\n{job}, {gender or 'all'}: {len(rows)} documents\n{evaluation.as_text(result)}")
        for label, own in results.items():
            print_edits(label, [own[at] for at in rows], [found[at] for at in rows])
    print()
    print_calibration(results["edit, from 0"], found)
    size = sum(len(document["en"]) for document in found)
    print(f"Edits to the {size} human sentences: {sum(len(result.edits) for result in on_reference)}")
    write_edits(work / f"{name}.{beam}.edits.jsonl", results | {"reference": on_reference}, found)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], "--hmm" in sys.argv)
