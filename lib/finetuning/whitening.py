"""Steering an adapter's steps away from what all sentences have in common.

A layer's inputs vary mostly along a few directions, which every sentence uses. A plain gradient step follows those
too, so it changes all translations, and hardly tells one name from another. Here each step is taken as if the
inputs had been whitened: the name's own directions then count as much as the common ones.
"""

from typing import Any, NamedTuple

import peft
import torch
import transformers

_MOST_DIRECTIONS, _TOKENS_PER_DIRECTION = 256, 16
_LEAST_SPREAD = 1e-3  # Of the largest. Below that there may be only rounding errors.
_MOST_GAIN = 10  # In a language model, a few tokens have such huge inputs that they would set it for all.


def lora_layers(adapted: Any) -> list[Any]:
    return [layer for layer in adapted.modules() if isinstance(layer, peft.tuners.lora.LoraLayer)]


class _Whitener(NamedTuple):
    directions: torch.Tensor  # As columns.
    removed: torch.Tensor  # The share of each that is taken away.
    gain: torch.Tensor  # Gives the inputs their old size back.

    @staticmethod
    def of(inputs: torch.Tensor, count: int) -> "_Whitener":
        """It shrinks the `count` commonest directions to the size of the last of them."""
        rows = inputs.flatten(0, -2).float()
        with torch.autocast(rows.device.type, enabled=False):
            _, spread, directions = torch.svd_lowrank(
                rows, min(count, len(rows) // 8 + 1, rows.shape[1] // 2), niter=1
            )
            spread = spread.clamp(min=_LEAST_SPREAD * spread[0])
            unscaled = _Whitener(directions, 1 - spread[-1] / spread, torch.tensor(1.0))
            gain = (rows.norm() / unscaled(rows).norm()).clamp(max=_MOST_GAIN)
        device = rows.device.type
        dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else torch.float32
        return _Whitener(directions.to(dtype), unscaled.removed, gain)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        own = rows.to(self.directions.dtype)
        return self.gain * (rows - (own @ self.directions).mul_(self.removed) @ self.directions.T)


class Whitening(transformers.TrainerCallback):
    """Adam runs on whitened inputs, and the weights stay those of a plain LoRA adapter."""

    def __init__(self, adapted: Any, usual: dict[str, Any], vocabulary: int) -> None:
        """`usual` holds the network's arguments for some ordinary sentences.

        `vocabulary` is the number of different tokens in all examples. Few would pass off their own traits as common.
        """
        count = min(vocabulary // _TOKENS_PER_DIRECTION + 1, _MOST_DIRECTIONS)
        self._layers: dict[torch.nn.Parameter, _Whitener] = {}

        def learn(layer: Any, inputs: tuple[torch.Tensor, ...]) -> None:
            if inputs[0].any():  # An expert of a mixture may be given no token.
                self._layers[layer.weight] = _Whitener.of(inputs[0], count)

        hooks = [layer.lora_A.default.register_forward_pre_hook(learn) for layer in lora_layers(adapted)]
        with torch.no_grad():
            adapted.eval()(**usual)
        for hook in hooks:
            hook.remove()

    @torch.no_grad()
    def start(self) -> None:
        """For a new adapter's random weights."""
        for weight, whitened in self._layers.items():
            weight.copy_(whitened(weight))

    @torch.no_grad()
    def on_pre_optimizer_step(self, *_: Any, **__: Any) -> None:
        self._before = [weight.clone() for weight in self._layers]
        for weight, whitened in self._layers.items():
            weight.grad = None if weight.grad is None else whitened(weight.grad)

    @torch.no_grad()
    def on_optimizer_step(self, *_: Any, **__: Any) -> None:
        for (weight, whitened), before in zip(self._layers.items(), self._before, strict=True):
            weight.copy_(before + whitened(weight - before))
