"""What post-editing and re-ranking do to flan-t5-base's translations. benchmarks/coref_data.py makes those.

    python -m benchmarks.coref DATA WORK SET [--hmm]

It writes each method's edits to WORK, with the reference beside them.
"""

import json
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.coref_cache import Cached
from benchmarks.coref_data import documents
from entaug.lib.coref.analysis.analyser import Analyser, Text
from entaug.lib.coref.analysis.loading import Models
from entaug.lib.coref.files.nbest import Hypothesis, read_nbest
from entaug.lib.coref.parsing.english_forms import THIRD_PERSON
from entaug.lib.coref.parsing.spacy_parser import SpacyParser
from entaug.lib.coref.repair.document import Draft, Method, repair
from entaug.lib.coref.scoring import evaluation
from entaug.lib.formats.segments import Segments
from entaug.lib.models import hmm
from entaug.lib.storage.location import Location

METHODS = {
    "edit": (Method("edit"), 4),
    "edit, 1-best": (Method("edit"), 1),
    "rerank": (Method("rerank"), 4),
    "rerank, weight 0": (Method("rerank", model_weight=0), 4),
    "both": (Method("both"), 4),
}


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


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def verdict(edit: dict, document: dict) -> str:
    """By the reference sentence, with no alignment: does it have the new word's kind, or the old one's?"""
    kinds = {THIRD_PERSON.get(word, word) for word in words(document["en"][edit["line"] - 1])}
    old, new = (
        THIRD_PERSON.get(word, word)
        for word in (next(iter(words(edit[side])), "") for side in ("old", "new"))
    )
    if (new in kinds) != (old in kinds):
        return "right" if new in kinds else "wrong"
    if "gender" in document and new in ("he", "she") and not kinds & {"he", "she"}:
        return "right by gender" if new == document["gender"] else "wrong"
    return "open"


def pronoun_f1(outputs: list[list[str]], found: list[dict]) -> float:
    """Of each sentence's pronouns against its reference's. Unlike APT, it shares no code with the editor."""
    shared = total = 0
    for output, document in zip(outputs, found, strict=True):
        for pair in zip(output, document["en"], strict=True):
            ours, theirs = (Counter(word for word in words(text) if word in THIRD_PERSON) for text in pair)
            shared, total = shared + 2 * (ours & theirs).total(), total + ours.total() + theirs.total()
    return shared / total


def main(data: Path, work: Path, name: str, use_hmm: bool) -> None:
    found, analyser = documents(data, name), cached_analyser(work)
    lists = drafts(found, work / f"{name}.nbest")
    results = {
        label: list(
            repair([d._replace(nbest=[own[:size] for own in d.nbest]) for d in lists], analyser, method)
        )
        for label, (method, size) in METHODS.items()
    }
    if use_hmm:
        results["edit, hmm"] = list(repair(lists, replace(analyser, align=hmm.align, learns=True), Method()))
    human = [
        d._replace(nbest=[[Hypothesis(text)] for text in own["en"]])
        for d, own in zip(lists, found, strict=True)
    ]
    on_reference = list(repair(human, analyser, Method()))
    outputs = {"baseline": [[own[0].text for own in draft.nbest] for draft in lists]}
    outputs |= {label: [result.translation for result in own] for label, own in results.items()}
    texts = [
        Text(d["doc_id"], d["es"], [*(own[at] for own in outputs.values()), d["en"]])
        for at, d in enumerate(found)
    ]
    analyses = list(analyser(texts))
    for cache in (analyser.spanish, analyser.english, analyser.align):
        cache.save()

    genders = sorted({document.get("gender") for document in found} - {None})
    for group in [None, *(genders if genders[1:] else ())]:
        rows = [at for at, document in enumerate(found) if group in (None, document.get("gender"))]
        result = evaluation.evaluate(
            [texts[at].id for at in rows], [analyses[at] for at in rows], list(outputs), True, 1
        )
        print(f"\n{name}, {group or 'all'}\n{evaluation.as_text(result)}")
        for label, own in outputs.items():
            edits = [
                (edit, found[at])
                for at in rows
                for edit in (results[label][at].edits if label in results else ())
            ]
            verdicts = Counter(
                "sentence" if e["kind"] == "sentence" else verdict(e, d)
                for e, d in edits
                if e["kind"] != "agreement"
            )
            f1 = pronoun_f1([own[at] for at in rows], [found[at] for at in rows])
            print(
                f"{label:18} pronoun F1 {f1:.3f}; edits {dict(Counter(e['kind'] for e, _ in edits))}: {dict(verdicts)}"
            )
    size = sum(len(document["en"]) for document in found)
    print(f"\nEdits to the {size} human sentences: {sum(len(result.edits) for result in on_reference)}")

    results["reference"], outputs["reference"] = on_reference, [result.translation for result in on_reference]
    with (work / f"{name}.edits.jsonl").open("w") as file:
        for label, own in results.items():
            for result, document in zip(own, found, strict=True):
                for edit in result.edits:
                    line = edit["line"] - 1
                    texts = {
                        "source": document["es"][line],
                        "output": result.translation[line],
                        "reference": document["en"][line],
                    }
                    print(
                        json.dumps(
                            {"method": label, "verdict": verdict(edit, document), **edit, **texts},
                            ensure_ascii=False,
                        ),
                        file=file,
                    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], "--hmm" in sys.argv)
