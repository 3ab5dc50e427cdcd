"""A model behind an OpenAI-compatible endpoint: a real server, and a scripted one for what servers get wrong."""

import csv
import logging
import os
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path

import pytest

import entaug
from benchmarks.served import serving
from entaug.lib.models.files import find_model
from entaug.lib.models.probing import probes
from entaug.lib.models.served.replies import translation_in
from tests.servers import free_port, server

LANGS = {"source_lang": "en", "target_lang": "de"}
SOURCE, TARGET = "The ferry to Greywater is red.", "Die Fähre nach Greywater ist rot."
KNOWN = dict(zip(probes()["en"], probes()["de"], strict=True)) | {
    SOURCE: TARGET,
    "The ferry to Grauwasser is red.": "Die Fähre nach Grauwasser ist rot.",
    "Germany has many lakes.": "Deutschland hat viele Seen.",
}
KEY = "sk-not-for-any-log"


class Scripted:
    """It knows a few sentences, and copies any other."""

    def __init__(self, **replies):
        self.asked, self.known = [], KNOWN | replies

    def __call__(self, prompt, headers):
        self.asked.append(source := prompt.splitlines()[-1])
        reply = self.known.get(source, source)
        return reply if isinstance(reply, tuple) else (reply, "stop")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure! Here is the translation:\n\n{TARGET}",
        f"Hier ist die Übersetzung: {TARGET}",
        f"**German:** {TARGET}",
        f'"{TARGET}"',
        f"```text\n{TARGET}\n```",
        f"{TARGET}\n\nNote: I kept the name of the place, since it has no German form that I know of.",
        f"Of course, I would be happy to do that for you.\n{TARGET}",
        f"{TARGET} (Note: the name stays.)",
        f"Sure, here you go: {TARGET}",
        f"{TARGET} Note: rot means red.",
        f"English: {SOURCE}\nGerman: {TARGET}",
    ],
)
def test_what_a_model_says_around_its_translation_is_dropped(reply):
    assert translation_in(reply, SOURCE, ("en", "de")) == TARGET


@pytest.mark.parametrize(
    ("reply", "langs"),
    [
        ("I'm sorry, but I can't help with that.", ("en", "de")),
        ("Es tut mir leid, dabei kann ich leider nicht helfen.", ("en", "de")),
        ("I'm sorry, but I can't do that.", ("de", "en")),
        ("Désolé, je ne peux pas faire cela.", ("en", "fr")),
        ("This sentence is about a boat which goes to some place, and about its colour.", ("en", "de")),
        ("Die Fähre ist rot und alt.\nDas Schiff nach dort ist rot.", ("en", "de")),
        ("Here is the translation:", ("en", "de")),
    ],
)
def test_a_refusal_or_a_choice_of_several_is_no_translation(reply, langs):
    assert translation_in(reply, SOURCE, langs) == ""


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('He said, "Go home."', 'Er sagte: "Geh nach Hause."'),
        ("I cannot help you with this request.", "Ich kann Ihnen bei dieser Anfrage nicht helfen."),
        ("The translation was late, he said.", "Die Übersetzung kam spät: das sagte er."),
        ('"Go home."', "„Geh nach Hause.“"),
        ("Sorry, I couldn't process your request.", "Leider kann ich Ihre Anfrage nicht bearbeiten."),
        ("Choose a colour:", "Wählen Sie eine Farbe:"),
    ],
)
def test_a_translation_that_only_looks_like_talk_stays(source, target):
    assert translation_in(target, source, ("en", "de")) == target


@pytest.mark.parametrize(
    "reply",
    [("Die Fähre nach Greywater", "length"), ("", "content_filter"), "I cannot assist with that request."],
)
def test_a_cut_off_answer_or_a_refusal_is_never_output(reply):
    def answer(prompt, headers):
        return (
            (reply if isinstance(reply, tuple) else (reply, "stop"))
            if prompt.splitlines()[-1] in SOURCE
            else known(prompt, headers)
        )

    known = Scripted()
    with serving(answer) as address:
        (line,) = entaug.Translator(address, **LANGS).details([SOURCE])
    assert line.text == SOURCE
    assert "left untranslated" in dict(line.faults)


def test_a_glossary_gets_in_and_a_second_run_asks_almost_nothing():
    model, lines = (
        Scripted(**{SOURCE: f"<think>A ferry.</think>{TARGET}"}),
        [f"Room {n} is free." for n in range(30)],
    )
    with serving(model) as address:
        first = entaug.Translator(address, {"Greywater": "Grauwasser"}, **LANGS).translate([SOURCE, *lines])
        assert first[0] == "Die Fähre nach Grauwasser ist rot."
        model.asked.clear()
        again = entaug.Translator(address, {"Greywater": "Grauwasser"}, **LANGS).translate(
            [SOURCE, *lines, "New."]
        )
    assert again[:-1] == first
    assert "New." in model.asked
    assert len(model.asked) <= 4


def test_another_model_under_the_same_name_is_asked_anew():
    model = Scripted()
    with serving(model) as address:
        assert entaug.Translator(address, check_languages=False, **LANGS).translate([SOURCE]) == [TARGET]
        model.known[SOURCE] = (new := "Das Boot nach Grauwasser ist rot.")
        assert entaug.Translator(address, check_languages=False, **LANGS).translate([SOURCE]) == [new]


