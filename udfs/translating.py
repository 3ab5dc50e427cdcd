"""Translating on the executors: a column of lines at a time."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

import pandas as pd

from entaug.lib.documents.grouping import whole_documents, with_ids
from entaug.lib.documents.loading import line_translator
from entaug.lib.entries import Entry
from entaug.lib.formats.given import line_terms
from entaug.lib.formats.readers import check_length
from entaug.lib.formats.sources import SourceLine
from entaug.lib.matching.terms import TermMatcher, matcher_of
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.translating.lines import LineTranslator
from entaug.udfs import models

RESULT = (
    "translation string, entries array<struct<source: string, target: string>>, changed boolean, "
    "faults array<struct<fault: string, about: string>>, "
    "edits array<struct<kind: string, old: string, new: string, reason: string>>, strategies array<string>"
)


@dataclass(frozen=True)
class ShippedGlossary:
    key: str  # A hash of the entries, by which a worker knows those that it has indexed.
    entries: list[Entry] = field(compare=False)


@dataclass(frozen=True)
class Translating:
    model: ChosenDecoder
    glossary: ShippedGlossary
    beam: int
    has_documents: bool


@lru_cache(1)
def _translator(model: ChosenDecoder, beam: int, has_documents: bool, gpu: int | None) -> LineTranslator:
    """An executor that cannot reach the driver's copy finds the model by its name. Another GPU has another copy."""
    own = model if model.files.folder.exists() else ChosenDecoder.find(model.how)
    return line_translator(models.decoder(own), model.langs, beam, has_documents)


@lru_cache(1)
def _matcher(glossary: ShippedGlossary, langs: tuple[str, str]) -> TermMatcher | None:
    return matcher_of(glossary.entries, langs)


def translate_batches(
    how: Translating, columns: Iterator[tuple[pd.Series, pd.Series]]
) -> Iterator[pd.DataFrame]:
    """The columns are the sources, and their terms as JSON. A null source gives a null translation."""
    for texts, terms in columns:
        rows = [
            (None if pd.isna(text) else text, own)
            for text, own in zip(texts, terms.fillna("null"), strict=True)
        ]
        yield pd.DataFrame(_translated(how, rows, [None] * len(rows)))


def translate_documents(how: Translating, column: Iterator[pd.Series]) -> Iterator[pd.Series]:
    """Each row is a document, as JSON: its lines in order, each with `text` and `terms`. So is each result."""
    for cells in column:
        documents = list(map(json.loads, cells))
        rows = [(one.get("text"), one.get("terms", "null")) for own in documents for one in own]
        found = iter(_translated(how, rows, [at for at, own in enumerate(documents) for _ in own]))
        yield pd.Series([json.dumps(list(islice(found, len(own)))) for own in documents])


def _translated(
    how: Translating, rows: list[tuple[str | None, str]], ids: Sequence[object]
) -> list[dict[str, Any]]:
    translator = _translator(how.model, how.beam, how.has_documents, models.assigned_gpu())
    lines = [SourceLine(text or "", line_terms(json.loads(terms))) for text, terms in rows]
    check_length("A partition", (line.text for line in lines))
    matcher = _matcher(how.glossary, how.model.langs)
    found = (
        one for batch in whole_documents(with_ids(lines, ids)) for one in translator.translate(batch, matcher)
    )
    return [
        {
            "translation": None if text is None else one.text,
            "entries": [{"source": source, "target": target} for source, target in one.terms],
            "changed": one.is_changed,
            "faults": [{"fault": kind, "about": about} for kind, about in one.faults],
            "edits": [edit._asdict() for edit in one.edits],
            "strategies": list(one.strategies),
        }
        for (text, _), one in zip(rows, found, strict=True)
    ]
