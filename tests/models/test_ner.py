"""A real NER model, with its labels renamed into the other schemes that published models use."""

import json
from pathlib import Path

import huggingface_hub
import pytest
import torch

from entaug.lib.models.files import find_model
from entaug.lib.models.ner_network import NetworkNer
from entaug.lib.models.taggers import Snippet

TEXT = "Yesterday German Helmut Kohl flew to New York to see the World Health Organization ."
NAMES = {"Helmut Kohl": "PER", "New York": "LOC", "World Health Organization": "ORG"}
OTHERS = ("Yesterday", "German", "flew")
SCHEMES = {
    "IOB2": lambda label: label,
    "IOB2 with PERS": lambda label: label.replace("PER", "PERS"),
    "IOB1": lambda label: label.replace("B-", "I-"),  # It has B- only between two names of one type.
    "IO without prefixes": lambda label: label.rpartition("-")[2],
}


@pytest.mark.download
@pytest.mark.parametrize("scheme", SCHEMES)
def test_names_are_typed_and_other_words_are_not(scheme, tmp_path):
    for file in Path(find_model("dslim/bert-base-NER", "", "").on_this_machine()).iterdir():
        (tmp_path / file.name).symlink_to(file)
    config = json.loads((tmp_path / "config.json").read_text())
    config["id2label"] = {number: SCHEMES[scheme](label) for number, label in config["id2label"].items()}
    del config["label2id"]
    (tmp_path / "config.json").unlink()
    (tmp_path / "config.json").write_text(json.dumps(config))
    ner = NetworkNer(str(tmp_path), torch.device("cpu"))

    assert {TEXT[start:end]: tag for start, end, tag in ner.names([TEXT])[0]} == NAMES
    spans = [*NAMES, *OTHERS]
    snippets = [Snippet(TEXT, TEXT.index(span), TEXT.index(span) + len(span), "") for span in spans]
    chances = dict(zip(spans, ner.chances(snippets), strict=True))
    assert all(chances[name][tag] > 0.9 for name, tag in NAMES.items()), chances
    assert all(sum(chances[word].values()) < 0.1 for word in OTHERS), chances


@pytest.mark.download
def test_a_model_that_was_downloaded_is_found_offline(monkeypatch):
    online = find_model("dslim/bert-base-NER", "", "")
    assert {"config.json", "model.safetensors", "vocab.txt"} <= set(online.files)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ConnectionError):
        huggingface_hub.model_info("dslim/bert-base-NER")
    assert find_model("dslim/bert-base-NER", "", "") == online
