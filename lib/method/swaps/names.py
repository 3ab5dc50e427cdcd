"""Rows of the entity table as the grammar sees them: each name with its kind, its habits and its forms."""

import json
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

import pyarrow as pa

from entaug.lib.entries import LOC, ORG, TERM, WORK
from entaug.lib.forms import Form, forms_cell
from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import DESCRIBED, TITLE, Name
from entaug.lib.matching.exact import inflecting_side, listed_forms
from entaug.lib.method.swaps.borrowing import kind_of, kind_of_entry
from entaug.lib.method.swaps.guesses import shows_article
from entaug.lib.method.swaps.hosts import Entity
from entaug.lib.rows import rows_of

_COLUMNS = ("source", "target", "tag", "usage", "forms")
Languages = tuple[Language, Language]


def entity_by_row(
    entities: pa.Table, languages: Languages, borrowers: bool = False
) -> Callable[[int], Entity]:
    """Each is worked out when first asked for."""
    columns = [entities[name] for name in _COLUMNS]
    return cache(lambda row: _entity(languages, borrowers, *(column[row].as_py() for column in columns)))


@lru_cache(1 << 14)  # The same frequent names own most hosts in every pool.
def _entity(
    languages: Languages, is_borrower: bool, source: str, target: str, tag: str, usage: str, forms: str
) -> Entity:
    votes, listed = json.loads(usage), listed_forms(forms, source, target, languages)
    if DESCRIBED in votes[0]:  # A guard takes an article as a club does.
        tag, is_borrower = LOC if kind_of(tag) == LOC else ORG, True
    elif is_borrower:
        tag = kind_of_entry(source, target, tag)
    elif tag != TERM and kind_of(tag) != WORK:
        tag = kind_of(tag)  # GPE and City are used as LOC is.
    names = [
        Name(text, tag, language.habit(text, own), is_borrower)
        for text, language, own in zip((source, target), languages, votes, strict=True)
    ]
    names = list(Entity(*names).readable)
    gender = Entity(*names).gender
    for at, language in enumerate(languages):
        if language.inflects:
            names[at] = language.inflected(names[at], votes[at], listed[at], gender)
    entity = Entity(*names)
    return (as_title(entity, languages) or entity) if TITLE in votes[0] and not forms else entity


def as_title(entity: Entity, languages: Languages) -> Entity | None:
    source, target = (language.as_title(name) for language, name in zip(languages, entity, strict=True))
    return Entity(source, target) if source and target else None


def shown_forms(entities: pa.Table, languages: Languages) -> Iterator[str]:
    """For each row, the cell of its sure forms, and of any others that were listed."""
    inflects = any(language.inflects for language in languages)
    for *row, count, planned in rows_of(entities, *_COLUMNS, "count", "planned"):
        source, target, _, usage, cell = row
        if not (inflects and (count or planned)):  # No other name's forms are worked out.
            yield cell
            continue
        sides: list[list[Form]] = []
        listed = listed_forms(cell, source, target, languages)
        names = _entity(languages, False, *row)
        for language, name, own, votes in zip(languages, names, listed, json.loads(usage), strict=True):
            sure = language.shown_forms(name)
            # An article that the corpus does not show is guessed later, and must not come back as the user's word.
            sure = [] if language.has_noun_genders and not shows_article(votes) else sure
            sides.append(sure + [form for form in own if all(form.text != one.text for one in sure)])
        yield forms_cell(sides, source, target, inflecting_side(languages))
