"""All that needs t5-small is in this file, so that one worker converts and loads it."""

import bz2
import csv
import gzip
import json
import lzma
import os
import re
import subprocess
import sys

import pandas as pd
import pyarrow as pa
import pytest

import entaug
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.scoring import Scoring
from entaug.lib.translating.lines import LineTranslator

pytestmark = pytest.mark.download
PREFIX = "translate English to German: "


@pytest.fixture
def flags(served):
    return [
        "translate",
        "--model",
        served,
        "--model-prefix",
        PREFIX,
        "--source-lang",
        "en",
        "--target-lang",
        "de",
    ]


def test_every_sentence_of_a_line_is_translated(translate):
    lines = (
        "The shop opens at ten. It sells bread. Children get a cake. The owner is from Hamburg. "
        "She has a dog. It is old.",
        "He said “Wait here. The train is late. We have time.” Then he bought a book.",
        "Thank you! Write to me. Goodbye!",
    )
    found = translate("de", *lines)
    assert [len(re.findall("[.!]", one.text)) for one in found] == [6, 4, 3]
    assert all(word in found[0].text for word in ("Brot", "Hamburg", "Hund"))
    assert not any(one.faults for one in found)


def test_a_sentence_past_the_models_length_is_translated_in_parts(translate):
    cities = (
        "Berlin",
        "Paris",
        "London",
        "Madrid",
        "Oslo",
        "Dublin",
        "Hamburg",
        "Boston",
        "Chicago",
        "Sydney",
    )
    clauses = (
        f"in {1900 + n} the company opened a new office in {city}" for n, city in enumerate(cities * 3)
    )
    (found,) = translate("de", ", and ".join(clauses))
    assert all(str(1900 + n) in found.text for n in range(30))


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Dear {user}, your {0} files are ready.", ["{user}", "{0}"]),
        ("Press <em>Delete</em> to remove %(count)d files.", ["<em>", "</em>", "%(count)d"]),
        ('<p>Read <a href="/a?b=1">the terms</a> first.</p>', ["<p>", '<a href="/a?b=1">', "</a>", "</p>"]),
        ("The log is in D:\\Data\\Logs or in /var/log/app.", ["D:\\Data\\Logs", "/var/log/app"]),
        ("Ms Kovačević drove from Århus to Gdańsk.", ["Kovačević", "Århus", "Gdańsk"]),
        ("It weighs ~3 kg and covers 4 m² 🙂", ["~3", "²", "🙂"]),
        (
            "Write to ann@example.org or see https://example.org/a_b.",
            ["ann@example.org", "https://example.org/a_b"],
        ),
        ("$unit.name| gains $gold gold.", ["$unit.name|", "$gold"]),
        ("Salt &amp; pepper are free.", ["&amp;"]),
        ("See ![a red car](img/car.png) and the house.", [" ![", "](img/car.png)"]),
        (
            "Run <code>start house</code> with --user for {first name}.",
            ["<code>start house</code>", "--user", "{first name}"],
        ),
        ("This is ***very*** important.", ["***s", "r***"]),
        ("{n} files deleted", ["{n} D"]),
        ("Pay %.2lf to [payee] by {0:dd MMM}.", ["%.2lf"]),
        ("The %s team's %s car is red, and the {} boy's {} dog.", ["%s", "%s", "{}", "{}"]),
        (r"{\an2}The house is red.\NThe car is blue.", [r"{\an2}Das Haus", r"\NDas Auto"]),
        ("%1$sRead the book%2$s today.", ["%1$sLes", "Buch%2$s"]),
        (r"He said \"house\" to me.", [r"\"Haus\""]),
        ("Buy:\n- red wine\n- bread\r\nmilk", ["\n- Rot", "\n- Brot\r\nMilch"]),
        ("We ate a piñata cake.", ["ñata"]),
    ],
)
def test_placeholders_and_rare_letters_come_through_in_order(translate, line, kept):
    (found,) = translate("de", line)
    assert re.search(".*".join(map(re.escape, kept)), found.text), found.text
    assert found.text != line
    assert not found.faults


