"""How a Hugging Face model is to be called, where the user has not said it all."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from entaug.lib.errors import EntaugError
from entaug.lib.models.files import USAGE
from entaug.lib.models.scoring import Scoring


def read_json(folder: str, name: str) -> dict[str, Any]:
    """Empty if there is no such file."""
    file = Path(folder, name)
    try:
        return dict(json.loads(file.read_bytes())) if file.exists() else {}
    except (ValueError, TypeError):
        raise EntaugError(f"Cannot load {folder}: its {name} is damaged.") from None


def as_json(how: Scoring) -> dict[str, str]:
    return {
        "source_lang": how.langs[0],
        "target_lang": how.langs[1],
        "model_prefix": how.prefix,
        "prompt": how.prompt,
    }


def as_remembered(folder: str, how: Scoring) -> Scoring:
    """A model that entaug has tuned supplies whatever is not given."""
    remembered = read_json(folder, USAGE)
    source, target, prefix, prompt = (
        given or remembered.get(name, "") for name, given in as_json(how).items()
    )
    return replace(how, langs=(source, target), prefix=prefix, prompt=prompt)


def with_prefix(folder: str, how: Scoring) -> Scoring:
    """Without its prefix, a model that has several targets translates into any of them."""
    how = as_remembered(folder, how)
    if how.prefix:
        return how
    tasks = read_json(folder, "config.json").get("task_specific_params") or {}
    prefixes = {
        task: own["prefix"]
        for task, own in tasks.items()
        if task.startswith("translation") and "prefix" in own
    }
    if known := prefixes.get("translation_{}_to_{}".format(*how.langs)):
        return replace(how, prefix=known)
    tags = (
        f"{token} "
        for token in read_json(folder, "vocab.json")
        if token.startswith(">>") and token.endswith("<<")
    )
    if example := next(iter([*prefixes.values(), *tags]), None):
        raise EntaugError(
            f"{how.model} must be told its target language. Give a --model-prefix such as '{example}'."
        )
    return how
