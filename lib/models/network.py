"""Difficulty from a translation model, on whatever device is at hand."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, Protocol

import pyarrow as pa
import torch

from entaug.lib.method.difficulty import difficulty
from entaug.lib.models.batches import TOKENS_PER_BATCH, pad, run_in_batches
from entaug.lib.models.devices import choose_precision
from entaug.lib.models.tokens import Ids

IGNORED = -100  # The label of padding.
_PROBED = 256
# A tenth of the 0.005 that T may move, since the worst of all names is far worse than the worst of these.
_PROBE_TOLERANCE = 0.0005


class TranslationModel(Protocol):
    """What a model family must offer."""

    network: Any
    output_layer: Any
    forced: set[int]  # Target tokens that are given, not predicted: language tags.

    def encode(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Ids, Ids]: ...

    def logits(self, sources: Ids, labels: torch.Tensor) -> torch.Tensor: ...


class NetworkScorer:
    def __init__(self, model: TranslationModel, device: torch.device, precision: str = "auto") -> None:
        self._model = model
        self._device = device
        self._checks_precision = precision == "auto"
        self.dtype = choose_precision(precision, device)
        model.network.to(device)
        if self.dtype == torch.bfloat16:
            _keep_in_full_precision(model.output_layer, device)

    def __call__(self, names: pa.Table) -> list[float]:
        return self.difficulties(names["source"].to_pylist(), names["target"].to_pylist())

    def difficulties(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        if not sources:
            return []
        source_ids, target_ids = self._model.encode(sources, targets)
        scores = self._score(source_ids, target_ids, self._dtype_for(source_ids, target_ids))
        # fp16 can overflow, T5 above all. Those names alone are scored again.
        overflowed = [row for row, score in enumerate(scores) if not math.isfinite(score)]
        again = [source_ids[row] for row in overflowed], [target_ids[row] for row in overflowed]
        with self._in_full_precision() if overflowed else nullcontext():
            for row, score in zip(overflowed, self._score(*again, torch.float32), strict=True):
                scores[row] = score
        return scores

    @contextmanager
    def _in_full_precision(self) -> Iterator[None]:
        halves = [one for one in self._model.network.parameters() if one.dtype != torch.float32]
        for one in halves:
            one.data = one.data.float()
        yield
        for one in halves:
            one.data = one.data.to(self.dtype)

    def _dtype_for(self, sources: Ids, targets: Ids) -> torch.dtype:
        """How far half precision moves T depends on the model, so `auto` tries it on some of the names."""
        if not self._checks_precision or self.dtype == torch.float32:
            return self.dtype
        if len(sources) <= 4 * _PROBED:
            return torch.float32  # The check would cost more than it could save.
        step = len(sources) // _PROBED
        half, full = (
            self._score(sources[::step], targets[::step], dtype) for dtype in (self.dtype, torch.float32)
        )
        agree = all(abs(a - b) <= _PROBE_TOLERANCE for a, b in zip(half, full, strict=True))
        return self.dtype if agree else torch.float32

    def _score(self, sources: Ids, targets: Ids, dtype: torch.dtype) -> list[float]:
        def run(rows: list[int]) -> list[float]:
            return self.score_batch([sources[row] for row in rows], [targets[row] for row in rows])

        lengths = [(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
        # Autocast keeps sums and normalization in fp32, and casts each weight once for all batches.
        with torch.autocast(self._device.type, dtype, enabled=dtype != torch.float32):
            return run_in_batches(lengths, run, TOKENS_PER_BATCH[self._device.type])

    @torch.no_grad()
    def score_batch(self, sources: Ids, targets: Ids) -> list[float]:
        labels = pad(targets, IGNORED, self._device)
        logits = self._model.logits(sources, labels)
        losses = torch.nn.functional.cross_entropy(
            logits.flatten(0, 1).float(), labels.flatten(), ignore_index=IGNORED, reduction="none"
        )
        forced = self._model.forced
        return [
            difficulty([log for token, log in zip(target, logs, strict=False) if token not in forced])
            for target, logs in zip(targets, (-losses).view(labels.shape).tolist(), strict=True)
        ]


def _keep_in_full_precision(layer: Any, device: torch.device) -> None:
    """bf16 rounds a logit of 20 to the nearest 0.125, which alone would move T by several hundredths."""

    def in_full_precision(states: torch.Tensor) -> torch.Tensor:
        with torch.autocast(device.type, enabled=False):
            bias = None if getattr(layer, "bias", None) is None else layer.bias.float()
            return torch.nn.functional.linear(states.float(), layer.weight.float(), bias)

    layer.forward = in_full_precision
