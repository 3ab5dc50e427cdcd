"""A causal language model as a translation model: the source is in a prompt, and the target is the answer."""

import inspect
from typing import Any

import torch
import transformers

from entaug.lib.models.batches import pad
from entaug.lib.models.pretrained import load_pretrained
from entaug.lib.models.prompting import Prompting
from entaug.lib.models.tokens import Ids


class Causal(Prompting):
    def __init__(
        self, folder: str, langs: tuple[str, str], prefix: str = "", prompt: str = "", **options: Any
    ) -> None:
        self.network, tokenizer = load_pretrained(
            transformers.AutoModelForCausalLM, folder, "a language model", **options
        )
        super().__init__(tokenizer, folder, langs, prefix, prompt)
        self.forced: set[int] = set()
        self.output_layer = self.network.get_output_embeddings()
        self._accepted = inspect.signature(self.network.forward).parameters

    def inputs(self, sources: Ids, labels: torch.Tensor) -> dict[str, Any]:
        """The network's arguments. The last of its scores are those of `labels`, which is padded with -100."""
        ids = torch.cat([_padded_on_the_left(sources, labels.device), labels[:, :-1]], dim=1)
        optional = {
            "position_ids": ((ids >= 0).cumsum(1) - 1).clamp(min=0),
            "logits_to_keep": labels.shape[1],
        }
        given = {"input_ids": ids.clamp(min=0), "attention_mask": (ids >= 0).long(), "use_cache": False}
        return given | {name: value for name, value in optional.items() if name in self._accepted}

    def logits(self, sources: Ids, labels: torch.Tensor) -> torch.Tensor:
        return self.network(**self.inputs(sources, labels)).logits[:, -labels.shape[1] :]

    def generate(self, sources: Ids, most: int, **options: Any) -> torch.Tensor:
        """The new tokens alone."""
        ids = _padded_on_the_left(sources, self.network.device)
        output = self.network.generate(
            input_ids=ids.clamp(min=0),
            attention_mask=(ids >= 0).long(),
            max_new_tokens=most,
            min_new_tokens=1,
            do_sample=False,
            eos_token_id=sorted(self.ends),
            pad_token_id=self.end,
            **options,
        )
        return output[:, ids.shape[1] :]


def _padded_on_the_left(rows: Ids, device: torch.device) -> torch.Tensor:
    return pad([row[::-1] for row in rows], -1, device).flip(1)
