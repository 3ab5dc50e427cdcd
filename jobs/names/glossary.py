"""A glossary from Wikidata or GeoNames."""

import re
from collections.abc import Iterator

from entaug.conf.names import GlossarySettings
from entaug.lib.entries import MAX_NAME_LENGTH, Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.glossaries import geonames, wikidata
from entaug.lib.formats.teaching import glossary_bytes
from entaug.lib.hashing import pair_hash
from entaug.lib.languages import language
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location

_QUALIFIER = re.compile(r"(?: \(|（)[^()（）]*[)）]$")  # Mercury (planet).


def command(settings: GlossarySettings) -> str:
    settings.require("source_lang", "target_lang", "output")
    output, count = Location.of(settings.output), 0
    if output.exists():
        raise EntaugError(f"{output} exists. Delete it, or choose another --output.")
    with output.create() as stream:
        for batch in batches(_cleaned(_read(settings), settings.translated_only)):
            data = glossary_bytes(batch)
            stream.write(data.partition(b"\n")[2] if count else data)
            count += len(batch)
        if not count:
            raise EntaugError(
                f"No name of the chosen kinds has a form in both {settings.source_lang} and {settings.target_lang}."
            )
    return f"{count:,} entries are in {output}. Pass it as --teach or --dictionary."


def _read(s: GlossarySettings) -> Iterator[Entry]:
    langs, kinds = (s.source_lang, s.target_lang), " ".join(s.kinds).replace(",", " ").upper().split()
    for code in langs:
        language(code)
    if bool(s.wikidata) == bool(s.geonames):
        raise EntaugError("Give either --wikidata, or --geonames with --alternate-names.")
    if s.wikidata:
        return wikidata.read_names(Location.of(s.wikidata), langs, kinds, s.min_links)
    s.require("alternate_names")
    return geonames.read_names(
        Location.of(s.geonames), Location.of(s.alternate_names), langs, kinds, s.min_population
    )


def _cleaned(entries: Iterator[Entry], translated_only: bool) -> Iterator[Entry]:
    """Without a title's qualifier, and each entry once."""
    seen: set[int] = set()
    for entry in entries:
        source, target = (" ".join(_QUALIFIER.sub("", name).split()) for name in entry[:2])
        fits = all(0 < len(name) <= MAX_NAME_LENGTH for name in (source, target))
        if (
            fits
            and not (translated_only and source == target)
            and (key := pair_hash(source, target)) not in seen
        ):
            seen.add(key)
            yield Entry(source, target, entry.tag)
