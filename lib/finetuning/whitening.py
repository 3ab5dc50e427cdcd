"""Steering an adapter's steps away from what all sentences have in common.

A layer's inputs vary mostly along a few directions, which every sentence uses, and every translation is sensitive to
a few directions of its outputs. A plain gradient step follows both, so it changes all translations, and hardly tells
one name from another. Here each step is taken as if both had been whitened, as in K-FAC's natural gradient.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import peft
import torch
import transformers

_MOST_DIRECTIONS, _TOKENS_PER_DIRECTION = 256, 16
_LEAST_SPREAD = 1e-3  # Of the largest. Below that there may be only rounding errors.
_MOST_GAIN = 10  # In a language model, a few tokens have such huge inputs that they would set it for all.
_MOST_KEPT = 1 << 28  # Numbers of gradients in memory. A wide model is measured on fewer sentences.
Arguments = dict[str, Any]  # The network's, for a batch of ordinary sentences.


def lora_layers(adapted: Any) -> list[Any]:
    return [layer for layer in adapted.modules() if isinstance(layer, peft.tuners.lora.LoraLayer)]


class _Whitener(NamedTuple):
    directions: torch.Tensor  # As columns, in the precision of the training.
    removed: torch.Tensor  # The share of each that is taken away.
    gain: float = 1

    @staticmethod
    def of(rows: torch.Tensor, count: int) -> "_Whitener":
        """It shrinks the `count` commonest directions to the size of the last of them."""
        device = rows.device.type
        dtype = torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else torch.float32
        with torch.autocast(device, enabled=False):
            _, spread, directions = torch.svd_lowrank(
                rows.float(), min(count, len(rows) // 8 + 1, rows.shape[1] // 2 or 1), niter=1
            )
        spread = spread.clamp(min=_LEAST_SPREAD * spread[0])
        return _Whitener(directions.to(dtype), 1 - spread[-1] / spread)

    def keeping_size(self, rows: torch.Tensor) -> "_Whitener":
        return self._replace(gain=min((rows.norm() / self.rows(rows).norm()).item(), _MOST_GAIN))

    def rows(self, rows: torch.Tensor) -> torch.Tensor:
        common = (rows.to(self.directions.dtype) @ self.directions).mul_(self.removed) @ self.directions.T
        return self.gain * (rows - common)

    def columns(self, rows: torch.Tensor) -> torch.Tensor:
        return self.rows(rows.T).T.contiguous()


class Whitening(transformers.TrainerCallback):
    """Adam runs on whitened gradients, and the weights stay those of a plain LoRA adapter."""

    def __init__(self, adapted: Any, usual: Arguments, small: Iterable[Arguments], vocabulary: int) -> None:
        """`small` are batches that a backward pass has the memory for.

        `vocabulary` is the number of different tokens in all examples. Few would pass off their own traits as common.
        """
        count = min(vocabulary // _TOKENS_PER_DIRECTION + 1, _MOST_DIRECTIONS)
        self._inputs = _of_inputs(adapted.eval(), usual, count)
        outputs = _of_outputs(adapted, small, count // 2 + 1)
        self._all = {weight: own.rows for weight, own in self._inputs.items()}
        self._all |= {weight: own.columns for weight, own in outputs.items()}

    @torch.no_grad()
    def start(self) -> None:
        """For a new adapter's random weights."""
        for weight, own in self._inputs.items():
            weight.copy_(own.rows(weight))

    @torch.no_grad()
    def on_pre_optimizer_step(self, *_: Any, **__: Any) -> None:
        self._before = [weight.clone() for weight in self._all]
        for weight, whitened in self._all.items():
            weight.grad = None if weight.grad is None else whitened(weight.grad)

    @torch.no_grad()
    def on_optimizer_step(self, *_: Any, **__: Any) -> None:
        for (weight, whitened), before in zip(self._all.items(), self._before, strict=True):
            torch.add(before, whitened(weight - before), out=weight)


@torch.no_grad()
def _of_inputs(adapted: Any, usual: Arguments, count: int) -> dict[torch.nn.Parameter, _Whitener]:
    found = {}

    def learn(layer: Any, inputs: tuple[torch.Tensor, ...]) -> None:
        if (rows := inputs[0].flatten(0, -2).float()).any():  # An expert of a mixture may be given no token.
            found[layer.weight] = _Whitener.of(rows, count).keeping_size(rows)

    hooks = [layer.lora_A.default.register_forward_pre_hook(learn) for layer in lora_layers(adapted)]
    adapted(**usual)
    for hook in hooks:
        hook.remove()
    return found


def _of_outputs(
    adapted: Any, batches: Iterable[Arguments], count: int
) -> dict[torch.nn.Parameter, _Whitener]:
    """From the gradients of tokens that the model draws itself, whose covariance is its Fisher information."""
    gradients = defaultdict(list)

    def watch(layer: Any, _: Any, output: torch.Tensor) -> None:
        output.register_hook(lambda own: gradients[layer.weight].append(own[own.any(-1)]))

    hooks = [layer.lora_B.default.register_forward_hook(watch) for layer in lora_layers(adapted)]
    for batch in batches:
        tokens = torch.distributions.Categorical(logits=adapted(**batch).logits.float())
        tokens.log_prob(tokens.sample()).sum().backward()
        if sum(one.numel() for own in gradients.values() for one in own) > _MOST_KEPT:
            break
    adapted.zero_grad()
    for hook in hooks:
        hook.remove()
    joined = ((weight, torch.cat(own)) for weight, own in gradients.items())
    return {weight: _Whitener.of(rows, count) for weight, rows in joined if len(rows)}
