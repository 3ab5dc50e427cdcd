"""A fairseq checkpoint's weights and options. Loading one never runs code from it."""

import argparse
import pickle
import re
import threading
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from entaug.lib.errors import EntaugError, first_line

Weights = dict[str, torch.Tensor]
_LOADING = threading.Lock()  # torch keeps one list of allowed classes for all threads.


class _Ignored:
    """Stands in for the training statistics that fairseq keeps as objects. They are never built."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


_STATISTICS = [
    "numpy.dtype",
    "numpy.ndarray",
    *(f"numpy.{core}.multiarray.{name}" for core in ("core", "_core") for name in ("scalar", "_reconstruct")),
    *(
        f"fairseq.{module}.{name}Meter"
        for module in ("meters", "logging.meters")
        for name in ("Average", "Stopwatch", "Time")
    ),
]
# Until April 2019, a layer numbered its norms.
_NORMS = {
    ("encoder", 0): "self_attn_layer_norm",
    ("encoder", 1): "final_layer_norm",
    ("decoder", 0): "self_attn_layer_norm",
    ("decoder", 1): "encoder_attn_layer_norm",
    ("decoder", 2): "final_layer_norm",
}


@dataclass(frozen=True)
class Checkpoint:
    weights: Weights
    options: dict[str, Any]  # The model's, named as fairseq-train's flags are: encoder_layers.
    task: dict[str, Any]


def load_state(path: str, name: str) -> dict[str, Any]:
    """All that the file holds. `name` is what a message calls it."""
    allowed: list[Any] = [argparse.Namespace, *((_Ignored, name) for name in _STATISTICS)]
    try:
        with _LOADING, torch.serialization.safe_globals(allowed):
            # Mapped, so that the optimizer's state, two thirds of the file, is never read.
            state = torch.load(path, "cpu", weights_only=True, mmap=zipfile.is_zipfile(path))
    except Exception as error:  # A damaged file fails in as many ways as a pickle can.
        called = isinstance(error, pickle.UnpicklingError) and re.search(r"GLOBAL ([\w.]+)", str(error))
        if called:
            raise EntaugError(
                f"Cannot load {name}: it holds {called[1]}, and entaug runs no code from a checkpoint."
            ) from None
        cause = "" if isinstance(error, pickle.UnpicklingError) else f" ({first_line(error)[:100]})"
        raise EntaugError(f"Cannot load {name}: it is damaged, or no PyTorch checkpoint{cause}.") from None
    if not (isinstance(state, dict) and "model" in state and (state.get("cfg") or state.get("args"))):
        raise EntaugError(
            f"Cannot load {name}: it is no fairseq checkpoint, which has a model and its options."
        )
    return state


def read_checkpoint(path: str, name: str) -> Checkpoint:
    state = load_state(path, name)
    config = state.get("cfg")  # Before fairseq 0.11, one flat `args` held everything.
    options, task = (_flat(config[part] if config else state["args"]) for part in ("model", "task"))
    return Checkpoint(_in_current_layout(state["model"]), options, task)


def _flat(options: argparse.Namespace | Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """fairseq-hydra-train nests what fairseq-train joins with an underscore."""
    flat: dict[str, Any] = {}
    for key, value in (options if isinstance(options, Mapping) else vars(options)).items():
        flat |= _flat(value, f"{prefix}{key}_") if isinstance(value, Mapping) else {prefix + key: value}
    return flat


def _named_norm(side: str, numbered: re.Match[str]) -> str:
    return _NORMS.get((side, int(numbered[1])), numbered[0])


def _in_current_layout(stored: Weights) -> Weights:
    weights: Weights = {}
    for key, tensor in stored.items():
        key = re.sub(r"layer_norms\.(\d)", partial(_named_norm, key.partition(".")[0]), key)
        if joined := re.fullmatch(r"(.*)\.in_proj_(weight|bias)", key):
            for part, third in zip("qkv", tensor.chunk(3), strict=True):
                weights[f"{joined[1]}.{part}_proj.{joined[2]}"] = third
        elif not key.endswith((".version", "._float_tensor", ".embed_positions.weights")):
            weights[key] = tensor
    output = weights.pop("decoder.embed_out", weights.get("decoder.embed_tokens.weight"))
    if output is not None:
        weights.setdefault("decoder.output_projection.weight", output)
    return weights
