"""The settings of `entaug preview` and `entaug glossary`."""

from dataclasses import dataclass

from entaug.conf.declaring import Declared, number, setting, switch, text, texts


@dataclass(frozen=True, kw_only=True)
class PreviewSettings(Declared):
    output: str = setting("", text, "OUT", "the --output of `entaug augment`")
    name: str = setting("", text, "NAME", "the name, in either language")
    pairs: int = setting(5, number(int, 0), "N", "how many of its pairs to show")


@dataclass(frozen=True, kw_only=True)
class GlossarySettings(Declared):
    wikidata: str = setting("", text, "F", "Wikidata's JSON dump, or part of it; it may be compressed")
    geonames: str = setting(
        "", text, "F", "or a table of GeoNames, such as cities1000.txt or allCountries.txt"
    )
    alternate_names: str = setting("", text, "F", "with --geonames, its alternateNames.txt")
    source_lang: str = setting("", text, "CODE", "the source language, such as en")
    target_lang: str = setting("", text, "CODE", "the target language, such as fr")
    kinds: tuple[str, ...] = setting(
        (),
        texts,
        "KIND",
        "for Wikidata PER, LOC, ORG, WORK or a class such as Q11424; for GeoNames P, A, PPLC, …",
    )
    min_links: int = setting(0, number(int, 0), "N", "the fewest Wikipedia articles on a Wikidata item")
    min_population: int = setting(0, number(int, 0), "N", "the least population of a GeoNames place")
    translated_only: bool = setting(False, switch, "", "leave out names that are the same in both languages")
    output: str = setting("", text, "F", "the glossary, as TSV")
