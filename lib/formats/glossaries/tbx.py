"""TBX term bases: that of 2008, and that of 2019 in both of its styles."""

import re
from collections.abc import Callable, Iterator

from entaug.lib.formats.common.elements import Element, elements, language_of, name_of, text_of
from entaug.lib.formats.common.units import Unit
from entaug.lib.storage.location import Location

_CODES = frozenset({"bpt", "ept", "ph", "sc", "ec"})
_STATUS = re.compile("status|normativeAuthorization", re.IGNORECASE)
_FORBIDDEN = re.compile("deprecated|superseded|obsolete|not ?recommended|forbidden", re.IGNORECASE)
_TAG = re.compile("(?:entity ?)?type|tag|category", re.IGNORECASE)


def read_units(file: Location) -> Iterator[Unit]:
    for entry in elements(file, "termEntry", "conceptEntry"):
        texts = [
            (language_of(section), text_of(term, _CODES))
            for section in entry.iter("{*}langSet", "{*}langSec")
            for term in section.iter("{*}term")
            if not any(
                map(
                    _FORBIDDEN.match,
                    _notes(next(term.iterancestors("{*}ntig"), term.getparent()), _STATUS.search),
                )
            )
        ]
        yield Unit(entry.sourceline, texts, next(_notes(entry, _TAG.fullmatch), ""))


def _notes(element: Element, is_wanted: Callable[[str], object]) -> Iterator[str]:
    """A note's kind is its `type` in one style, and its own name in the other."""
    return (text_of(note) for note in element.iter() if is_wanted(note.get("type") or name_of(note)))
