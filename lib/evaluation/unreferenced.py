"""Checking outputs that have no reference: the faults of each line, and their counts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from entaug.lib.evaluation.results import shown, text_table
from entaug.lib.formats.sources import SourceLine
from entaug.lib.glossary import checking
from entaug.lib.glossary.forbidden import ForbiddenWords
from entaug.lib.glossary.lengths import lost_sentences
from entaug.lib.languages import language
from entaug.lib.matching.terms import TermMatcher, Use, uses_in_line
from entaug.lib.method.missed import Attempt
from entaug.lib.text.words import counted

# Each count's key, the fault that it counts, and its label.
_COUNTS = {
    "missed": (checking.MISSED, "Missed names"),
    "forbidden": (checking.FORBIDDEN, "Forbidden words"),
    "broken_placeholders": (checking.PLACEHOLDER, "Broken placeholders"),
    "changed_numbers": (checking.NUMBER, "Changed numbers"),
    "dropped": (checking.DROPPED, "Lines with dropped text"),
    "runaway": (checking.RUNAWAY, "Lines that run away"),
    "untranslated": (checking.UNTRANSLATED, "Lines with untranslated text"),
    "wrong_language": (checking.LANGUAGE, "Lines in another language"),
    "unknown_letters": (checking.LETTER, "Words with an unknown letter"),
}
_LABELS = {
    "accuracy": "Entity accuracy",
    "intact": "Lines with no other fault, %",
    **{key: label for key, (_, label) in _COUNTS.items()},
}
_FAULTS_SHOWN = 20


def check(
    lines: Sequence[SourceLine],
    outputs: Mapping[str, list[str]],
    glossary: TermMatcher | None,
    forbidden: ForbiddenWords,
    langs: tuple[str, str],
) -> tuple[dict[str, Any], list[Attempt]]:
    """The result, and each mention in the last system's lines, unless its whole sentence was lost."""
    found = [
        (None, []) if line.is_code else uses_in_line(line.text, line.terms, glossary, *map(language, langs))
        for line in lines
    ]
    checked = [_system(name, lines, texts, found, forbidden, langs) for name, texts in outputs.items()]
    systems = [system for system, _ in checked]
    top = {key: systems[0][key] for key in _LABELS} if len(systems) == 1 else {}
    entities = sum(len(uses) for _, uses in found)
    return {**top, "segments": len(lines), "entities": entities, "systems": systems}, checked[-1][1]


def _system(
    name: str,
    lines: Sequence[SourceLine],
    texts: list[str],
    found: Sequence[tuple[TermMatcher | None, list[Use]]],
    forbidden: ForbiddenWords,
    langs: tuple[str, str],
) -> tuple[dict[str, Any], list[Attempt]]:
    listed, to_teach, damaged = [], [], 0
    for number, (line, text, (matcher, uses)) in enumerate(zip(lines, texts, found, strict=True), 1):
        places = matcher.translations(uses, text) if matcher else []
        if line.is_code:
            own = [(checking.PLACEHOLDER, line.text)] * (text != line.text)
        else:
            own = checking.faults(line.text, text, langs, uses, places) + forbidden.faults(line.text, text)
        pair = checking.unbroken(line.text, uses), checking.unbroken(text, places)
        lost = {at for span in (() if all(places) else lost_sentences(*pair, langs)) for at in range(*span)}
        damaged += bool(own)
        for use, place in zip(uses, places, strict=True):
            if not place:
                own.append((checking.MISSED, use.wanted))
            if place or use.start not in lost:
                to_teach.append(Attempt(use.entries[0], bool(place), line.text, text))
        listed += [{"segment": number, "fault": kind, "about": about} for kind, about in own]
    counts, entities = Counter(one["fault"] for one in listed), sum(len(uses) for _, uses in found)
    system = {
        "name": name,
        "accuracy": 100 * (1 - counts[checking.MISSED] / entities) if entities else None,
        "intact": 100 * (1 - damaged / len(lines)),
        **{key: counts[kind] for key, (kind, _) in _COUNTS.items()},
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