def test_like_variables_never_change_places(translate):
    numbered, plain = translate("fr", "The {0} team's {1} car is red.", "The %s team's %s car is red.")
    assert numbered.text.index("{1}") < numbered.text.index("{0}")
    assert plain.text != numbered.text.format("%s", "%s")
    assert plain.text.count("%s") == 2


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (
            "We have {n, plural, one {# dog} other {# dogs}}.",
            r"Wir haben {n, plural, one {# Hund} other {# Hunde}}",
        ),
        ("&Close the book", r"^S&chließen Sie das Buch"),
        ("Hou_se", "^Hau_s$"),
        ("THE HOUSE OF {name} IS RED. It is old.", r"^DAS HAUS .*{name} IST ROT\. Es ist alt"),
        ("We did not see Ms. Kim.", "^Wir haben Frau Kim nicht"),
        ("Do not use max. 3 cables.", r"(nicht|keine) .*3 Kabel"),
    ],
)
def test_the_model_sees_a_message_as_plain_text(translate, line, wanted):
    (found,) = translate("de", line)
    assert re.search(wanted, found.text), found.text
    assert not found.faults


def test_no_clause_of_a_long_sentence_is_lost(translate):
    clauses = (
        "The tenant shall pay the rent on the first working day of each month",
        "shall keep the rooms and the garden in good order at all times",
        "shall report any damage to the owner of the building without delay",
        "shall not keep animals in the house without the consent of the owner",
        "shall allow the owner to enter the rooms after two days of notice",
        "shall bear the costs of water and of heating for the whole year",
        "shall not make changes to the walls or to the floors of the rooms",
        "shall observe all the rules that apply in the building and in the street",
        "shall insure the furniture against fire and against theft",
        "and shall return the keys to the office in Dublin when the contract ends.",
    )
    (found,) = translate("de", ", ".join(clauses))
    assert all(word in found.text for word in ("Garten", "Tiere", "Wasser", "Möbel", "Dublin")), found.text


@pytest.mark.parametrize("frame", ["{}", "We saw {} today."])
def test_a_name_may_stand_many_times_in_a_sentence(translate, frame):
    (found,) = translate("de", frame.format(", ".join(["Elmford"] * 14)), glossary={"Elmford": "Ulmenfurt"})
    assert (found.text.count("Ulmenfurt"), found.faults) == (14, ())
    assert ("Wir" in found.text) == ("We" in frame)


def test_a_table_a_mapping_and_a_backwards_glossary_are_refused_in_python(loaded, translate):
    frame = pd.DataFrame({"en": ["The house is red."]})
    for given in (frame, pa.table(frame), {"key": "Hello"}, {"Hello"}, None):
        with pytest.raises(entaug.EntaugError, match="list of strings"):
            loaded["de"].translate(given)
    loaded["de"].dictionary = None
    assert loaded["de"].translate(frame["en"]) == ["Das Haus ist rot."]
    with pytest.raises(entaug.EntaugError, match="look swapped"):
        translate("de", "Elmford is near Oakham.", glossary={"Ulmenfurt": "Elmford", "Eichheim": "Oakham"})


def test_a_letter_that_the_model_cannot_write_is_put_back(translate):
    assert "Änderungen" in translate("de", "The changes were saved.")[0].text
    assert "Noël" in translate("fr", "We will meet at Christmas.")[0].text


def test_a_line_with_no_words_is_copied(translate):
    lines = ("", "   ", "42", "!!!!!!", "{a} <br/> %s", "https://example.org", "\t7 . . . . . 9 ")
    assert tuple(one.text for one in translate("de", *lines)) == lines


def test_repeats_do_not_run_away(translate):
    (found,) = translate("de", "ho ho ho ho ho ho ho ho")
    assert 5 <= len(found.text.split()) <= 9


def test_text_that_the_model_cannot_read_is_kept_and_listed(translate):
    assert translate("de", "สวัสดี")[0][:4] == ("สวัสดี", (), False, (("left untranslated", "สวัสดี"),))


