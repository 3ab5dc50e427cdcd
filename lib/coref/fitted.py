"""The tables that the benchmarks fit, which lie as JSON beside the code that uses them."""

import json
from importlib import resources
from typing import Any


def table(folder: str, name: str) -> dict[str, Any]:
    file = resources.files(f"entaug.lib.coref.{folder}") / f"{name}.json"
    return dict(json.loads(file.read_text(encoding="utf-8")))
