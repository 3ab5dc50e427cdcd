"""fairseq's Transformer, as far as scoring needs it. Modules bear the names of the checkpoint's weights."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from entaug.lib.errors import EntaugError
from entaug.lib.models.fairseq.checkpoint import Checkpoint

PAD = 1
_ARCHITECTURES = {
    "transformer",
    "transformer_tiny",
    "transformer_iwslt_de_en",
    "transformer_wmt_en_de",
    "transformer_wmt_en_de_big",
    "transformer_wmt_en_de_big_t2t",
    "transformer_vaswani_wmt_en_de_big",
    "transformer_vaswani_wmt_en_fr_big",
}
_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": F.relu,
    "gelu": F.gelu,
    "gelu_fast": partial(F.gelu, approximate="tanh"),
    "gelu_accurate": partial(F.gelu, approximate="tanh"),
}
_REFUSED = (
    "adaptive_input",
    "adaptive_softmax_cutoff",
    "base_layers",
    "cross_self_attention",
    "no_cross_attention",
    "no_token_positional_embeddings",
    "quant_noise_pq",
)


class _Attention(nn.Module):
    def __init__(self, width: int, heads: int, memory_width: int) -> None:
        super().__init__()
        self.heads = heads
        self.q_proj, self.out_proj = nn.Linear(width, width), nn.Linear(width, width)
        self.k_proj, self.v_proj = nn.Linear(memory_width, width), nn.Linear(memory_width, width)

    def forward(self, states: Tensor, memory: Tensor | None, visible: Tensor | None) -> Tensor:
        """With no memory, the states attend to themselves. With no mask, each sees those before it."""
        memory = states if memory is None else memory
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.q_proj(states), self.k_proj(memory), self.v_proj(memory))
        )
        mixed = F.scaled_dot_product_attention(query, key, value, visible, is_causal=visible is None)
        return self.out_proj(mixed.transpose(1, 2).flatten(2))


class _Layer(nn.Module):
    def __init__(self, options: dict[str, Any], side: str) -> None:
        super().__init__()
        width, heads, inner = (
            options[f"{side}_{n}"] for n in ("embed_dim", "attention_heads", "ffn_embed_dim")
        )
        self.pre_norm = bool(options.get(f"{side}_normalize_before"))
        self.activation = _ACTIVATIONS[options.get("activation_fn", "relu")]
        self.self_attn, self.self_attn_layer_norm = _Attention(width, heads, width), nn.LayerNorm(width)
        if side == "decoder":
            self.encoder_attn = _Attention(width, heads, options["encoder_embed_dim"])
            self.encoder_attn_layer_norm = nn.LayerNorm(width)
        self.fc1, self.fc2 = nn.Linear(width, inner), nn.Linear(inner, width)
        self.final_layer_norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, memory: Tensor | None, visible: Tensor) -> Tensor:
        own = visible if memory is None else None
        states = self._add(states, self.self_attn_layer_norm, lambda x: self.self_attn(x, None, own))
        if memory is not None:
            states = self._add(
                states, self.encoder_attn_layer_norm, lambda x: self.encoder_attn(x, memory, visible)
            )
        return self._add(states, self.final_layer_norm, lambda x: self.fc2(self.activation(self.fc1(x))))

    def _add(self, states: Tensor, norm: nn.LayerNorm, change: Callable[[Tensor], Tensor]) -> Tensor:
        return states + change(norm(states)) if self.pre_norm else norm(states + change(states))


class _Stack(nn.Module):
    """The encoder or the decoder. Its optional parts are those that the checkpoint has weights for."""

    def __init__(self, checkpoint: Checkpoint, side: str) -> None:
        super().__init__()
        options = checkpoint.options
        width = options[f"{side}_embed_dim"]

        def stored(part: str) -> Tensor | None:
            return checkpoint.weights.get(f"{side}.{part}.weight")

        symbols, positions = len(checkpoint.weights[f"{side}.embed_tokens.weight"]), stored("embed_positions")
        self.scale = 1.0 if options.get("no_scale_embedding") else math.sqrt(width)
        self.embed_tokens = nn.Embedding(symbols, width)
        self.embed_positions = None if positions is None else nn.Embedding(len(positions), width)
        self.layernorm_embedding, self.layer_norm = (
            nn.Identity() if stored(part) is None else nn.LayerNorm(width)
            for part in ("layernorm_embedding", "layer_norm")
        )
        self.layers = nn.ModuleList(_Layer(options, side) for _ in range(options[f"{side}_layers"]))
        if side == "decoder":
            self.output_projection = nn.Linear(width, symbols, bias=False)

    def forward(self, tokens: Tensor, memory: Tensor | None, visible: Tensor) -> Tensor:
        states = self.scale * self.embed_tokens(tokens)
        places = torch.arange(tokens.shape[1], device=tokens.device) + PAD + 1
        states += (
            self.embed_positions(places) if self.embed_positions else _sinusoids(places, states.shape[-1])
        )
        states = self.layernorm_embedding(states)
        for layer in self.layers:
            states = layer(states, memory, visible)
        return self.layer_norm(states)


def _sinusoids(places: Tensor, width: int) -> Tensor:
    half = width // 2
    rates = torch.exp(torch.arange(half, device=places.device) * -(math.log(10_000) / (half - 1)))
    angles = places[:, None] * rates
    return F.pad(torch.cat([angles.sin(), angles.cos()], dim=1), (0, width % 2))


class Transformer(nn.Module):
    def __init__(self, checkpoint: Checkpoint, name: str) -> None:
        """`name` is what a message calls the checkpoint."""
        super().__init__()
        if unsupported := _unsupported(checkpoint):
            raise EntaugError(
                f"Cannot load {name}: entaug reads plain Transformers, and this has {unsupported}."
            )
        with torch.device("meta"):  # No time goes to random weights.
            self.encoder, self.decoder = _Stack(checkpoint, "encoder"), _Stack(checkpoint, "decoder")
        expected, stored = (
            {(key, tensor.shape) for key, tensor in weights.items()}
            for weights in (self.state_dict(), checkpoint.weights)
        )
        if odd := (stored - expected or expected - stored):
            raise EntaugError(f"Cannot load {name}: its {min(odd)[0]} is not a plain Transformer's.")
        self.load_state_dict({key: t.float() for key, t in checkpoint.weights.items()}, assign=True)

    def forward(self, source: Tensor, previous: Tensor) -> Tensor:
        """The scores of the token after each of `previous`. Both are padded on the right."""
        visible = (source != PAD)[:, None, None, :]
        states = self.decoder(previous, self.encoder(source, None, visible), visible)
        return self.decoder.output_projection(states)


def _unsupported(checkpoint: Checkpoint) -> str:
    options, task = checkpoint.options, checkpoint.task
    if (architecture := options.get("arch") or options.get("_name")) not in _ARCHITECTURES:
        return f"--arch {architecture}"
    if (kind := task.get("task") or task.get("_name") or "translation") != "translation":
        return f"--task {kind}"
    if options.get("activation_fn", "relu") not in _ACTIVATIONS:
        return f"--activation-fn {options['activation_fn']}"
    return next((f"--{option.replace('_', '-')}" for option in _REFUSED if options.get(option)), "")