def test_only_a_line_that_misses_a_term_changes(translate):
    lines = ("The weather is fine.", "The police came at night.", "We crossed the Greywater at noon.")
    plain = translate("de", *lines)
    found = translate("de", *lines, glossary={"police": "Polizei", "Greywater": "Grauwasser"})
    assert [one.text == other.text for one, other in zip(plain, found, strict=True)] == [True, True, False]
    assert [one.terms for one in found] == [(), (("police", "Polizei"),), (("Greywater", "Grauwasser"),)]
    assert found[2].text.count("Grauwasser") == 1


@pytest.mark.parametrize(
    ("lang", "line", "glossary", "wanted"),
    [
        (
            "fr",
            "Who wrote the book The Salt Road?",
            {"The Salt Road": "Le Chemin du sel"},
            "livre Le Chemin du sel",
        ),
        ("fr", "Who built Elm Chapel?", {"Elm Chapel": "chapelle des Ormes"}, " la chapelle des Ormes"),
        ("fr", "He comes from Portsea.", {"Portsea": "Le Portel"}, "vient du Portel"),
        ("de", "The ferries are late.", {"ferry": "Fährschiff"}, "^Die Fährschiffe sind"),
        ("de", "<p>We met Acme in town.</p>", {"Acme": "Rot & Söhne"}, "Rot &amp; Söhne"),
        ("de", "Red &amp; Sons", {"Red & Sons": "Rot & Söhne"}, "Rot &amp; Söhne"),
        ("de", "We met Red &amp; Sons.", {"Red &amp; Sons": "Rot &amp; Söhne"}, "Rot &amp; Söhne"),
        ("de", "We met Red & Sons.", {"Red &amp; Sons": "Rot &amp; Söhne"}, "Rot & Söhne"),
        ("fr", "Dashboard", {"dashboard": "tableau de bord"}, "^Tableau de bord$"),
        ("de", "We live near the Ash Mill.", {"Ash Mill": "Die Eschenmühle"}, " der Eschenmühle"),
        ("de", "They went with the old guide.", {"guide": "Begleitperson"}, "der alten Begleitperson"),
        ("de", "We sold three cars.", {"car": "Limousine"}, "drei Limousinen"),
        ("de", "I saw Mr Baker in Bath.", {"Baker": "Baker", "Bath": "Bath"}, "Baker in Bath"),
        ("de", "They flew to Lodsch.", {"Lodsch": "Łódź"}, "nach Łódź"),
        ("de", "We saw Run! Hide! Now yesterday.", {"Run! Hide! Now": "Lauf weg"}, "Lauf weg"),
        (
            "de",
            "<i>Meet $name at Stonegate.</i>",
            {"Stonegate": "Steintor"},
            r"^<i>.*\$name.*Steintor.*</i>$",
        ),
    ],
)
def test_a_term_fits_its_sentence(translate, lang, line, glossary, wanted):
    (found,) = translate(lang, line, glossary=glossary)
    assert re.search(wanted, found.text), found.text
    assert not found.faults


@pytest.mark.parametrize(
    ("line", "glossary", "strategies"),
    [
        ("The police came.", {"police": "Polizei"}, ()),
        ("Oakham", {"Oakham": "Eichheim"}, ("label",)),
        ("Greywater is cold. It rains. We left Greywater.", {"Greywater": "Grauwasser"}, ("written",) * 2),
        ("We like the Black Forest.", {"Black Forest": "Black Forest"}, ("masked",)),
        (f"We saw {', '.join(['Elmford'] * 6)} today.", {"Elmford": "Ulmenfurt"}, ("split",)),
    ],
)
def test_a_line_tells_which_strategy_won(translate, line, glossary, strategies):
    (found,) = translate("de", line, glossary=glossary)
    assert (found.strategies, found.faults) == (strategies, ())


def test_the_model_picks_among_translations(translate):
    for order in (1, -1):
        (found,) = translate("de", "The car is fast.", glossary={"car": ["Käse", "Wagen"][::order]})
        assert found.terms == (("car", "Wagen"),)


