"""Models with random weights translate nothing well, which makes them the hardest case for losing nothing."""

import json
import shutil

import ctranslate2
import pytest

import entaug
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.decoding import Request
from entaug.lib.models.huggingface import NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring
from tests.models.tiny import save_tiny_model

LANGS = {"source_lang": "zh", "target_lang": "en", "check_languages": False}


def decoder(folder, **settings):
    return ChosenDecoder.find(Scoring(str(folder), ("zh", "en"), **settings)).load()


@pytest.mark.parametrize("family", ["marian", "m2m100", "nllb", "mbart", "mbart50", "llama", "gpt2"])
def test_each_family_keeps_placeholders_and_takes_a_glossary(tmp_path, family):
    translator = entaug.Translator(save_tiny_model(family, tmp_path), {"纽约": "New York"}, beam=2, **LANGS)
    label, line = translator.details(["<b>纽约</b>", "中国{count}"])
    assert label.text == "<b>New York</b>"
    assert line.text.count("{count}") == 1


def test_a_language_model_is_told_the_terms(tmp_path):
    own = decoder(save_tiny_model("llama", tmp_path))
    plain, told = own.source_tokens([Request("中国"), Request("中国", (("纽约", "Netherlands"),))])
    assert ["Netherlands" in own.text_of(tokens[1:]) for tokens in (plain, told)] == [False, True]


@pytest.mark.parametrize(("family", "settings"), [("marian", {}), ("nllb", {"model_data": "original"})])
def test_a_converted_model_agrees_with_its_original(tmp_path, monkeypatch, family, settings):
    monkeypatch.chdir(tmp_path)
    original = save_tiny_model(family, tmp_path / "original")
    if family == "marian":  # The converter expects OPUS-MT's layout, in which the padding is the last token.
        pieces = [one for one in json.loads((tmp_path / "original/vocab.json").read_text()) if one != "<pad>"]
        (tmp_path / "original/vocab.json").write_text(
            json.dumps({p: n for n, p in enumerate([*pieces, "<pad>"])})
        )
        config = json.loads((tmp_path / "original/tokenizer_config.json").read_text())
        del config["added_tokens_decoder"]
        (tmp_path / "original/tokenizer_config.json").write_text(json.dumps(config))
    ctranslate2.converters.TransformersConverter(original).convert("converted")
    for name in ("source.spm", "target.spm", "vocab.json", "tokenizer_config.json") * (family == "marian"):
        shutil.copy(tmp_path / "original" / name, tmp_path / "converted")
    ours, theirs = (
        decoder("converted", **settings),
        NetworkDecoder(open_model(original, Scoring("", ("zh", "en")))),
    )
    request = [Request("中国", target="China")]
    assert len(ours.source_tokens(request)[0]) == len(theirs.source_tokens(request)[0])
    assert ours.translate(request, 2)[0]
    if family == "nllb":
        assert sum(ours.score(request)[0].logs) == pytest.approx(sum(theirs.score(request)[0].logs), abs=1e-3)


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("entaug.json", {"source_lang": "zh", "target_lang": "fr", "model_prefix": ">>fra<< ", "prompt": ""}),
        ("tokenizer_config.json", {"source_lang": "zh", "target_lang": "fr"}),
    ],
)
def test_a_language_that_the_model_would_ignore_is_refused(tmp_path, file, content):
    folder, path = save_tiny_model("marian", tmp_path), tmp_path / file
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | content))
    with pytest.raises(entaug.EntaugError, match="translates into French, but --target-lang is de"):
        entaug.Translator(folder, target_lang="de")
    assert ChosenDecoder.find(Scoring(folder, ("", "fr-CA"))).langs == ("zh", "fr-CA")


def test_a_file_of_training_settings_serves_translate_too(entaug, refusal, write, tmp_path):
    flags = ["translate", "--model", save_tiny_model("marian", tmp_path / "m"), "--source", write("in", "7")]
    assert entaug(*flags, "--config", write("a.yaml", "steps: 5", "source_lang: zh")) == "7\n"
    assert "Unknown setting: stepz" in refusal(*flags, "--config", write("b.yaml", "stepz: 5"))
