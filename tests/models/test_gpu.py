"""What runs otherwise on a GPU. These tests need no Spark and no download."""

import pytest
import torch
import transformers

from entaug import Translator
from entaug.lib.finetuning import adapter, teaching
from entaug.lib.finetuning.budget import Pace
from entaug.lib.finetuning.data import Swap, TuningData
from entaug.lib.languages import language
from entaug.lib.models.bert import BertAligner
from entaug.lib.models.decoding import Request
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.huggingface import NetworkDecoder, open_to_run
from entaug.lib.models.ner_network import NetworkNer
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.taggers import Snippet
from tests.models.tiny import NAMES, save_tiny_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
FAMILIES = ["marian", "m2m100", "nllb", "mbart", "mbart50", "llama", "gpt2", "gemma3"]
LANGS = {"source_lang": "zh", "target_lang": "en", "check_languages": False}
WORDS = ["Kohl", "flew", "to", "New", "York", "and", "met", "Smith", "of", "Paris"]
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    (folder / "vocab.txt").write_text("\n".join(tokens))
    transformers.BertTokenizerFast.from_pretrained(folder, do_lower_case=False).save_pretrained(folder)
    labels = ["O", *(f"{place}-{tag}" for tag in ("PER", "LOC", "ORG") for place in "BI")]
    shape = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(tokens), id2label=dict(enumerate(labels)), initializer_range=0.2, **shape
    )
    torch.manual_seed(0)
    transformers.BertForTokenClassification(config).save_pretrained(folder)
    return str(folder)


def test_the_tagger_answers_as_on_a_cpu(bert):
    texts = [" ".join(WORDS[start:end]) for start in range(5) for end in range(start + 2, 11)]
    snippets = [Snippet(text, 0, text.index(" "), "") for text in texts]
    ours, theirs = NetworkNer(bert, choose_device()), NetworkNer(bert, CPU)
    assert ours.chances(snippets) == [pytest.approx(own, abs=1e-4) for own in theirs.chances(snippets)]
    assert ours.names(texts) == theirs.names(texts)


def test_the_aligner_links_as_on_a_cpu(bert):
    pairs = [(WORDS[start:], WORDS[start:]) for start in range(8)]
    device = choose_device()
    links = BertAligner(bert, device, choose_precision("auto", device))(pairs)
    assert all(links)
    assert links == BertAligner(bert, CPU)(pairs)


@pytest.mark.parametrize("precision", ["auto", "fp16", "bf16"])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_takes_a_glossary(family, precision, tmp_path):
    folder = save_tiny_model(family, tmp_path)
    translator = Translator(folder, {"纽约": "New York"}, beam=2, precision=precision, **LANGS)
    label, line = translator.translate(["<b>纽约</b>", "中国{count}"])
    assert label == "<b>New York</b>"
    assert line.count("{count}") == 1


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_taught_in_the_default_precision(family, tmp_path):
    base, how = save_tiny_model(family, tmp_path / "base"), Scoring("", ("zh", "en"), prompt="{source}")
    name, host = NAMES[1], NAMES[4]
    swap = Swap(name, ("一家在菲律宾的公司", "a company in the Philippines"), host)
    data = TuningData([name], [swap] * 3, [host], [], [])
    pace = Pace.of(teaching.open_to_teach(base, how), data, teaching.training_precision("auto"))
    assert pace.minutes(data) > 0
    model, schedule = teaching.open_to_teach(base, how), adapter.Schedule(0.02, 16, 1)
    last = teaching.teach(model, data, language("zh"), schedule, "auto", tmp_path / "steps")
    teaching.save_taught(base, how, data, 1, last, tmp_path / "tuned")
    decoders = (NetworkDecoder(open_to_run(str(folder), how)) for folder in (base, tmp_path / "tuned"))
    before, after = (-sum(one.score([Request(name[0], target=name[1])])[0].logs) for one in decoders)
    assert after < before / 2