def test_a_lines_own_terms_go_before_the_glossary(translate):
    found = translate(
        "de", *["The car is fast."] * 2, glossary={"car": "Wagen"}, terms=[{"car": "Limousine"}, None]
    )
    assert [one.terms for one in found] == [(("car", "Limousine"),), (("car", "Wagen"),)]


def test_the_original_model_finds_its_own_prefix_and_takes_a_glossary(t5):
    translator = entaug.Translator(t5, [("Greywater", "Grauwasser")], source_lang="en", target_lang="de")
    (text,) = translator.translate(["Hello {name}. Greywater is a river."])
    assert re.fullmatch(r"Hallo \{name\}\. Grauwasser ist ein Fluss\.", text)
    with pytest.raises(entaug.EntaugError, match="list of strings"):
        translator.translate("Hello")
    with pytest.raises(entaug.EntaugError, match="segment 2 holds half a surrogate"):
        translator.translate(["Hello", "\ud83d"])
    translator.dictionary = {"a": float("nan"), "b": {"d", "c"}}
    assert translator.dictionary == [("b", "c", ""), ("b", "d", "")]
    with pytest.raises(entaug.EntaugError, match="translates into German, but --target-lang is fr"):
        entaug.Translator(t5, model_prefix=PREFIX, target_lang="fr")


def test_n_best_lists_hold_every_sentence(served):
    decoder = ChosenDecoder.find(Scoring(str(served), ("en", "de"), PREFIX)).load()
    own, blank = LineTranslator(decoder, ("en", "de"), 3).n_best(["Ask {x}. The house is red.", ""])
    assert len({text for text, _ in own}) == 3
    assert all("{x}" in text and "Haus" in text for text, _ in own)
    assert own == sorted(own, key=lambda one: -one[1])
    assert blank == [("", 0)]


def test_the_command_counts_entries_and_lists_faults(entaug, flags, write, tmp_path):
    glossary = write("names.csv", "Source;Target", "Greywater;Grauwasser", "Old Mill;Alte Mühle")
    source, output = write("in", "Greywater is cold.", "=Old <b>Mill</b> burnt down."), tmp_path / "out"
    files = ["--dictionary", glossary, "--source", source, "--output", output]
    summary = entaug(*flags, *files)
    assert "follow the glossary: 1 of 2. Entries used: 1." in summary
    assert "the strategy that brought a term in: written 1." in summary
    with (tmp_path / "out.faults.tsv").open() as file:
        (row,) = csv.DictReader(file, delimiter="\t")
    assert (row["line"], row["fault"], row["source"][:3]) == ("2", "missed name", "'=O")
    write("in", "Greywater is cold.")
    entaug(*flags, *files)
    assert not (tmp_path / "out.faults.tsv").exists()


def test_terms_that_come_with_each_line_are_used_and_scored(entaug, flags, write, tmp_path):
    rows = [{"en": "The car is fast.", "terms": {"car": "Limousine"}}, {"en": "The car is red."}]
    source, output = write("in.jsonl", *map(json.dumps, rows)), tmp_path / "out"
    entaug(*flags, "--source", source, "--output", output)
    assert ["Limousine" in line for line in output.read_text().splitlines()] == [True, False]
    result = entaug("evaluate", "--source", source, "--hypothesis", output, *flags[-4:], "--json")
    assert (result["entities"], result["accuracy"]) == (1, 100)


@pytest.mark.parametrize(
    ("ending", "unpack"),
    [
        ("gz", gzip.decompress),
        ("bz2", bz2.decompress),
        ("XZ", lzma.decompress),
        ("zst", lambda data: pa.CompressedInputStream(pa.BufferReader(data), "zstd").read()),
    ],
)
def test_the_output_is_compressed_as_its_name_says(entaug, flags, write, tmp_path, ending, unpack):
    entaug(*flags, "--source", write("in", "1", "", "2"), "--output", tmp_path / f"out.{ending}")
    assert unpack((tmp_path / f"out.{ending}").read_bytes()) == b"1\n\n2\n"


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_no_input_is_overwritten_through_a_link(refusal, flags, write, tmp_path, link):
    source, glossary = write("in", "Hello"), write("names.tsv", "source\ttarget", "a\tb")
    for file in (source, glossary):
        link(file, output := tmp_path / f"to-{file.name}")
        assert "is an input" in refusal(
            *flags, "--source", source, "--dictionary", glossary, "--output", output
        )
    assert source.read_text() == "Hello\n"


