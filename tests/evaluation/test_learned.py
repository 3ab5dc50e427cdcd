"""The real packages on tiny models with random weights. They need the extras comet and bleurt."""

import importlib.util
import string

import pytest

REFERENCE = ["ann saw bo", "the cat sat"] * 10
OUTPUT = ["ann saw a cat on the mat", "a dog"] * 10
TINY = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
VOCABULARY += [f"##{letter}" for letter in string.ascii_lowercase]


@pytest.fixture
def command(write):
    files = {"hypothesis": OUTPUT, "reference": REFERENCE, "source": REFERENCE, "dictionary": ["ann\tann"]}
    flags = (part for name, lines in files.items() for part in (f"--{name}", write(name, *lines)))
    return ["evaluate", "--target-lang", "en", *flags]


def test_comet_is_its_packages_score(entaug, command, write, tmp_path):
    comet = pytest.importorskip("comet")
    import pytorch_lightning
    import torch
    import transformers
    import yaml

    encoder = write("encoder/vocab.txt", *VOCABULARY).parent
    transformers.BertConfig(vocab_size=len(VOCABULARY), **TINY).save_pretrained(encoder)
    settings = {"encoder_model": "BERT", "pretrained_model": str(encoder), "hidden_sizes": [8]}
    torch.manual_seed(1)
    model = comet.models.RegressionMetric(**settings, load_pretrained_weights=False)
    write("model/hparams.yaml", yaml.dump({"class_identifier": "regression_metric", **settings}))
    checkpoint = write("model/checkpoints/model.ckpt")
    state = {"state_dict": model.state_dict(), "hyper_parameters": settings}
    torch.save(state | {"pytorch-lightning_version": pytorch_lightning.__version__}, checkpoint)

    samples = [{"src": r, "mt": o, "ref": r} for o, r in zip(OUTPUT, REFERENCE, strict=True)]
    expected = 100 * model.predict(samples, gpus=0, progress_bar=False).system_score
    assert entaug(*command, "--comet", checkpoint, "--json")["comet"] == pytest.approx(expected, abs=1e-3)


def test_bleurt_is_its_packages_score(entaug, command, write):
    port = pytest.importorskip("bleurt_pytorch")
    import torch

    folder = write("model/vocab.txt", *VOCABULARY).parent
    write("model/tokenizer_config.json", '{"tokenizer_class": "BleurtTokenizer"}')
    torch.manual_seed(1)
    config = port.BleurtConfig(vocab_size=len(VOCABULARY), num_labels=1, initializer_range=0.5, **TINY)
    model = port.BleurtForSequenceClassification(config).eval()
    model.save_pretrained(folder)
    inputs = port.BleurtTokenizer.from_pretrained(folder)(
        REFERENCE, OUTPUT, padding=True, return_tensors="pt"
    )
    expected = 100 * model(**inputs).logits.mean().item()
    assert entaug(*command, "--bleurt", folder, "--json")["bleurt"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(("metric", "package"), [("comet", "comet"), ("bleurt", "bleurt_pytorch")])
def test_a_missing_package_or_model_is_named(refusal, command, tmp_path, metric, package):
    expected = f"Cannot load --{metric}" if importlib.util.find_spec(package) else f"entaug[{metric}]"
    assert expected in refusal(*command, f"--{metric}", tmp_path)
