"""The entries that a model gets wrong, the costliest first: a glossary to translate with, or to teach."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import partial_ratio_alignment

from entaug.lib.entries import Entry
from entaug.lib.formats.common.cells import escape, tsv_bytes
from entaug.lib.method.sizes import ONCE_IS_CHANCE

COLUMNS = ("source", "target", "tag", "count", "model_accuracy", "model_writes", "example")
# The example may be a sentence that the name has borrowed. The pair is its own.
SHOWN = (*COLUMNS, "example_output", "pair_source", "pair_target")
Row = dict[str, Any]
MOST_RIGHT = 0.5
_LEAST_SHARE = 0.45  # Of a name's occurrences. A glossary would force a rarer translation on all the others.
_CAUTION = 3  # A wrong entry looks missed too, so its cost is multiplied by its certainty to this power.
SURE_COUNT = 5  # So many pairs agree by no accident.
_USUAL_RATIO = 0.7  # Of the shorter side's length to the longer's.
_ALIKE = 60  # Of 100.
_WORD = re.compile(r"\w")


def missed_entries(entities: pa.Table) -> list[Row]:
    """A name is there once, with its commonest translation."""
    name, accuracy = entities["name"].to_numpy(), entities["model_accuracy"].fill_null(1).to_numpy()
    by_name = np.lexsort((-entities["count"].to_numpy(), name))
    usual = by_name[np.unique(name[by_name], return_index=True)[1]]
    columns = ["entity", *SHOWN, "mined", "ordinary", "certainty"]
    is_unsteady = entities["mined"].to_numpy() & (
        entities["count"].to_numpy() < _LEAST_SHARE * entities["occurrences"].to_numpy()
    )
    rows = entities.select(columns).take(usual[(accuracy[usual] <= MOST_RIGHT) & ~is_unsteady[usual]])
    sources, targets = (
        set(entities[side].filter(pc.is_in(entities[side], rows[column].combine_chunks())).to_pylist())
        for side, column in (("source", "target"), ("target", "model_writes"))
    )
    return [
        row
        for row in rows.to_pylist()
        if not (
            row["mined"]
            and (_is_a_slip(row, sources) or _has_wrong_edges(row, targets) or _is_a_synonym(row))
        )
    ]


def _is_a_synonym(row: Row) -> bool:
    """A common word has some, so it must be steady, and missed each time for a word that is quite unlike."""
    is_missed = row["count"] >= SURE_COUNT and not row["model_accuracy"] and _distance(row) > 1 - _ALIKE / 100
    return bool(row["ordinary"] and not is_missed)


def costliest_first(rows: Iterable[Row]) -> list[Row]:
    """By the mentions that will go wrong in new text, and how wrong they go."""

    def cost(row: Row) -> float:
        wrong = (row["count"] - ONCE_IS_CHANCE) * (1 - row["model_accuracy"])
        return float(wrong * max(_distance(row), 0.1) * (row["certainty"] * _proportion(row)) ** _CAUTION)

    return sorted(rows, key=cost, reverse=True)


def _proportion(row: Row) -> float:
    """Below 1 for a rare entry whose sides differ much in length: a few pairs may agree on too much or too little."""
    source, target = (anyascii(row[side]) for side in ("source", "target"))
    ratio = min(len(source), len(target)) / max(len(source), len(target), 1)
    has_more_words = len(target.split()) > len(source.split()) + 1
    return (
        1.0
        if row["count"] >= SURE_COUNT
        else min(ratio / _USUAL_RATIO, _USUAL_RATIO if has_more_words else 1)
    )


def _distance(row: Row) -> float:
    return OSA.normalized_distance(_bare(row["model_writes"]), _bare(row["target"]))


def _is_a_slip(row: Row, names: set[str]) -> bool:
    """A corpus is loose with accents and capitals, and has typos where the model rightly keeps a name: Vodaphone."""
    source, target, written = (_bare(row[column]) for column in ("source", "target", "model_writes"))
    is_doubtful = row["target"] in names or (row["count"] < SURE_COUNT and row["target"].isascii())
    is_a_typo = OSA.distance(source, target) <= 2 and not set(source).isdisjoint(target)
    return target == written or (written == source and is_doubtful and is_a_typo)


def _has_wrong_edges(row: Row, translations: set[str]) -> bool:
    """The model's spelling with a word more (Verein Nima), or the start of one that the corpus has too (US, USA)."""
    target, written = row["target"], row["model_writes"]
    is_kept = written == row["source"] and re.search(rf"\b{re.escape(written)}\b", target.replace("-", " "))
    return bool(is_kept or target.count('"') % 2 or (written in translations and written.startswith(target)))


def _bare(name: str) -> str:
    """Without capitals, punctuation and the accents of Latin letters. Other scripts stay: Boston is not Бостон."""
    letters = (anyascii(one) if "LATIN" in unicodedata.name(one, "") else one for one in name.lower())
    return "".join(filter(str.isalnum, "".join(letters)))


class Attempt(NamedTuple):
    """One mention in a test set, and a system's translation of its line."""

    entry: Entry
    is_right: bool
    source: str
    output: str


def missed_in(attempts: Iterable[Attempt]) -> list[Row]:
    """Each entry that was missed at all, the most often missed first."""
    by_entry = defaultdict(list)
    for one in attempts:
        by_entry[one.entry[:3]].append(one)
    rows = []
    for entry, own in by_entry.items():
        if wrong := [one for one in own if not one.is_right]:
            shown = min(wrong, key=lambda one: len(one.source))
            cells = len(own), round(1 - len(wrong) / len(own), 2), written_for(*entry[:2], shown.output)
            rows.append((len(wrong), dict(zip(COLUMNS, (*entry, *cells, shown.source), strict=True))))
    return [row for _, row in sorted(rows, key=lambda one: -one[0])]


def written_for(name: str, translation: str, output: str) -> str:
    """The name itself if the output has it, or else the words most like `translation`, if any are."""
    if name in output:
        return name
    if not (found := partial_ratio_alignment(translation.lower(), output.lower(), score_cutoff=_ALIKE)):
        return ""
    start, end = found.dest_start, min(found.dest_end, len(output))
    while start and _WORD.match(output, start) and _WORD.match(output, start - 1):
        start -= 1
    while end and _WORD.match(output, end - 1) and _WORD.match(output, end):
        end += 1
    return output[start:end].strip(" ,.?!")


def missed_bytes(rows: list[Row], columns: Sequence[str] = COLUMNS) -> bytes:
    cells = ([escape(" ".join(str(row[column]).split())) for column in columns] for row in rows)
    return tsv_bytes([columns, *cells])
