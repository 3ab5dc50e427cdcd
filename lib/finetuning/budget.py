"""How long teaching takes on this machine, and how many names fit in a given time."""

import time
from bisect import bisect_right
from dataclasses import dataclass

import torch

from entaug.lib.finetuning.data import FEWEST_NAMES, TuningData
from entaug.lib.finetuning.teaching import LOOK_ALIKES
from entaug.lib.models.batches import pad
from entaug.lib.models.devices import choose_device
from entaug.lib.models.huggingface import Network
from entaug.lib.models.network import IGNORED

# What a pair costs, in forward passes over it: to prepare and train on, and to translate twice for the report.
_TRAINED, _TESTED = 6.5, 8.0
# A GPU takes as long for a few pairs as for many, so it is timed on about as many as a training step holds.
_PAIRS_TIMED = 16


@dataclass(frozen=True)
class Pace:
    seconds_per_character: float  # Of a forward pass.

    @staticmethod
    @torch.no_grad()
    def of(model: Network, data: TuningData, dtype: torch.dtype) -> "Pace":
        pairs = sorted((swap.pair for swap in data.swaps), key=lambda pair: len(pair[1]))
        device, seconds = choose_device(), []
        pairs = pairs[len(pairs) // 2 :][:_PAIRS_TIMED]
        sources, targets = model.encode(*zip(*pairs, strict=True))
        model.network.to(device)
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            for _ in range(4):
                start = time.perf_counter()
                model.logits(sources, pad(targets, IGNORED, device)).sum().item()
                seconds.append(time.perf_counter() - start)
        return Pace(min(seconds) / sum(len(source) + len(target) for source, target in pairs))

    def minutes(self, data: TuningData) -> float:
        swaps, real, test_swaps, test_real = (
            sum(len(source) + len(target) for source, target in pairs)
            for pairs in (
                (one.pair for one in data.swaps),
                data.real,
                (one.pair for one in data.test_swaps),
                data.test_real,
            )
        )
        earlier = data.pairs_per_earlier_name * len(data.earlier) * swaps / max(len(data.swaps), 1)
        trained = (
            swaps * (1 + LOOK_ALIKES * data.look_alike_share) * max(1, FEWEST_NAMES / len(data.names))
            + real
            + earlier
        )
        return self.seconds_per_character * (_TRAINED * trained + _TESTED * (test_swaps + test_real)) / 60

    def names_within(self, data: TuningData, minutes: float) -> int:
        """The first of them. Fewer than FEWEST_NAMES would save no time."""
        counts = range(1, len(data.names) + 1)
        fitting = bisect_right(counts, minutes, key=lambda count: self.minutes(data.first(count)))
        return min(max(fitting, FEWEST_NAMES), len(data.names))
