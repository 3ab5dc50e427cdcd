"""Saving a model so that versions 4 and 5 of transformers load it alike."""

import json
import shutil
from pathlib import Path
from typing import Any

from entaug.lib.finetuning.vocabulary import is_tied
from entaug.lib.models.huggingface import Network
from entaug.lib.models.usage import read_json


def save(model: Network, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if not is_tied(model):  # Version 5 says that an mT5 is, and version 4 would believe it.
        model.network.config.tie_word_embeddings = False
    model.network.save_pretrained(folder)
    model.tokenizer.save_pretrained(folder)
    for name, for_both in (("config.json", _config), ("tokenizer_config.json", _tokenizer)):
        (folder / name).write_text(json.dumps(for_both(read_json(str(folder), name)), indent=2))


def _config(config: dict[str, Any]) -> dict[str, Any]:
    """With version 4's names beside version 5's."""
    config = {
        key: _config(own) if key.endswith("_config") and isinstance(own, dict) else own
        for key, own in config.items()
    }
    if "use_cache" in config:  # Trainer turns it off, which slows down every translation.
        config["use_cache"] = True
    if "dtype" in config:
        config["torch_dtype"] = config["dtype"]
    if "scale_decoder_outputs" in config:  # Version 4's T5 scales them if its embeddings are tied.
        config["tie_word_embeddings"] = config["scale_decoder_outputs"]
    rope = dict(config.get("rope_parameters") or {})
    if local := rope.get("sliding_attention"):  # Gemma 3 has two kinds of layer.
        config["rope_local_base_freq"], rope = local["rope_theta"], dict(rope["full_attention"])
    if "rope_theta" in rope:
        config["rope_theta"] = rope.pop("rope_theta")
        if rope.get("rope_type", "default") != "default" and not local:
            config["rope_scaling"] = rope | {"rope_theta": config["rope_theta"]}
        elif rope.get("rope_type", "default") != "default":
            config["rope_scaling"] = rope
    return config


def _tokenizer(config: dict[str, Any]) -> dict[str, Any]:
    """Version 5 still reads version 4's names."""
    if isinstance(config.get("extra_special_tokens"), list):
        config["additional_special_tokens"] = config.pop("extra_special_tokens")
    if config.get("tokenizer_class") == "TokenizersBackend":
        config["tokenizer_class"] = "PreTrainedTokenizerFast"
    return config
