"""On a CPU, a Hugging Face model runs in CTranslate2 where that gives its own scores."""

import shutil
from dataclasses import replace

import pytest
import torch

from entaug.lib.models import huggingface, ner, ner_network
from entaug.lib.models.converted.model import Converted
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.decoding import Request
from entaug.lib.models.engines import load_decoder
from entaug.lib.models.files import find_model
from entaug.lib.models.probing import loses_nothing
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.taggers import Snippet
from tests.models.tiny import save_tiny_model

TINY = Scoring("tiny", ("zh", "en"), precision="fp32", prompt="{source}")
T5 = Scoring("google-t5/t5-small", ("en", "de"), "translate English to German: ")


@pytest.mark.parametrize("family", ["m2m100", "nllb", "mbart", "mbart50", "marian", "llama", "gpt2"])
def test_either_engine_gives_the_same_scores_and_keeps_a_forced_start(family, tmp_path):
    files = find_model(save_tiny_model(family, tmp_path / "model"), "", "")
    ours, theirs = load_decoder(files, TINY, None, tmp_path), huggingface.load_decoder(files, TINY, None)
    assert isinstance(ours, Converted) or family not in ("nllb", "llama")
    forms = [Request("中国", target=text) for text in ("China", "the Netherlands")]
    expected = [sum(theirs.score([one])[0].logs) for one in forms]
    for decoder in (ours, theirs):
        assert [sum(one.logs) for one in decoder.score(forms)] == pytest.approx(expected, abs=0.02)
        started, _ = decoder.translate([Request("纽约", start="New York"), Request("中国")], 2)
        assert all(draft.text.startswith("New York") for draft in started)


def test_torch_keeps_its_threads_when_a_converted_model_loads(tmp_path):
    files, before = find_model(save_tiny_model("nllb", tmp_path / "model"), "", ""), torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        assert isinstance(load_decoder(files, TINY, None, tmp_path), Converted)
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)


def test_a_model_is_converted_once_by_its_content(tmp_path):
    (cache := tmp_path / "cache").mkdir()
    shutil.copytree(first := save_tiny_model("nllb", tmp_path / "first"), tmp_path / "second")
    load_decoder(find_model(first, "", ""), TINY, None, cache)
    (weights,) = cache.glob("*/model.bin")
    made = weights.stat().st_mtime_ns
    load_decoder(files := find_model(str(tmp_path / "second"), "", ""), TINY, None, cache)
    assert [file.stat().st_mtime_ns for file in cache.glob("*/model.bin")] == [made]
    weights.unlink()
    assert isinstance(load_decoder(files, TINY, None, cache), Converted)


@pytest.mark.download
def test_int8_passes_for_t5_and_a_model_that_differs_does_not():
    quick, full = (ChosenDecoder.find(replace(T5, precision=own)).load() for own in ("int8", "fp32"))
    assert loses_nothing(quick, full, T5)
    assert not loses_nothing(ChosenDecoder.find(replace(T5, prefix="summarize: ")).load(), full, T5)


@pytest.mark.download
def test_the_converted_tagger_agrees_with_the_original_whatever_its_batch():
    files = find_model("dslim/bert-base-NER", "", "")
    texts = {"Olga Brandt": "Olga Brandt sang.", "Tallinn": "Tallinn is cold.", "Bread": "Bread is good."}
    snippets = [Snippet(text, 0, len(name), "") for name, text in texts.items()]
    tagger = ner.load(files, None, None)
    for ours, theirs in zip(
        tagger(snippets), ner_network.load(files.on_this_machine(), None).chances(snippets), strict=True
    ):
        assert ours == pytest.approx(theirs, abs=0.1)
    assert tagger(snippets[2:])[0] == pytest.approx(tagger(snippets)[2], abs=1e-5)
