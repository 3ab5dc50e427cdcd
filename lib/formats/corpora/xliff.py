"""XLIFF 1.1, 1.2 and 2."""

from collections.abc import Iterator

from entaug.lib.formats.common.elements import Element, elements, language_of, text_of
from entaug.lib.formats.common.units import Unit
from entaug.lib.storage.location import Location

# <g>, <pc> and <mrk> hold text.
_CODES = frozenset({"bpt", "ept", "it", "ph", "x", "bx", "ex", "sc", "ec", "sm", "em"})


def read_units(file: Location) -> Iterator[Unit]:
    for unit in elements(file, "trans-unit", "segment"):
        # Children only: <alt-trans> has suggestions, with a source and a target of its own.
        source, target = unit.find("{*}source"), unit.find("{*}target")
        if source is None:
            continue
        langs = (
            _language(unit, source, "source-language", "srcLang"),
            _language(unit, target, "target-language", "trgLang"),
        )
        own = text_of(source, _CODES)
        if target is None or (_is_untranslated(unit, target) and text_of(target, _CODES) == own):
            yield Unit(unit.sourceline, [(langs[0], own)])
            continue
        sources, targets = _sentences(unit.find("{*}seg-source")), _sentences(target)
        both = [(mark, targets.get(key)) for key, mark in sources.items()] if targets else []
        for sides in both or [(source, target)]:
            texts = ["" if side is None else text_of(side, _CODES) for side in sides]
            yield Unit(unit.sourceline, list(zip(langs, texts, strict=True)))


def _is_untranslated(unit: Element, target: Element) -> bool:
    """Tools fill the target of such a unit with a copy of its source."""
    states = {unit.get("state"), target.get("state")}
    return unit.get("translate") == "no" or bool(states & {"new", "initial", "needs-translation"})


def _language(unit: Element, side: Element | None, *attributes: str) -> str:
    declared = (outer.get(name) for outer in unit.iterancestors() for name in attributes)
    return next(filter(None, declared), "" if side is None else language_of(side))


def _sentences(side: Element | None) -> dict[str, Element]:
    """XLIFF 1.2 marks the sentences of a paragraph, by ids that the two sides share."""
    marks = () if side is None else side.iter("{*}mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}
