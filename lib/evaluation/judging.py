"""The paper's Table 5: a blind comparison of two systems, and the count of what the judges chose."""

import json
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.evaluation.metrics.agreement import scotts_pi
from entaug.lib.evaluation.results import text_table
from entaug.lib.formats.testsets.answers import Answer, read_answers
from entaug.lib.hashing import fingerprint, hash64
from entaug.lib.storage.location import Location

CHOICES = ("first", "second", "comparable")  # The systems in the order in which they were given.
BETTER = Answer("better", ("A", "B", "same"))
Judges = Mapping[str, Mapping[str, str]]  # Each sheet's answers, by id.
_SAME = {"same", "=", "tie", "equal", "comparable", "both", "neither"}


class Question(NamedTuple):
    id: str
    line: int
    swapped: bool  # Whether A is the second system.


class Key(NamedTuple):
    """What the judges must not see."""

    systems: list[str]
    questions: list[Question]

    def to_bytes(self) -> bytes:
        rows = {q.id: {"segment": q.line + 1, "A": CHOICES[q.swapped]} for q in self.questions}
        content = {"format_version": 1, "systems": self.systems, "rows": rows}
        return json.dumps(content, indent=1, ensure_ascii=False).encode()


def read_key(file: Location) -> Key:
    try:
        content = json.loads(file.read())
        first, second = content["systems"]
        rows = content["rows"].items()
        return Key(
            [first, second],
            [Question(id, r["segment"] - 1, bool(CHOICES[:2].index(r["A"]))) for id, r in rows],
        )
    except (ValueError, KeyError, TypeError, AttributeError):
        raise EntaugError(f"{file} is no key. Give the .key.json that `entaug judge export` wrote.") from None


def draw_questions(outputs: Mapping[str, Sequence[str]], lines: Sequence[int], size: int, seed: int) -> Key:
    """Random lines in a random order. Each system is A on half of them, since judges favour a side."""
    first, second = outputs.values()
    drawn = sorted(lines, key=lambda line: hash64(f"line {line}", seed))[:size]
    swapped = set(sorted(drawn, key=lambda line: hash64(f"side {line}", seed))[::2])
    questions = []
    for line in drawn:
        # An id fits only a key with the same A and B. It starts with a letter, so that it stays text.
        shown = (second[line], first[line]) if line in swapped else (first[line], second[line])
        questions.append(Question(f"s{fingerprint(seed, line, shown)[:12]}", line, line in swapped))
    return Key(list(outputs), questions)


def choices(key: Key, sheet: Location) -> dict[str, str]:
    """Each answered question's choice."""
    swapped = {question.id: question.swapped for question in key.questions}

    def choice(id: str, word: str) -> str | None:
        if word in ("a", "b"):
            return CHOICES[(word == "b") != swapped[id]]
        return CHOICES[2] if word in _SAME else None

    return answered(sheet, BETTER, swapped, choice)


def answered(
    sheet: Location, column: Answer, ids: Container[str], meaning: Callable[[str, str], str | None]
) -> dict[str, str]:
    """By id, what each answer means. `meaning` gets an id and its answer, and gives None for no valid one."""
    found: dict[str, str] = {}
    for row, id, answer in read_answers(sheet, column.name):
        id, word = id.lower(), answer.lower().strip(" .'\"")
        if id not in ids:
            raise EntaugError(
                f"{sheet}, row {row}: the key has no id {id[:40]!r}. Use the key that was exported with this "
                "sheet, and leave the ids as they were."
            )
        if not word:
            continue
        if not (choice := meaning(id, word)):
            raise EntaugError(f"{sheet}, row {row}: the answer is {answer[:40]!r}. Write {column.listed}.")
        if found.setdefault(id, choice) != choice:
            raise EntaugError(f"{sheet}, row {row}: {id} has another answer above. Keep one.")
    if not found:
        raise EntaugError(f"{sheet} has no answer. Write {column.listed} in the column `{column.name}`.")
    return found


def tally(answers: Iterable[str | None], kinds: Sequence[str]) -> dict[str, int]:
    counts = Counter(answers)
    return {kind: counts[kind] for kind in kinds} | {"unanswered": counts[None]}


def agreement(ids: Iterable[str], judges: Judges) -> dict[str, Any]:
    shared = [id for id in ids if all(id in own for own in judges.values())]
    pi = scotts_pi([[own[id] for own in judges.values()] for id in shared])
    return {"answered_by_all": len(shared), "scotts_pi": None if pi is None else 100 * pi}


def with_agreement(table: str, result: dict[str, Any], things: str) -> str:
    if result["scotts_pi"] is None:
        return (
            f"{table}\n\nScott's pi needs two sheets with rows in common, and more than one kind of answer."
        )
    return f"{table}\n\nScott's pi: {result['scotts_pi']:.2f}%, on {result['answered_by_all']} {things}."


def count(key: Key, judges: Judges) -> dict[str, Any]:
    ids = [question.id for question in key.questions]
    return {
        "systems": dict(zip(CHOICES, key.systems, strict=False)),
        "sheets": {name: tally(map(own.get, ids), CHOICES) for name, own in judges.items()},
        "total": tally((own.get(id) for own in judges.values() for id in ids), CHOICES),
        **agreement(ids, judges),
    }


def as_text(result: dict[str, Any]) -> str:
    rows = [[name, *own.values()] for name, own in [*result["sheets"].items(), ("Total", result["total"])]]
    table = text_table(rows, ["", *result["systems"].values(), "Comparable", "Unanswered"])
    return with_agreement(table, result, "sentences")
