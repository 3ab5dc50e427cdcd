"""The chance that a proposal is a right entry: a small network, which benchmarks/mining_fit.py fits."""

import json
from functools import cache
from importlib import resources
from typing import Any

import numpy as np
from scipy.special import expit

from entaug.lib.mining.features import Features
from entaug.lib.mining.proposals import Floats

THRESHOLD = 0.5


@cache
def _fitted() -> dict[str, Any]:
    return json.loads((resources.files("entaug.lib.mining") / "weights.json").read_bytes())


def certainty(features: Features, weights: dict[str, Any] | None = None) -> Floats:
    """Rounded, so that the last digits of one machine's arithmetic decide nothing."""
    weights = weights or _fitted()
    table = np.stack([features[name] for name in weights["features"]], dtype=np.float64).T
    hidden = np.maximum(table @ np.array(list(weights["features"].values())) + weights["bias"], 0)
    return np.minimum(expit(hidden @ weights["output"] + weights["output_bias"]).round(4), 0.9999)
