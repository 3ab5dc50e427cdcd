"""`entaug glossary`, on Wikidata's and GeoNames' layouts."""

import json

import pytest


def item(labels, *properties, of=0, links=0):
    claims = {name: [] for name in properties} | {
        "P31": [{"mainsnak": {"datavalue": {"value": {"numeric-id": of}}}}]
    }
    labels = {code: {"language": code, "value": text} for code, text in labels.items()}
    return (
        json.dumps(
            {"type": "item", "labels": labels, "claims": claims, "sitelinks": dict.fromkeys(range(links))}
        )
        + ","
    )


@pytest.fixture
def glossary(entaug, tmp_path):
    def run(*flags):
        (tmp_path / "out.tsv").unlink(missing_ok=True)
        entaug("glossary", "--source-lang=en", "--target-lang=fr", "--output", tmp_path / "out.tsv", *flags)
        return [line.replace("\t", "|") for line in (tmp_path / "out.tsv").read_text().splitlines()[1:]]

    return run


def test_wikidata(glossary, write, refusal):
    film = item({"en": "Jaws (film)", "fr": "Les Dents de la mer"}, "P57", of=11424, links=3)
    dump = write(
        "dump.json",
        "[",
        film,
        film,
        item({"mul": "Ada Byron"}, of=5),
        item({"en": "Battle of Sel", "fr": "bataille de Sel"}, "P625", "P585"),
        item({"en": "water", "fr": "eau"}),
        item({"en": "Ghent", "fr": "Gand"}, "P625"),
        item({"en": "Only English"}, "P625")[:-1],
        "]",
    )
    jaws = "Jaws|Les Dents de la mer|WORK"
    assert glossary("--wikidata", dump) == [jaws, "Ada Byron|Ada Byron|PER", "Ghent|Gand|LOC"]
    assert glossary("--wikidata", dump, "--kinds", "q11424,per", "--translated-only") == [jaws]
    assert glossary("--wikidata", dump, "--min-links", 2) == [jaws]
    flags = [
        "glossary",
        "--source-lang=en",
        "--target-lang=fr",
        "--output",
        dump.parent / "new.tsv",
        "--wikidata",
    ]
    assert "line 2: not an item" in refusal(*flags, write("cut.json", film, film[:50]))
    assert not (dump.parent / "new.tsv").exists()


def test_geonames(glossary, write):
    def place(id, name, kind, people):
        return "\t".join([str(id), name, *[""] * 4, kind, "X", *[""] * 6, str(people), *[""] * 4])

    places = write(
        "places.txt", place(1, "Gent", "P", 900), place(2, "Dover", "P", 30), place(3, "Thames", "H", 0)
    )
    rows = [
        "1|fr|Gandavum|||| 1",
        "1|fr|Gan||||",
        "1|fr|Gand|1|||",
        "1|en|Ghent||||",
        "2|fr|Douvres||||",
        "3|fr|Tamise (fleuve)||||",
    ]
    names = write("names.txt", *(f"9|{row}".replace("|", "\t") for row in rows))
    flags = ["--geonames", places, "--alternate-names", names]
    assert glossary(*flags) == ["Ghent|Gand|LOC", "Dover|Douvres|LOC", "Thames|Tamise|LOC"]
    assert glossary(*flags, "--kinds", "P", "--min-population", 100) == ["Ghent|Gand|LOC"]


def test_the_makers_own_files(glossary, data):
    assert "Belgium|Belgique|LOC" in glossary("--wikidata", data / "formats/wikidata/entities.ndjson.gz")
    folder = data / "formats/geonames"
    files = ["--geonames", folder / "cities1000.txt", "--alternate-names", folder / "alternateNames.txt"]
    assert len(glossary(*files, "--target-lang=ru")) > 50


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("zh-CN", "根特"),
        ("zh", "根特"),
        ("zh-TW", "根特區"),
        ("tl", "Gante"),
        ("no", "Gent"),
        ("sr-Latn", "Gan"),
        ("sr", "Ган"),
    ],
)
def test_each_language_gets_its_own_code_and_script(glossary, write, code, expected):
    labels = {"zh": "根特區", "zh-hans": "根特", "tl": "Gante", "nb": "Gent", "sr-el": "Gan", "sr": "Ган"}
    if code == "zh":  # A name in the other script does not serve.
        labels = {"zh": "倫敦", "zh-CN": "根特"}
    dump = write("dump.json", item({"en": "Ghent", **labels}, "P625"))
    places = write("places.txt", "\t".join(["1", "Ghent", *[""] * 17]))
    names = write("names.txt", *(f"9\t1\t{own}\t{name}\t\t\t\t" for own, name in labels.items()))
    for source in (["--wikidata", dump], ["--geonames", places, "--alternate-names", names]):
        assert glossary(*source, f"--target-lang={code}") == [f"Ghent|{expected}|LOC"]
