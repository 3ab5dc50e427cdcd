"""Checking outputs that have no reference: missed names, broken placeholders, dropped and runaway text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from entaug.lib.evaluation.results import shown, text_table
from entaug.lib.formats.sources import SourceLine
from entaug.lib.glossary.checking import (
    DROPPED,
    LETTER,
    MISSED,
    PLACEHOLDER,
    RUNAWAY,
    UNTRANSLATED,
    faults,
    lost_sentences,
    size,
    unbroken,
)
from entaug.lib.glossary.matching import TermMatcher, Use, uses_in_line
from entaug.lib.languages import language
from entaug.lib.method.missed import Attempt
from entaug.lib.text.words import counted

_COUNTS = {
    "missed": MISSED,
    "broken_placeholders": PLACEHOLDER,
    "dropped": DROPPED,
    "runaway": RUNAWAY,
    "untranslated": UNTRANSLATED,
    "unknown_letters": LETTER,
}
_LABELS = {
    "accuracy": "Entity accuracy",
    "intact": "Lines that lost nothing, %",
    "missed": "Missed names",
    "broken_placeholders": "Broken placeholders",
    "dropped": "Lines with dropped text",
    "runaway": "Lines that run away",
    "untranslated": "Lines with untranslated text",
    "unknown_letters": "Words with an unknown letter",
}
_LINES_FOR_A_RATIO, _FAULTS_SHOWN = 20, 20


def check(
    lines: Sequence[SourceLine],
    outputs: Mapping[str, list[str]],
    glossary: TermMatcher | None,
    langs: tuple[str, str],
) -> tuple[dict[str, Any], list[Attempt]]:
    """The result, and each mention in the last system's lines, unless its whole sentence was lost."""
    found = [
        uses_in_line(line.text, line.terms, glossary, language(langs[0]), language(langs[1]))
        for line in lines
    ]
    checked = [_system(name, lines, texts, found, langs) for name, texts in outputs.items()]
    systems = [system for system, _ in checked]
    top = {key: systems[0][key] for key in _LABELS} if len(systems) == 1 else {}
    entities = sum(len(uses) for _, uses in found)
    return {**top, "segments": len(lines), "entities": entities, "systems": systems}, checked[-1][1]


def _system(
    name: str,
    lines: Sequence[SourceLine],
    texts: list[str],
    found: Sequence[tuple[TermMatcher | None, list[Use]]],
    langs: tuple[str, str],
) -> tuple[dict[str, Any], list[Attempt]]:
    shares = [
        size(text) / length for line, text in zip(lines, texts, strict=True) if (length := size(line.text))
    ]
    # A system that drops text from most lines must not set the standard.
    usual = min(max(median(shares), 0.6), 1.3) if len(shares) >= _LINES_FOR_A_RATIO else 1
    listed, to_teach, damaged = [], [], 0
    for number, (line, text, (matcher, uses)) in enumerate(zip(lines, texts, found, strict=True), 1):
        places = matcher.translations(uses, text) if matcher else []
        pair = unbroken(line.text, uses), unbroken(text, places)
        own = faults(*pair, langs, usual)
        lost = [] if all(places) else lost_sentences(*pair, langs, usual)
        damaged += bool(own)
        for use, place in zip(uses, places, strict=True):
            if not place:
                own.append((MISSED, use.wanted))
            if place or not any(start <= use.start < end for start, end in lost):
                to_teach.append(Attempt(use.entries[0], bool(place), line.text, text))
        listed += [{"segment": number, "fault": kind, "about": about} for kind, about in own]
    counts, entities = Counter(one["fault"] for one in listed), sum(len(uses) for _, uses in found)
    system = {
        "name": name,
        "accuracy": 100 * (1 - counts[MISSED] / entities) if entities else None,
        "intact": 100 * (1 - damaged / len(lines)),
        **{key: counts[kind] for key, kind in _COUNTS.items()},
        "faults": listed,
    }
    return system, to_teach


def _finding(result: dict[str, Any]) -> str:
    last = result["systems"][-1]
    faulty, lines = len({one["segment"] for one in last["faults"]}), counted(result["segments"], "line")
    if not faulty:
        return (
            f"{last['name']} has no fault in its {lines}, which hold {counted(result['entities'], 'name')}."
        )
    said = f"{last['name']} has a fault in {faulty:,} of {lines}"
    if not last["missed"]:
        return f"{said}."
    said += f", and misses {last['missed']:,} of {counted(result['entities'], 'name')}."
    return f"{said} `entaug translate --dictionary` fixes the missed names."


def as_text(result: dict[str, Any]) -> str:
    systems = result["systems"]
    rows = [[label, *(shown(system[key]) for system in systems)] for key, label in _LABELS.items()]
    parts = [
        f"{_finding(result)} With no reference, only these are checked:",
        text_table(rows, ["", *(system["name"] for system in systems)]),
    ]
    if listed := systems[-1]["faults"]:
        rows = [[one["segment"], one["fault"], one["about"][:80]] for one in listed[:_FAULTS_SHOWN]]
        parts.append(text_table(rows, ["Line", f"Fault in {systems[-1]['name']}", ""]))
    if len(listed) > _FAULTS_SHOWN:
        parts.append(f"--json lists all {len(listed):,}.")
    return "\n\n".join(parts)