def test_a_bad_line_leaves_the_earlier_output(refusal, flags, write):
    source, output = write("in", "Hello", "a" * 20_001), write("out", "earlier")
    assert "segment 2 is past the limit" in refusal(*flags, "--source", source, "--output", output)
    assert output.read_text() == "earlier\n"


def test_a_stream_is_answered_line_by_line_with_no_spark(flags):
    program = "import sys; sys.modules['pyspark'] = None; from entaug.jobs.cli import main; main()"
    command = [sys.executable, "-c", program, *map(str, flags)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for line, answer in (("The house is red.", ".*Haus.*"), ("", "")):
            print(line, file=process.stdin, flush=True)
            assert re.fullmatch(f"{answer}\n", process.stdout.readline())
        process.stdin.close()
        assert (process.stdout.read(), process.wait()) == ("", 0)


def test_spark_agrees_with_the_command(spark, entaug, served, flags, write, tmp_path):
    from entaug import translate

    rows = [
        ("Greywater is cold. Ask {name}.", {}),
        ("", {}),
        ("The car is fast.", {"car": "Limousine"}),
        ("สวัสดี", {}),
    ]
    source = write("in.jsonl", *(json.dumps({"en": text, "terms": terms}) for text, terms in rows))
    files = [
        "--source",
        source,
        "--dictionary",
        write("names.tsv", "source\ttarget", "Greywater\tGrauwasser"),
    ]
    here = entaug(*flags, *files, "--output", tmp_path / "here")
    there = entaug(*flags, *files, "--output", tmp_path / "there", "--spark")
    assert there == here.replace(str(tmp_path / "here"), str(tmp_path / "there"))
    for ending in ("", ".faults.tsv"):
        assert (tmp_path / f"there{ending}").read_text() == (tmp_path / f"here{ending}").read_text()
    assert not list(tmp_path.glob("entaug-*"))

    frame = spark.createDataFrame([*rows, (None, None)], "en string, terms map<string, string>").coalesce(1)
    settings = {"source_lang": "en", "target_lang": "de", "model_prefix": PREFIX}
    found = translate(spark, frame, served, {"Greywater": "Grauwasser"}, **settings).collect()
    assert [row.translation for row in found] == [*(tmp_path / "here").read_text().splitlines(), None]
    assert [tuple(one) for one in found[0].entries] == [("Greywater", "Grauwasser")]


def test_a_backwards_glossary_is_refused_but_a_chance_match_is_not(entaug, refusal, flags, write):
    source = write("new.en", "We sailed to Greywater.", "Salt Gate is near Rome.")
    rows = ["Grauwasser\tGreywater", "Salztor\tSalt Gate", "Rome\tRome"]
    files = ["--source", source, "--dictionary", write("backwards.tsv", *rows)]
    gate = ["evaluate", "--hypothesis", source, "--source-lang=en", "--target-lang=de", "--fail-under=100"]
    for command in (flags, gate):
        assert "look swapped: the text has none of its sources, but 2 of" in refusal(*command, *files)
    files = ["--source", source, "--dictionary", write("one.tsv", rows[0]), "--output", source.parent / "out"]
    assert "No entry of the glossary stands in the text" in entaug(*flags, *files)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Raiders can also build ships.", "Plünderer können"),
        ("The effect of the Viaduct is reduced.", "des Viadukts"),
    ],
)
def test_what_follows_a_term_agrees_with_it(translate, line, wanted):
    (found,) = translate(
        "de", line, glossary=[("Raiders", "Plünderer", "ORG"), ("Viaduct", "Viadukt", "ORG")]
    )
    assert wanted in found.text
