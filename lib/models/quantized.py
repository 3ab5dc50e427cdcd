"""Linear layers in 8-bit integers, which a CPU multiplies about five times as fast as floats.

torch's own dynamic quantization scales a whole batch at once, so an answer would depend on its neighbours. Here
each token has its own scale, and a refresh gets the same answers as a full run.
"""

from typing import Any

import torch

from entaug.lib.models.devices import cpu_has

_LARGEST = 127


class Int8Linear(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weights, scales = _quantized(layer.weight.detach())
        # Without these instructions integers are slower, and the same whole numbers are multiplied as floats.
        self._is_native = cpu_has("avx512_vnni")
        self._weights = weights.T.contiguous().to(torch.int8 if self._is_native else torch.float32)
        self._scales = scales.T
        self._bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.detach().clone()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows, scales = _quantized(states.flatten(0, -2))
        sums = (
            torch._int_mm(rows.to(torch.int8), self._weights).float()
            if self._is_native
            else rows @ self._weights
        )
        return sums.mul_(scales).mul_(self._scales).add_(self._bias).unflatten(0, states.shape[:-1])


def _quantized(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    largest = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True))  # abs would copy them.
    scales = largest.clamp(min=1e-8) / _LARGEST
    return (rows / scales).round_(), scales


def quantize(network: Any) -> None:
    """A Hugging Face model, but for its head."""
    for parent in list(network.base_model.modules()):
        for name, layer in parent.named_children():
            if type(layer) is torch.nn.Linear:
                setattr(parent, name, Int8Linear(layer))
    for left in network.parameters():  # Any one would keep the whole file of floats mapped.
        left.data = left.data.clone()
