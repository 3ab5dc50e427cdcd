"""A neural aligner: words are linked where a multilingual encoder's states are each other's match.

The method is awesome-align's (Dou and Neubig), without fine-tuning.
"""

from collections.abc import Sequence

import torch
import transformers

from entaug.lib.models.aligners import Links, Tokens
from entaug.lib.models.batches import TOKENS_PER_BATCH, pad, run_in_batches
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.pretrained import load_pretrained

_THRESHOLD = 1e-3


class BertAligner:
    def __init__(self, folder: str, device: torch.device, precision: torch.dtype = torch.float32) -> None:
        self._model, self._tokenizer = load_pretrained(
            transformers.AutoModel, folder, "a multilingual encoder", add_pooling_layer=False
        )
        layers = self._model.encoder.layer
        del layers[max(1, len(layers) * 2 // 3) :]  # Layer 8 of 12 aligns best; later ones need not run.
        self._model.to(device, precision)
        self._device = device

    def __call__(self, pairs: Sequence[tuple[Tokens, Tokens]]) -> list[Links]:
        if not pairs:
            return []
        sides = [
            self._tokenizer([list(pair[side]) for pair in pairs], is_split_into_words=True, truncation=True)
            for side in (0, 1)
        ]

        @torch.no_grad()
        def run(rows: list[int]) -> list[Links]:
            (source, source_real), (target, target_real) = (
                self._states(side["input_ids"], rows) for side in sides
            )
            real = source_real[:, :, None] & target_real[:, None, :]
            similarity = (source @ target.transpose(1, 2)).masked_fill(~real, -1e9)
            linked = (similarity.softmax(1) > _THRESHOLD) & (similarity.softmax(2) > _THRESHOLD) & real
            words = [[side.word_ids(row) for side in sides] for row in rows]
            links: list[set[tuple[int, int]]] = [set() for _ in rows]
            for at, i, j in linked.nonzero().tolist():
                links[at].add((words[at][0][i], words[at][1][j]))
            return [sorted(found) for found in links]

        lengths = list(zip(*(map(len, side["input_ids"]) for side in sides), strict=True))
        return run_in_batches(lengths, run, TOKENS_PER_BATCH[self._device.type])

    def _states(self, ids: list[list[int]], rows: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
        """The states of each subword, and which are not padding or the marks at either end."""
        inputs = pad([ids[row] for row in rows], -1, self._device)
        present = inputs >= 0
        states = self._model(input_ids=inputs.clamp(min=0), attention_mask=present).last_hidden_state
        real = present & present.roll(-1, 1)
        real[:, 0] = real[:, -1] = False
        return states.float(), real


def load(files: ModelFiles, languages: object, gpu: int | None, precision: str) -> BertAligner:
    device = choose_device(gpu)
    return BertAligner(files.on_this_machine(), device, choose_precision(precision, device))
