"""Today's code over the folder that `finetune` made at commit d854380."""

import tarfile
from pathlib import Path

import pytest

import entaug
from entaug.lib.finetuning.teaching import earlier_names
from entaug.lib.models.decoding import Request
from entaug.lib.models.huggingface import NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring


@pytest.fixture
def tuned(tmp_path):
    with tarfile.open(Path(__file__).parent / "tuned-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "tuned"


def test_it_translates_as_it_did(tuned):
    """The tiny model writes nonsense until it is cut off, so only its start is compared."""
    stored = (tuned.parent / "name.en").read_text(encoding="utf-8")
    model = NetworkDecoder(open_model(str(tuned / "model"), Scoring("", ("", ""))))
    assert model.translate([Request("菲律宾")], 1)[0][0].text.strip()[:20] == stored[:20]


def test_the_folder_itself_opens_with_its_languages(tuned):
    assert entaug.Translator(tuned, beam=1, check_languages=False).translate([""]) == [""]


def test_it_is_prompted_as_it_was_trained(tuned):
    model = open_model(str(tuned / "model"), Scoring("", ("", "")))
    assert model.tokenizer.decode(model.encode(["中国"], [""])[0][0]).endswith("\n")


def test_further_training_knows_its_names(tuned):
    assert earlier_names(str(tuned / "model")) == [("菲律宾", "Philippines")]
