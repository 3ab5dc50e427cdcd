"""What the model should predict at each token: a name's own tokens, and elsewhere what it always did."""

from collections.abc import Sequence
from typing import NamedTuple

import torch

from entaug.lib.finetuning.data import Text
from entaug.lib.meter import Meter
from entaug.lib.models.batches import TOKENS_PER_BATCH, pad, run_in_batches
from entaug.lib.models.huggingface import Network
from entaug.lib.models.network import IGNORED

TOP = 16  # Of the old model's distribution, the tokens that are kept one by one. The rest count as one.
# The weight of a pair that teaches nothing new. Its loss starts at 0, and the names' would drown it out.
_HOLD = 3.0
_AFTER_NAME = 3  # Tokens. A synthetic target ends there: the real pairs hold the rest of a sentence for less.


class Example(NamedTuple):
    source: Sequence[int]
    target: Sequence[int]
    tokens: torch.Tensor  # For each token of the target, TOP that may stand there,
    chances: torch.Tensor  # and how likely each should be.
    weight: float = 1.0


def as_given(model: Network, pairs: Sequence[Text]) -> list[Example]:
    """Plain training: every token of the target is to be certain."""
    examples = []
    for source, target in _encoded(model, pairs):
        tokens, chances = torch.zeros(len(target), TOP, dtype=torch.int32), torch.zeros(len(target), TOP)
        tokens[:, 0], chances[:, 0] = torch.tensor(target), 1
        examples.append(Example(source, target, tokens, chances))
    return examples


def as_before(model: Network, pairs: Sequence[Text], new_tokens: list[int], meter: Meter) -> list[Example]:
    """The model's own distribution after each prefix of the target. Learning these changes nothing."""
    encoded = _encoded(model, pairs)

    @torch.no_grad()
    def run(rows: list[int]) -> list[Example]:
        sources, targets = zip(*(encoded[row] for row in rows), strict=True)
        logits = model.logits(sources, pad(targets, IGNORED, model.network.device))
        logits[..., new_tokens] = -torch.inf
        chances, tokens = (part.cpu() for part in logits.softmax(-1, dtype=torch.float32).topk(TOP))
        meter.update(len(rows))
        return [
            Example(source, target, own[: len(target)].int(), likely[: len(target)].clone(), _HOLD)
            for source, target, own, likely in zip(sources, targets, tokens, chances, strict=True)
        ]

    lengths = [(len(source), len(target)) for source, target in encoded]
    return run_in_batches(lengths, run, TOKENS_PER_BATCH[model.network.device.type])


def swapped(given: Example, host: Example) -> Example:
    """A synthetic pair as given where it differs from its host, and as the model reads the host elsewhere.

    So it teaches the name, its article and where the name ends, and nothing of the corpus's style.
    """
    new, old = list(given.target), list(host.target)
    before = _in_common(new, old)
    # The first token after the name is taught too, or the model would not learn to stop there.
    after = max(0, _in_common(new[before:][::-1], old[before:][::-1]) - 1)
    tokens, chances = (
        torch.cat([theirs[:before], own[before : len(new) - after], theirs[len(old) - after :]])
        for own, theirs in ((given.tokens, host.tokens), (given.chances, host.chances))
    )
    end = len(new) - after + _AFTER_NAME
    return Example(given.source, new[:end], tokens[:end], chances[:end])


def _in_common(one: list[int], other: list[int]) -> int:
    """The length of their common start."""
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )


def loss(logits: torch.Tensor, tokens: torch.Tensor, chances: torch.Tensor) -> torch.Tensor:
    """For each position, the Kullback-Leibler divergence of the model from the example."""
    logs = logits.log_softmax(-1, dtype=torch.float32).gather(-1, tokens.long())
    # An example that is certain repeats a token to fill its row, and has no rest.
    rest, own_rest = (1 - chances.sum(-1)).clamp(min=0), (1 - logs.exp().sum(-1)).clamp(min=1e-6)
    return (chances.xlogy(chances) - chances * logs).sum(-1) + rest.xlogy(rest) - rest * own_rest.log()


def _encoded(model: Network, pairs: Sequence[Text]) -> list[tuple[Sequence[int], Sequence[int]]]:
    return list(zip(*model.encode(*zip(*pairs, strict=True)), strict=True)) if pairs else []
