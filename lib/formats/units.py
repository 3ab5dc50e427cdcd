"""Units of a translation memory or a term base: texts in any number of languages, of which two are wanted."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.glossary import GlossaryRow, clean
from entaug.lib.formats.language_names import best_fits, language_named
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location

_LEFT_OUT = b"units_left_out"


class Unit(NamedTuple):
    line: int
    texts: list[tuple[str, str]]  # Each after its language, as the file spells that.
    tag: str = ""


def _sides(
    file: Location, units: Iterable[Unit], langs: tuple[str, str]
) -> Iterator[tuple[Unit, list[str], list[str]]]:
    """Each unit with its texts in either language. It is an error if none has both."""
    seen: dict[str, None] = {}
    has_pair = False
    for unit in units:
        codes = tuple(code for code, _ in unit.texts)
        try:
            places = _places(codes, langs)
        except ValueError as error:
            raise EntaugError(f"{file}, line {unit.line}: {error}") from None
        sources, targets = ([unit.texts[at][1] for at in side if unit.texts[at][1]] for side in places)
        if not has_pair:
            has_pair = bool(sources and targets)
            seen.update(dict.fromkeys(code or "an unnamed language" for code, text in unit.texts if text))
        yield unit, sources, targets
    if not has_pair:
        raise EntaugError(
            f"{file} has no unit with text in both {langs[0]} and {langs[1]}. "
            + (
                f"It has {', '.join(seen)[:200]}. Check the two language codes."
                if seen
                else "It holds no text."
            )
        )


@lru_cache(256)
def _places(codes: tuple[str, ...], langs: tuple[str, str]) -> tuple[list[int], list[int]]:
    tags = [language_named(code) or language_named(code.partition("-")[0]) for code in codes]
    sides = best_fits(tags, langs)
    if codes[1:] == ("",) and any(sides):  # XLIFF 1.2 need not name its target's language.
        return ([0], [1]) if sides[0] else ([1], [0])
    for code, side in zip(langs, sides, strict=True):
        if len(variants := sorted({tags[at] for at in side})) > 1:
            raise ValueError(
                f"{' and '.join(variants)} both fit the language {code}. Give one of them as its code."
            )
    return sides


def pairs_of(file: Location, units: Iterable[Unit], columns: Columns) -> Iterator[pa.Table]:
    """A unit that lacks a side is no pair. Of several translations, the first is taken."""
    for batch in batches(_sides(file, units, columns.langs)):
        whole = [(sources[0], targets[0]) for _, sources, targets in batch if sources and targets]
        sides = [pa.array([pair[at] for pair in whole], pa.string()) for at in (0, 1)]
        names = [columns.source[0], columns.target[0]]
        yield pa.table(sides, names=names, metadata={_LEFT_OUT: str(len(batch) - len(whole))})


def units_left_out(table: pa.Table) -> int:
    """How many units the reader of a table passed over, since they lack a side."""
    return int((table.schema.metadata or {}).get(_LEFT_OUT, 0))


def terms_of(file: Location, units: Iterable[Unit], columns: Columns) -> Iterator[GlossaryRow]:
    """Each of a unit's source terms with each of its translations."""
    for unit, sources, targets in _sides(file, units, columns.langs):
        for source in sources or [""]:
            for target in targets or [""]:
                yield GlossaryRow(unit.line, clean(source), clean(target), unit.tag)
