"""TMX, versions 1.1 to 1.4."""

from collections.abc import Iterator

from entaug.lib.formats.common.elements import elements, language_of, text_of
from entaug.lib.formats.common.units import Unit
from entaug.lib.storage.location import Location

_CODES = frozenset({"bpt", "ept", "it", "ph", "ut"})  # They hold the original's markup. <hi> holds text.


def read_units(file: Location) -> Iterator[Unit]:
    for unit in elements(file, "tu"):
        texts = [(language_of(seg.getparent()), text_of(seg, _CODES)) for seg in unit.iter("{*}seg")]
        yield Unit(unit.sourceline, texts)
