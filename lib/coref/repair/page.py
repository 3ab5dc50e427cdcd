"""The page of `entaug coref repair`: source and translation side by side, with each edit and its reason."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from entaug.lib.coref.repair.document import Draft, Repaired
from entaug.lib.report.page import templates

MAX_SENTENCES = 5000  # edits.jsonl has every edit.
_COLOURS = 6


class _Row(NamedTuple):
    line: int
    source: list[tuple[str, int | None]]  # Pieces of text, each with its chain's colour.
    target: list[tuple[str, str]]  # Pieces of text before and after.
    edits: list[tuple[dict[str, Any], int]]


def render_edits(drafts: Sequence[Draft], repaired: Sequence[Repaired]) -> str:
    changed = [(draft, result) for draft, result in zip(drafts, repaired, strict=True) if result.edits]
    shown, room = [], MAX_SENTENCES
    for draft, result in changed:
        if room > 0:
            shown.append((draft.id, list(_rows(draft, result))[:room]))
        room -= len(draft.source)
    kinds = Counter(edit["kind"] for result in repaired for edit in result.edits)
    page = templates().get_template("coref.html")
    return page.render(
        documents=len(drafts),
        changed=len(changed),
        kinds=kinds,
        shown=shown,
        is_cut=room < 0,
        limit=MAX_SENTENCES,
    )


def _rows(draft: Draft, result: Repaired) -> Iterator[_Row]:
    colours: dict[tuple[int, int], int] = {}  # By a chain's first mention.
    edits, marks = defaultdict(list), defaultdict[int, dict[tuple[int, int], int]](dict)
    for edit in result.edits:
        first = edit["chain"][0]
        colour = colours.setdefault((first["line"], first["start"]), len(colours) % _COLOURS)
        edits[edit["line"]].append((edit, colour))
        for mention in edit["chain"]:
            marks[mention["line"]][mention["start"], mention["end"]] = colour
    for line, source, nbest, new in zip(
        draft.lines, draft.source, draft.nbest, result.translation, strict=True
    ):
        yield _Row(
            line + 1, list(_marked(source, marks[line + 1])), _changes(nbest[0].text, new), edits[line + 1]
        )


def _marked(text: str, marks: dict[tuple[int, int], int]) -> Iterator[tuple[str, int | None]]:
    at = 0
    for (start, end), colour in sorted(marks.items()):
        if start >= at:
            yield from (
                (text[at:start], None),
                (text[start:end] or "∅", colour),
                ("" if end > start else " ", None),
            )
            at = end
    yield text[at:], None


def _changes(old: str, new: str) -> list[tuple[str, str]]:
    if old == new:
        return [(old, new)]
    before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
    steps = difflib.SequenceMatcher(str.isspace, before, after, autojunk=False).get_opcodes()
    return [("".join(before[a:b]), "".join(after[c:d])) for _, a, b, c, d in steps]
