"""entaug against WMT21's terminology scorer on en-fr dev, with every difference traced.

    python benchmarks/terminology.py DATA/terminology

That scorer's rules are written out again here, each fault behind a switch. With all of them on, they
give its figures. They are then turned off one by one, and the last row must equal entaug's.
"""

import argparse
import re
import string
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from entaug.conf.evaluation import EvaluateSettings
from entaug.jobs.evaluation.evaluate import evaluate
from entaug.lib.evaluation.metrics.overlap import is_punctuation
from entaug.lib.evaluation.metrics.ter import edit_cost
from entaug.lib.formats.readers import read_segments
from entaug.lib.storage.location import Location

REFERENCE, OUTPUT = "dev.en-fr.fr.sgm", "en-fr.dev.txt.truecased.sgm"
FAULTS = {
    "regex": "Forms are searched as regular expressions",
    "several": "One term can use up several places",
    "substring": "The tagged text is not searched if it is part of a listed form",
    "nested": "A place inside another term's place is used again",
    "first": "A term's position is its words' first occurrence",
    "penultimate": "Its second-to-last token is lost",
    "punctuation": "Punctuation outside ASCII counts as words",
    "lemma": "Terms typed tgt_lemma need the lemmatizer",
    "alone": "A term with no word around it scores 0",
}


@dataclass
class Tagged:
    words: list[str]
    start: int  # In tokens.
    forms: list[str]
    by_lemma: bool


@dataclass
class Segment:
    reference: list[str]
    output: list[str]
    terms: list[Tagged]


def read(folder: Path) -> list[Segment]:
    reference = read_segments(Location.of(folder / REFERENCE))
    outputs = read_segments(Location.of(folder / OUTPUT)).in_order_of(reference)
    types = iter(re.findall(r'<term [^>]*type="(\w+)"', (folder / REFERENCE).read_text(encoding="utf-8")))
    return [
        Segment(
            text.split(),
            output.split(),
            [
                Tagged(
                    text[start:end].split(), len(text[:start].split()), [*forms], "tgt_lemma" in next(types)
                )
                for start, end, _, forms in terms
            ],
        )
        for text, output, terms in zip(reference.texts, outputs, reference.terms, strict=True)
    ]


def starts(form: str, output: list[str], faults: set[str]) -> list[int]:
    text = f" {' '.join(output)} "
    pattern = f"(?= {form if 'regex' in faults else re.escape(form.strip())} )"
    return [text.count(" ", 0, found.start()) for found in re.finditer(pattern, text)]


def exact_matches(segment: Segment, faults: set[str]) -> int:
    used: set[int] = set()
    right = 0
    terms = segment.terms if "nested" in faults else sorted(segment.terms, key=lambda term: -len(term.words))
    for term in terms:
        text = " ".join(term.words)
        skipped = "substring" in faults and text in "|".join(term.forms)
        found = False
        for form in dict.fromkeys(term.forms if skipped else [*term.forms, text]):
            width = 1 if "nested" in faults else len(form.split())
            places = (set(range(at, at + width)) for at in starts(form, segment.output, faults))
            if (not found or "several" in faults) and (
                free := next((p for p in places if not p & used), None)
            ):
                used |= free
                found = True
        right += found
    return right


def positions(term: Tagged, reference: list[str], faults: set[str]) -> list[int]:
    first, last = term.start, term.start + len(term.words) - 1
    if "first" in faults:
        first, last = reference.index(term.words[0]), reference.index(term.words[-1])
    return [*range(first, last - ("penultimate" in faults)), last]


def counted(segment: Segment, faults: set[str]) -> list[Tagged]:
    return [term for term in segment.terms if not (term.by_lemma and "lemma" in faults)]


def overlap(segment: Segment, size: int, faults: set[str]) -> float:
    skip: Callable[[str], bool] = (
        string.punctuation.__contains__ if "punctuation" in faults else is_punctuation
    )

    def window(tokens: list[str], first: int, last: int) -> Counter[str]:
        before, after = ([t for t in side if not skip(t)] for side in (tokens[:first], tokens[last + 1 :]))
        return Counter(before[-size:] + after[:size])

    offers = []
    for number, term in enumerate(counted(segment, faults)):
        own, text = positions(term, segment.reference, faults), " ".join(term.words)
        wanted = window(segment.reference, min(own), max(own))
        for at in starts(text, segment.output, faults):
            found = window(segment.output, at, at + len(term.words) - 1)
            alone = not found and "alone" not in faults
            offers.append(
                ((wanted & found).total() / wanted.total() if wanted else alone, number, (text, at))
            )
    scores, used = {}, set()
    for score, number, place in sorted(offers, key=lambda offer: -offer[0]):
        if number not in scores and place not in used:
            scores[number] = score
            used.add(place)
    return sum(scores.values()) / len(scores) if scores else 0


def term_rate(segment: Segment, faults: set[str]) -> float:
    dear = {at for term in counted(segment, faults) for at in positions(term, segment.reference, faults)}
    costs = [2 if at in dear else 1 for at in range(len(segment.reference))]
    return edit_cost(segment.output, segment.reference, costs) / len(costs)


def figures(segments: list[Segment], faults: set[str]) -> list[float]:
    return [
        100 * sum(exact_matches(s, faults) for s in segments) / sum(len(s.terms) for s in segments),
        *(100 * sum(overlap(s, size, faults) for s in segments) / len(segments) for size in (2, 3)),
        100 - 100 * sum(term_rate(s, faults) for s in segments) / len(segments),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder

    def show(label: str, values: list[float]) -> None:
        print(f"| {label} | {' | '.join(f'{value:.2f}' for value in values)} |", flush=True)

    print("| | Exact match | Overlap 2 | Overlap 3 | 1−TERm |\n|---|---|---|---|---|")
    segments, faults = read(folder), set(FAULTS)
    show("Its rules, with every fault", figures(segments, faults))
    for fault, text in FAULTS.items():
        faults.remove(fault)
        show(f"Mended: {text[0].lower()}{text[1:]}", figures(segments, faults))
    for lemmas in (False, True):
        scores = (
            evaluate(
                EvaluateSettings(
                    hypothesis=(str(folder / OUTPUT),),
                    target_lang="fr",
                    reference=(str(folder / REFERENCE),),
                    lemmas=lemmas,
                )
            )
            .systems[0]
            .scores
        )
        names = ("accuracy", "window_overlap_2", "window_overlap_3", "one_minus_term")
        show("entaug evaluate" + " --lemmas" * lemmas, [scores[name] for name in names])
    print(f"\nBLEU {scores['bleu']:.4f}")


if __name__ == "__main__":
    main()
