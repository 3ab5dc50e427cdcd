"""Language models and CTranslate2 as scorers, each against its own library."""

import math
import shutil
from dataclasses import replace

import ctranslate2
import pyarrow as pa
import pytest
import torch
import transformers
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

from entaug.lib.errors import EntaugError
from entaug.lib.models.huggingface import open_to_run
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.tokens import language_tag
from entaug.lib.models.usage import with_prefix
from tests.models.tiny import NAMES, save_tiny_model


def scores(model, names=NAMES, langs=("zh", "en"), **settings):
    scorer = ChosenScorer.find(Scoring(str(model), langs, precision="fp32", **settings)).load(None)
    return scorer(pa.table(list(zip(*names, strict=True)), names=["source", "target"]))


@pytest.mark.download
def test_a_chat_model_agrees_with_the_loss_of_transformers():
    name, names = (
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        [("Germany", "Allemagne"), ("Gulf of Aden", "golfe d'Aden")],
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForCausalLM.from_pretrained(name).float()
    expected = []
    for source, target in names:
        turn = [{"role": "user", "content": f"Translate from English to French:\n{source}"}]
        prompt = tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
        ids = torch.tensor([tokenizer(f"{prompt}{target}<|im_end|>")["input_ids"]])
        labels = ids.clone()
        labels[0, : len(tokenizer(prompt)["input_ids"])] = -100
        expected.append(1 - math.exp(-model(ids, labels=labels).loss.item()))
    assert scores(name, names, ("en", "fr")) == pytest.approx(expected, abs=1e-4)


def test_a_batch_does_not_change_a_base_models_scores(tmp_path):
    model = save_tiny_model("gpt2", tmp_path)
    assert scores(model) == pytest.approx([scores(model, [name])[0] for name in NAMES], abs=1e-5)


@pytest.mark.download
def test_ctranslate2_agrees_with_its_own_scores_and_with_the_original(tmp_path):
    original = ChosenScorer.find(Scoring("google-t5/t5-small", ("en", "fr"))).files.on_this_machine()
    ctranslate2.converters.TransformersConverter(original).convert(str(tmp_path), force=True)
    names, how = (
        [("Germany", "Allemagne"), ("Aachen", "Aix-la-Chapelle")],
        {"langs": ("en", "fr")},
    )
    with pytest.raises(EntaugError, match="has no tokenizer beside it"):
        scores(tmp_path, names)
    how["prefix"] = "translate English to French: "
    found = scores(tmp_path, names, model_data=original, **how)
    assert found == pytest.approx(
        scores(original, names, ("en", "fr")), abs=1e-3
    )  # Its config has the prefix.
    with pytest.raises(EntaugError, match="Give a --model-prefix"):
        scores(original, names, ("en", "it"))

    tokenizer = transformers.AutoTokenizer.from_pretrained(original)
    source, target = (
        [*tokenizer.tokenize("translate English to French: Germany"), "</s>"],
        tokenizer.tokenize("Allemagne"),
    )
    (own,) = ctranslate2.Translator(str(tmp_path)).score_batch([source], [target])
    assert found[0] == pytest.approx(1 - math.exp(sum(own.log_probs) / len(own.log_probs)), abs=1e-5)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(f"{original}/{name}", tmp_path)
    assert scores(tmp_path, names, **how) == pytest.approx(found, abs=1e-5)


def test_a_converted_multilingual_model_leaves_out_its_language_tag(tmp_path):
    original = save_tiny_model("nllb", tmp_path / "original")
    ctranslate2.converters.TransformersConverter(original).convert(str(tmp_path / "converted"))
    logs = [
        [math.log1p(-score) for score in own]
        for own in (scores(tmp_path / "converted", model_data=original), scores(original))
    ]
    assert logs[0] == pytest.approx(logs[1], abs=0.01)


@pytest.mark.parametrize(
    ("code", "tag"),
    [
        ("ko", "kor_Hang"),
        ("ar", "arb_Arab"),
        ("fa", "pes_Arab"),
        ("no", "nob_Latn"),
        ("ms", "zsm_Latn"),
        ("sw", "swh_Latn"),
        ("zh-TW", "zho_Hant"),
        ("arz", "arz_Arab"),
    ],
)
def test_nllbs_tag_for_a_language(code, tag):
    assert language_tag(FAIRSEQ_LANGUAGE_CODES, code) == tag


@pytest.mark.parametrize("code", ["ms", "zh-TW", "sr-Latn"])
def test_a_neighbours_tag_does_not_serve_for_a_language(code):
    with pytest.raises(EntaugError, match="has no tag"):
        language_tag(["id_ID", "zh_CN", "hr_HR", "sr"], code)


def test_an_opus_tag_must_be_the_models_own_and_the_targets(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    (tmp_path / "vocab.json").write_text('{">>deu<<": 0, ">>fra<<": 1}')
    assert with_prefix(str(tmp_path), Scoring("opus", ("en", "fr"), ">>fra<< ")).prefix == ">>fra<< "
    for prefix in (">>fr<< ", ">>deu<< ", "fra ", ""):
        with pytest.raises(EntaugError, match=r"(include|such as) '?>>fra<<"):
            with_prefix(str(tmp_path), Scoring("opus", ("en", "fr"), prefix))


@pytest.mark.download
def test_a_stated_precision_halves_the_weights_but_not_those_that_overflow():
    how = Scoring("google-t5/t5-small", ("en", "fr"), precision="fp16")
    model = open_to_run(ChosenScorer.find(how).files.on_this_machine(), how)
    kinds = {".wo." in name: one.dtype for name, one in model.network.named_parameters()}
    assert kinds == {True: torch.float32, False: torch.float16}
    for precision in ("fp16", "bf16"):
        scorer = ChosenScorer.find(replace(how, precision=precision)).load(None)
        assert scorer.difficulties(["Germany", "Aachen"], ["Allemagne", "Aix-la-Chapelle"]) == pytest.approx(
            [0.04, 0.91], abs=0.02
        )
