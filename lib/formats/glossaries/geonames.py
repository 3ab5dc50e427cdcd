"""Names from GeoNames: a table of places, and the table of their names in each language."""

from collections.abc import Iterator, Sequence

from entaug.lib.entries import LOC, ORG, PER, WORK, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.glossaries.labels import closeness
from entaug.lib.languages import language
from entaug.lib.storage.location import Location

_PLACE_COLUMNS, _NAME_COLUMNS = range(15, 20), range(8, 11)


def read_names(
    places: Location, names: Location, langs: tuple[str, str], kinds: Sequence[str], min_population: int
) -> Iterator[Entry]:
    """Holds only the names in the two languages. A place's main name stands in for its English one."""
    if odd := [kind for kind in kinds if kind in (PER, LOC, ORG, WORK)]:
        raise EntaugError(
            f"--kinds {odd[0]} is for Wikidata. GeoNames takes classes such as P, or codes such as PPLC."
        )
    codes = [language(code).code for code in langs]
    best: dict[tuple[str, int], tuple[tuple[object, ...], str]] = {}
    for _, place, code, name, preferred, _, colloquial, historic, *_ in _rows(
        names, _NAME_COLUMNS, "alternateNames.txt"
    ):
        for side, wanted in enumerate(langs if code and not (colloquial or historic) else ()):
            if near := closeness(code, name, wanted):
                rank = near[0], bool(preferred), *near[1:]
                if (place, side) not in best or rank > best[place, side][0]:
                    best[place, side] = rank, name
    for row in _rows(places, _PLACE_COLUMNS, "table of places"):
        place, main, kind, feature, population = row[0], row[1], row[6], row[7], row[14]
        source, target = (
            best.get((place, side), ((), main * (code == "en")))[1] for side, code in enumerate(codes)
        )
        is_large = not min_population or (population.isdecimal() and int(population) >= min_population)
        if source and target and is_large and (not kinds or kind in kinds or feature in kinds):
            yield Entry(source, target, LOC)


def _rows(file: Location, widths: range, what: str) -> Iterator[list[str]]:
    for number, line in enumerate(read_lines(file, Encoding(setting="")), 1):
        if line.strip():
            row = line.split("\t")
            if len(row) not in widths or not row[0].isdecimal():
                raise EntaugError(f"{file}, line {number}: not a row of GeoNames' {what}.")
            yield row
