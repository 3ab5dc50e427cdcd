"""Today's code over the folders that `finetune` made: version 1 at commit d854380, and version 2 at d2cb663."""

import json
import tarfile
from pathlib import Path

import pytest

import entaug
from entaug.lib.finetuning.teaching import earlier_names
from entaug.lib.models.decoding import Request
from entaug.lib.models.huggingface import NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring


@pytest.fixture(params=[1, 2])
def tuned(tmp_path, request):
    with tarfile.open(Path(__file__).parent / f"tuned-{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "tuned"


def test_it_translates_as_it_did(tuned):
    """The tiny model writes nonsense until it is cut off, so only its start is compared."""
    stored = (tuned.parent / "name.en").read_text(encoding="utf-8")
    model = NetworkDecoder(open_model(str(tuned / "model"), Scoring("", ("", ""))))
    assert model.translate([Request("菲律宾")], 1)[0][0].text.strip()[:20] == stored.strip()[:20]


def test_the_folder_itself_opens_with_its_languages(tuned):
    assert entaug.Translator(tuned, beam=1, check_languages=False).translate([""]) == [""]


def test_it_is_prompted_as_it_was_trained(tuned, request):
    model = open_model(str(tuned / "model"), Scoring("", ("", "")))
    is_below = model.tokenizer.decode(model.encode(["中国"], [""])[0][0]).endswith("\n")
    assert is_below == (request.node.callspec.params["tuned"] == 1)


def test_the_command_that_made_it_trains_nothing_again(tuned, monkeypatch):
    monkeypatch.chdir(tuned.parent)
    files = {
        "source": "sample.zh",
        "target": "sample.en",
        "dictionary": "dictionary.tsv",
        "teach": "teach.tsv",
    }
    settings = {
        "model": "base",
        "source_lang": "zh",
        "target_lang": "en",
        "output": "tuned",
        "check_languages": False,
    }
    report = json.loads((tuned / "report.json").read_bytes())
    assert entaug.finetune(**files, **settings, prompt="{source}:")["scores"] == report["scores"]
    with pytest.raises(entaug.EntaugError, match="prompt differs"):
        entaug.finetune(**files, **settings, prompt="{source}?")


def test_a_later_format_is_refused(tuned):
    (tuned / "model/entaug.json").write_text('{"format_version": 99}')
    with pytest.raises(entaug.EntaugError, match="in format 99, from a later entaug"):
        entaug.Translator(tuned)


def test_further_training_knows_its_names(tuned):
    assert earlier_names(str(tuned / "model")) == [("菲律宾", "Philippines")]
