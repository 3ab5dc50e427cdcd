"""Names from Wikidata's JSON dump, which has an item on each line."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from entaug.lib.entries import LOC, ORG, PER, WORK, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.glossaries.labels import closeness
from entaug.lib.storage.location import Location

_INSTANCE_OF, _HUMAN = "P31", "Q5"
# One pass cannot follow the tree of classes, so a kind is told by properties that only its items have.
_PROPERTIES = {
    WORK: (
        "P50",
        "P57",
        "P86",
        "P170",
        "P175",
        "P178",
        "P449",
        "P577",
    ),  # Author, director, …, publication date.
    ORG: ("P159", "P452", "P1454"),  # Headquarters, industry, legal form.
    LOC: ("P625",),  # Coordinates.
}
_SETTLED = (
    "P297",
    "P1082",
    "P36",
)  # A country code, a population, a capital. A town may have headquarters too.
_DATES = ("P585", "P580")  # A battle has coordinates too.
# Disambiguation pages, categories, lists, templates and scholarly articles.
_NO_NAMES = {"Q4167410", "Q4167836", "Q13406463", "Q11266439", "Q13442814"}
_KIND = re.compile(rf"{PER}|{LOC}|{ORG}|{WORK}|Q\d+")


def read_names(
    file: Location, langs: tuple[str, str], kinds: Sequence[str], min_links: int
) -> Iterator[Entry]:
    if odd := [kind for kind in kinds if not _KIND.fullmatch(kind)]:
        raise EntaugError(f"--kinds {odd[0]} is not PER, LOC, ORG, WORK or a class such as Q11424.")
    for item in _items(file):
        claims, labels = item.get("claims") or {}, item.get("labels") or {}
        classes = {_class_of(claim) for claim in claims.get(_INSTANCE_OF, ())}
        kind = _kind(classes, claims)
        is_wanted = {kind, *classes}.intersection(kinds) if kinds else kind
        if is_wanted and len(item.get("sitelinks") or ()) >= min_links:
            source, target = (_label(labels, code) for code in langs)
            if source and target:
                yield Entry(source, target, kind or WORK)


def _items(file: Location) -> Iterator[dict[str, Any]]:
    for number, line in enumerate(read_lines(file, Encoding(setting="")), 1):
        if text := line.strip().removeprefix("[").removesuffix("]").removesuffix(","):
            try:
                item = json.loads(text)
                if item["type"] == "item":
                    yield item
            except (ValueError, KeyError, TypeError):
                raise EntaugError(f"{file}, line {number}: not an item of Wikidata's JSON dump.") from None


def _label(labels: dict[str, Any], wanted: str) -> str:
    ranked = ((closeness(code, own["value"], wanted), own["value"]) for code, own in labels.items())
    return str(max((one for one in ranked if one[0]), default=((), ""))[1])


def _class_of(claim: dict[str, Any]) -> str:
    return f"Q{claim['mainsnak'].get('datavalue', {}).get('value', {}).get('numeric-id', '')}"


def _kind(classes: set[str], claims: dict[str, Any]) -> str:
    if classes & _NO_NAMES:
        return ""
    if _HUMAN in classes or not claims.keys().isdisjoint(_SETTLED):
        return PER if _HUMAN in classes else LOC
    kind = next((kind for kind, own in _PROPERTIES.items() if not claims.keys().isdisjoint(own)), "")
    return "" if kind == LOC and not claims.keys().isdisjoint(_DATES) else kind
