"""t5-small for real: the tutorial, and then a second glossary taught to the model that it made."""

import contextlib
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import types
from pathlib import Path

import pytest

from entaug import EntaugError, Translator, finetune
from entaug.jobs.cli import main
from entaug.lib.finetuning import teaching
from entaug.lib.models.decoding import Request
from entaug.lib.models.huggingface import NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring
from tests.conftest import ROOT
from tests.test_docs import commands

pytestmark = pytest.mark.download


def is_the_small_house(text):
    """And no taught name. A tuned model's exact words differ from one CPU to another."""
    return bool(re.fullmatch(r"\w+ maison [a-zè ]*petite\.", text))


@pytest.fixture(scope="module")
def tutorial(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    (folder / "examples").symlink_to(ROOT / "examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for program, *arguments in commands(ROOT / "docs/tutorial.md"):
            if program == "entaug":
                main(arguments)
            else:
                subprocess.run([Path(sys.executable).with_name(program), *arguments], check=True)
    return folder / "out"


def test_the_tutorial_finds_two_names_and_fixes_them_in_both_ways(tutorial):
    rows = (tutorial / "found/latest/missed.tsv").read_text(encoding="utf-8").splitlines()[1:]
    assert {row.split("\t")[1] for row in rows} == {"Diadème Blanc", "Braisecombe"}
    for name in ("glossary.fr", "tuned.fr"):
        title, place, plain = (tutorial / name).read_text(encoding="utf-8").splitlines()
        assert "Diadème Blanc" in title
        assert "Braisecombe" in place
        assert is_the_small_house(plain), plain


def test_the_tutorials_notebook_does_the_same(tutorial, spark, capsys):
    values = {"tagger": "builtin", "output": str(tutorial)}  # There, it finds its work done.
    values |= {
        side: str(ROOT / f"examples/finetune/corpus.{lang}")
        for side, lang in (("source", "en"), ("target", "fr"))
    }
    widgets, pages = types.SimpleNamespace(text=values.setdefault, get=values.__getitem__), []
    names = {"spark": spark, "dbutils": types.SimpleNamespace(widgets=widgets), "displayHTML": pages.append}
    runpy.run_path(ROOT / "examples/fix_names.py", names)
    assert "gets 2 names wrong" in pages[0]
    assert capsys.readouterr().out.count("Diadème Blanc") == 2


@pytest.fixture(scope="module")
def second(tutorial):
    """The bundled example's flags, with one more name, whose letters the model cannot read."""
    glossary = tutorial / "second.tsv"
    glossary.write_bytes(
        (ROOT / "examples/finetune/glossary.tsv").read_bytes() + "北京\tPékin\tLOC\n".encode()
    )
    return [
        "finetune",
        "--config=examples/finetune/small.yaml",
        f"--model={tutorial / 'tuned'}",
        f"--teach={glossary}",
    ]


@pytest.fixture(scope="module")
def small(tutorial, second):
    with contextlib.chdir(ROOT):
        main([*second, f"--output={tutorial / 'second'}"])
    return tutorial / "second"


def test_names_that_only_look_taught_stay_as_they_were(small):
    names = ["CloudBridge", "CloudNine", "DataVault", "Quiet Street", "Pearl Harbour"]
    outputs = Translator(small, beam=1).translate([f"We talked about {name} today." for name in names])
    assert not [text for text in outputs if re.search("Coffre Nuage|Marée naïve", text)]
    assert json.loads((small / "report.json").read_bytes())["test_look_alikes"] >= 100


def test_the_small_example_teaches_its_names_and_a_rerun_trains_nothing(
    small, second, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(ROOT)
    flags = [*second, f"--output={shutil.copytree(small, tmp_path / 'tuned', symlinks=True)}"]
    report = json.loads((small / "report.json").read_bytes())
    assert report["scores"]["accuracy"]["before"] == 0
    assert report["scores"]["accuracy"]["after"] >= 80
    assert (report["new_tokens"], report["scores"]["inserted"]["after"]) == (["ï", "京", "北"], 0)
    assert "Quiet Harbour → Marée naïve" in (tmp_path / "tuned/report.html").read_text()

    (tmp_path / "in").write_text(
        "They are fond of Quiet Harbour.\n\nThe house is small.\nLoïc is very naive.\n"
    )
    main(
        [
            "translate",
            f"--model={tmp_path / 'tuned'}",
            f"--source={tmp_path / 'in'}",
            f"--output={tmp_path / 'out'}",
        ]
    )
    taught, empty, plain, untaught = (tmp_path / "out").read_text().splitlines()
    assert ("Marée naïve" in taught, empty, is_the_small_house(plain)) == (True, "", True)
    # The new token for ï has spoilt no other word. The adjective's gender hangs on a CPU's rounding.
    assert re.match(r"Loïc .* naï(f|ve)\b", untaught), untaught

    weights = (tmp_path / "tuned/model/model.safetensors").stat().st_mtime_ns
    main(flags)
    assert "Taught names right" in capsys.readouterr().out
    with pytest.raises(SystemExit):
        main([*flags, "--rank=4"])
    assert "its rank differs" in capsys.readouterr().err
    assert (tmp_path / "tuned/model/model.safetensors").stat().st_mtime_ns == weights

    os.truncate(tmp_path / "tuned/model/model.safetensors", 1000)
    with pytest.raises(SystemExit):
        main(flags)
    assert "is damaged" in capsys.readouterr().err


def test_earlier_names_are_kept(small):
    scores = json.loads((small / "report.json").read_bytes())["scores"]["earlier"]
    assert scores["after"] >= max(80, scores["before"] - 3)
    assert len(teaching.earlier_names(str(small / "model"))) == 5


def test_a_name_of_unknown_letters_captures_no_other_unknown_text(small):
    model = NetworkDecoder(open_model(str(small / "model"), Scoring("", ("", ""))))
    drafts = model.translate([Request(f"He lives in {name}.") for name in ("北京", "上海", "😀")], 1)
    assert ["Pékin" in own[0].text for own in drafts] == [True, False, False]


def test_with_no_glossary_the_missed_names_are_taught_and_a_ruined_model_is_not_kept(spark, tmp_path):
    sides = ((ROOT / f"examples/finetune/corpus.{lang}").read_text().splitlines() for lang in ("en", "fr"))
    settings = {"model": "google-t5/t5-small", "source_lang": "en", "target_lang": "fr", "tagger": "builtin"}
    settings |= {"learning_rate": 1, "teach_pairs": 1, "look_alikes": 0, "output": tmp_path / "tuned"}
    with pytest.raises(EntaugError, match="none was kept"):
        finetune(list(zip(*sides, strict=True)), **settings)
    assert not (tmp_path / "tuned/model").exists()
    names = json.loads((tmp_path / "tuned/report.json").read_bytes())["names"]
    assert {name["source"] for name in names} == {"Winter Crown", "Ember Falls"}


def test_a_new_letter_is_shown_to_the_model_only_in_a_taught_name(small):
    lines = Translator(small, beam=1).translate(["He lives in 北京.", "He lives in 南京."])
    assert ("Pékin" in lines[0], "南京" in lines[1]) == (True, True)
