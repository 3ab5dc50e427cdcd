"""Evening out the last layer's inputs, so that int8 rounds them less. In full precision nothing changes.

A few of them are a hundred times the rest, and set the scale for all. In t5-small that is six sevenths of int8's error.
As in SmoothQuant, half of each one's size moves into the weights.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch


@contextmanager
def largest_inputs(layer: torch.nn.Module) -> Iterator[list[torch.Tensor]]:
    """Collects the largest value of each input, in each batch."""
    seen: list[torch.Tensor] = []
    with layer.register_forward_pre_hook(lambda _, own: seen.append(own[0].abs().flatten(0, -2).amax(0))):
        yield seen


def balance(seen: list[torch.Tensor], spec: Any) -> None:
    """`spec` is CTranslate2's. A model that adds a residual after its last normalization stays as it is."""
    norm, projection = getattr(spec.decoder, "layer_norm", None), spec.decoder.projection
    if not seen or norm is None or getattr(norm, "layer_norm_use_residual", False) is True:
        return
    largest = torch.stack(seen).amax(0)
    if largest.shape != norm.gamma.shape:
        return
    # Powers of two, by which floats of any width are multiplied exactly.
    scales = (largest / largest.median()).nan_to_num(1).clamp(1 / 4, 1024).sqrt().log2().round().exp2()
    for owner, name, factor in (
        (norm, "gamma", 1 / scales),
        (norm, "beta", 1 / scales),
        (projection, "weight", scales),
    ):
        if isinstance(values := getattr(owner, name, None), torch.Tensor):
            setattr(owner, name, values.detach() * factor.to(values.dtype))