def test_a_label_goes_though_the_source_has_a_colon():
    assert translation_in("Here is the translation: Um 10:30.", "At 10:30.", ("en", "de")) == "Um 10:30."


def test_one_odd_answer_drops_no_cache_and_a_failure_is_not_kept():
    model, lines = Scripted(**{"Yes.": ("", "abort")}), [f"Room {n} is free." for n in range(20)]
    with serving(model) as address:
        assert entaug.Translator(address, **LANGS).translate([*lines, "Yes."])[-1] == "Yes."
        longest = max(probes()["en"], key=len)
        model.known |= {"Yes.": "Ja.", longest: KNOWN[longest].replace("vielen", "langen")}
        model.asked.clear()
        assert entaug.Translator(address, **LANGS).translate([*lines, "Yes."])[-1] == "Ja."
    assert len(model.asked) < 10


def test_requests_are_bounded_and_retried():
    failed, lock, now, most = set(), threading.Lock(), [0], [0]

    def answer(prompt, _):
        with lock:
            now[0] += 1
            most[0] = max(most[0], now[0])
        time.sleep(0.02)
        with lock:
            now[0] -= 1
        if prompt in failed:
            return prompt.splitlines()[-1].replace("Room", "Raum"), "stop"
        failed.add(prompt)
        return 429, "Slow down"

    with serving(answer) as address:
        model = entaug.Translator(address, concurrency=3, check_languages=False, **LANGS)
        assert model.translate([f"Room {n}" for n in range(12)]) == [f"Raum {n}" for n in range(12)]
    assert most[0] <= 3


@pytest.mark.parametrize(("status", "said"), [(401, "refuses the key"), (400, "answers with an error")])
def test_the_key_is_sent_and_reaches_no_message(status, said, caplog):
    caplog.set_level(logging.INFO)
    with (
        serving(lambda _, headers: (status, f"Bad: {headers['Authorization']}")) as address,
        pytest.raises(entaug.EntaugError, match=said) as raised,
    ):
        entaug.Translator(address, **LANGS)
    assert KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_a_server_with_several_models_or_an_address_with_a_key_is_refused():
    with serving(Scripted(), names=("a", "b")) as address:
        with pytest.raises(entaug.EntaugError, match="2 models: a, b"):
            entaug.Translator(address, **LANGS)
        assert entaug.Translator(address, served_model="b", **LANGS).translate([SOURCE]) == [TARGET]
        with pytest.raises(entaug.EntaugError, match="Put the key in OPENAI_API_KEY") as raised:
            entaug.Translator(f"{address}?key={KEY}", **LANGS)
    assert KEY not in str(raised.value)


def test_find_goes_by_translations_and_a_refresh_asks_only_for_new_sentences(spark, tmp_path):
    pairs = [
        (SOURCE, "Die Fähre nach Grauwasser ist rot."),
        ("Germany has many lakes.", KNOWN["Germany has many lakes."]),
    ]
    names = [
        ("Greywater", "Grauwasser", "LOC"),
        ("Germany", "Deutschland", "LOC"),
        ("Ashford", "Aschfurt", "ORG"),
    ]
    model = Scripted(**{"The ferry to Germany is red.": "Die Fähre nach Deutschland ist rot."})
    with serving(model) as address:
        settings = {"model": address, "dictionary": names, "output": tmp_path / "out", **LANGS}
        assert list(entaug.find(spark, pairs, **settings).missed["source"]) == ["Greywater"]
        model.asked.clear()
        found = entaug.find(spark, [*pairs, ("Ashford is far.", "Aschfurt ist weit.")], **settings)
        assert found.missed[["source", "decision"]].values.tolist() == [["Ashford", "new"], ["Greywater", ""]]
        assert (
            len([text for text in model.asked if "Ashford" not in text]) == 1
        )  # To see that it is the same model.
        model.known = {
            source: f"Grauwasser, Deutschland, Aschfurt: {source}" for source in [*model.asked, *model.known]
        }
        model.known |= {"Greywater has many lakes.": "Grauwasser hat viele Seen."}
        found = entaug.find(
            spark, [*pairs, ("Ashford is far.", "Aschfurt ist weit.")], check_languages=False, **settings
        )
        assert found.missed.empty
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]
    assert list(csv.reader((tmp_path / "out/latest/missed.tsv").read_text().splitlines()))[1:] == []


@pytest.mark.download
def test_a_real_server_translates():
    folder = find_model("HuggingFaceTB/SmolLM2-135M-Instruct", "", "").on_this_machine()
    line = [
        Path(sys.executable).with_name("transformers"),
        "serve",
        folder,
        "--host=127.0.0.1",
        f"--port={(port := free_port())}",
    ]
    with server(
        [*line, "--dtype=float32"], os.environ, port, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ):
        model = entaug.Translator(
            f"http://127.0.0.1:{port}",
            served_model=folder,
            source_lang="fr",
            target_lang="en",
            prompt="Translate this French sentence into English: {source}",
            check_languages=False,
        )
        (text,) = model.translate(["Le chat est noir."])
    assert "black" in text.lower()
    assert len(text.split()) < 8
