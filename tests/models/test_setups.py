"""Models that are set up wrongly are refused, and those with ways of their own are called as they expect."""

import json
import shutil
import sys
from collections import Counter
from dataclasses import replace

import ctranslate2
import pytest
import sentencepiece
import torch
import transformers

from entaug.lib.errors import EntaugError
from entaug.lib.models.converted import model as converted
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.decoding import Decoded, Request
from entaug.lib.models.files import find_model
from entaug.lib.models.huggingface import NetworkDecoder, open_model
from entaug.lib.models.probing import check_output, fault_of, probes
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import with_prefix
from entaug.lib.storage.location import Location
from tests.models.tiny import save_tiny_model

T5, GERMAN = "google-t5/t5-small", "translate English to German: "
# Of TranslateGemma's kind: it takes one part with two codes, and knows only some.
TEMPLATE = """{% set known = {"zh-Hans": "中国", "en": "China"} %}{% for m in messages %}<s>
{%- if m.role == 'user' %}{% if m.content is string %}{{ raise_exception('One part is needed') }}{% endif %}
{%- set part = m.content[0] %}{{ known[part.source_lang_code] + known[part.target_lang_code] + part.text }}
{%- else %}{{ m.content }}{% endif %}</s>{% endfor %}{{ '<s>' * add_generation_prompt }}"""


def load(folder, langs=("zh", "en"), **settings):
    return ChosenDecoder.find(Scoring(str(folder), langs, **settings)).load()


@pytest.fixture(scope="module")
def t5():
    return find_model(T5, "--model", "").on_this_machine()


@pytest.fixture(scope="module")
def bare(t5, tmp_path_factory):
    """t5-small in CTranslate2, with tokenizer.json alone."""
    folder = tmp_path_factory.mktemp("bare")
    ctranslate2.converters.TransformersConverter(t5).convert(str(folder), quantization="int8", force=True)
    shutil.copy(f"{t5}/tokenizer.json", folder)
    return folder


@pytest.mark.download
def test_tokenizer_json_alone_and_the_models_name_serve_like_its_folder(bare, t5):
    request = [Request("The bridge is closed for repairs.")]
    alone, named, whole = (
        load(bare, ("en", "de"), prefix=GERMAN, model_data=data, check_languages=True).translate(request, 2)
        for data in ("", T5, t5)
    )
    assert alone == named == whole
    assert "Brücke" in alone[0][0].text


@pytest.mark.download
def test_a_converted_t5_needs_a_prefix(bare):
    with pytest.raises(EntaugError, match="--model-prefix such as 'translate English to Romanian: '"):
        load(bare, ("en", "ro"))


@pytest.mark.download
@pytest.mark.parametrize(
    ("langs", "prefix", "fault"),
    [
        (("en", "de"), "translate English to French: ", "French"),
        (("en", "nl"), GERMAN, "German"),
        (("de", "en"), "translate German to English: ", "a copy|German"),
        (("en", "ceb"), "summarize: ", "a copy"),
    ],
)
def test_a_model_that_writes_another_language_is_refused(bare, langs, prefix, fault):
    with pytest.raises(EntaugError, match=f"which is ({fault}).*--check-languages false"):
        load(bare, langs, prefix=prefix, check_languages=True)


@pytest.mark.download
def test_a_source_language_that_has_no_sentences_is_checked_too(bare):
    decoder, how = load(bare, ("en", "de"), prefix=GERMAN), Scoring("t5", ("", "de-CH"))
    check_output(decoder, how)
    with pytest.raises(EntaugError, match="does not translate into Turkish"):
        check_output(decoder, replace(how, langs=("eu", "tr")))


@pytest.mark.download
def test_a_broken_output_layer_is_refused(t5):
    model = open_model(t5, how := Scoring("t5", ("en", "de"), GERMAN))
    torch.manual_seed(0)
    model.output_layer.weight = torch.nn.Parameter(torch.randn_like(model.output_layer.weight))
    with pytest.raises(EntaugError, match="which is no translation"):
        check_output(NetworkDecoder(model), how)


def test_a_right_translation_passes_between_any_two_languages():
    faults = Counter(
        (source, target)
        for source, sources in probes().items()
        for target, targets in probes().items()
        for text, translation in zip(sources, targets, strict=True)
        if fault_of(text, Decoded(translation, is_whole=True), (source, target))
    )
    assert not [langs for langs, count in faults.items() if count > 1]  # One of three may fail.


@pytest.mark.parametrize(
    ("langs", "text", "fault"),
    [
        (("cs", "sk"), "Deti sa hrali na záhrade, keď začalo pršať.", ""),
        (("cs", "sk"), None, "a copy"),
        (("hr", "bs"), None, ""),
        (("en", "en-GB"), None, ""),
        (("en", "sr"), "Deca su se igrala u bašti kada je počela kiša.", ""),
        (("en", "ceb"), "Nagdula ang mga bata sa tanaman sa dihang misugod ang ulan.", ""),
        (("en", "de"), "Die Kinder spielen in den Garten, wenn es began zu rain.", ""),
        (("en", "de"), "die die die die die die die die die die die die", "no translation"),
        (("en", "de"), "", "no translation"),
    ],
)
def test_kin_unknown_languages_and_poor_translations_pass(langs, text, fault):
    source = probes()[langs[0]][0]
    assert fault_of(source, Decoded(source if text is None else text, is_whole=True), langs) == fault


@pytest.mark.parametrize(
    ("own", "given", "outcome"),
    [
        (("eng", "deu"), ("de", "en"), "translates from English"),
        (("eng", "deu"), ("", ""), ("en", "de")),
        (("eng", "roa"), ("", "fr"), ("en", "fr")),
        (("msa", "eng"), ("id", ""), ("id", "en")),
        (("hbs", "eng"), ("hr", "en"), ("hr", "en")),
        (("nor", "zho"), ("nb", "zh-TW"), ("nb", "zh-TW")),
    ],
)
def test_opus_codes_of_three_letters(tmp_path, own, given, outcome):
    (tmp_path / "tokenizer_config.json").write_text(
        json.dumps({"source_lang": own[0], "target_lang": own[1]})
    )
    if isinstance(outcome, str):
        with pytest.raises(EntaugError, match=outcome):
            with_prefix(str(tmp_path), Scoring("opus", given))
    else:
        assert with_prefix(str(tmp_path), Scoring("opus", given)).langs == outcome


@pytest.mark.parametrize(
    ("file", "tags"),
    [
        ("shared_vocabulary.txt", [">>fra<<", ">>deu<<"]),
        ("shared_vocabulary.json", ["<2fr>", "<2de>"]),
        ("tokenizer.json", ["<2fr>", "<2de>"]),
        ("spiece.model", ["<2fr>", "<2de>"]),
    ],
)
def test_a_models_tags_are_found_in_any_vocabulary(tmp_path, file, tags):
    if file == "spiece.model":
        options = {
            "user_defined_symbols": tags,
            "vocab_size": 20,
            "hard_vocab_limit": False,
            "minloglevel": 2,
        }
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(["a b"]), model_prefix=tmp_path / "spiece", **options
        )
    else:
        unigram = {"model": {"type": "Unigram", "vocab": [[tag, 0] for tag in tags]}}
        content = json.dumps(unigram if file == "tokenizer.json" else tags)
        (tmp_path / file).write_text("\n".join(tags) if file.endswith(".txt") else content)
    how = Scoring("m", ("en", "de"), f"{tags[1]} ")
    assert with_prefix(str(tmp_path), how) == how
    for prefix in ("", f"{tags[0]} "):
        with pytest.raises(EntaugError, match=f"(include|such as) '?{tags[1]}"):
            with_prefix(str(tmp_path), replace(how, prefix=prefix))


def test_a_template_that_takes_the_languages_gets_them(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(save_tiny_model("gemma3", tmp_path))
    tokenizer.chat_template = TEMPLATE
    tokenizer.save_pretrained(tmp_path)
    decoder, request = load(tmp_path, ("zh-CN", "en-GB")), [Request("纽约", target="New York")]
    expected = tokenizer("<s>中国China纽约</s><s>", add_special_tokens=False)["input_ids"]
    assert decoder.source_tokens(request) == [expected]
    assert decoder.score(request)[0].tokens[-1] == tokenizer.eos_token_id
    assert not decoder.reads_terms
    with pytest.raises(EntaugError, match="chat template refuses"):
        load(tmp_path, ("zh", "fi"))
    with pytest.raises(EntaugError, match="Leave out --prompt"):
        load(tmp_path, prompt="Translate {source}")


def test_seed_x_gets_its_tag_last_and_ends_with_its_end_token(tmp_path):
    folder = save_tiny_model("gpt2", tmp_path / "Seed-X-tiny")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    asked = "Translate the following Chinese sentence into English:\n纽约 <en>"
    for prompt, expected in (("", asked), ("{source} <en>", "纽约 <en>")):
        decoder = load(folder, prompt=prompt)
        assert decoder.source_tokens([Request("纽约")]) == [tokenizer(expected)["input_ids"]]
        (answer,) = decoder.target_tokens(["New\nYork"])
        assert answer[-1] == tokenizer.eos_token_id
        assert "York" in decoder.text_of(answer)


def test_a_converted_mbart_25_scores_every_token(tmp_path):
    original = save_tiny_model("mbart", tmp_path / "original")
    ctranslate2.converters.TransformersConverter(original).convert(str(folder := tmp_path / "converted"))
    request = [Request("纽约", target="New York")]
    network = NetworkDecoder(open_model(original, Scoring("", ("zh", "en"))))
    ours, theirs = (own.score(request)[0] for own in (load(folder, model_data=original), network))
    assert ours.logs == pytest.approx(theirs.logs[:-1], abs=0.01)  # The original's last is the tag's.
    shutil.copy(f"{original}/tokenizer.json", folder)
    with pytest.raises(EntaugError, match="only its whole Hugging Face tokenizer"):
        load(folder)


@pytest.mark.skipif(converted.has_cublas(), reason="needs a machine without cuBLAS 12")
def test_a_gpu_is_not_taken_without_cublas():
    assert not converted.can_use_gpu()
    assert converted.device_for(None) == "cpu"
    with pytest.raises(EntaugError, match="pip install nvidia-cublas-cu12"):
        converted.device_for(0)


def test_windows_is_refused_by_name(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        with pytest.raises(EntaugError, match="WSL"):
            Location.of(r"C:\data\train.en")
