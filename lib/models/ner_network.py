"""A NER model in transformers, and its conversion for a CPU."""

import json
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from entaug.lib.models.batches import pad
from entaug.lib.models.converted.converting import Unfit, convert
from entaug.lib.models.converted.encoder import HEAD
from entaug.lib.models.devices import choose_device
from entaug.lib.models.ner import LABELS, TOKENIZER, Ner, open_converted
from entaug.lib.models.pretrained import load_pretrained

_SAMPLE = ["Anna Keller flew from Lisbon to New York for the United Nations.", "They sell bread in Oslo."]
_SAME_CHANCE = 0.02  # On average over its subwords.


class NetworkNer(Ner):
    def __init__(self, folder: str, device: torch.device) -> None:
        self.network, tokenizer = load_pretrained(
            transformers.AutoModelForTokenClassification, folder, "a NER model"
        )
        self.network.to(device)
        own = tokenizer.backend_tokenizer
        own.no_padding()
        own.enable_truncation(min(tokenizer.model_max_length, 512))
        self.labels = [name for _, name in sorted(self.network.config.id2label.items())]
        super().__init__(folder, own, self.labels, self._network_logits, device.type)

    @torch.no_grad()
    def _network_logits(self, ids: list[list[int]]) -> NDArray[np.float32]:
        """Never in half precision, in which CPUs differ."""
        inputs = pad(ids, -1, self.network.device)
        logits = self.network(input_ids=inputs.clamp(min=0), attention_mask=inputs >= 0).logits
        found: NDArray[np.float32] = logits.cpu().numpy()
        return found


def load(folder: str, gpu: int | None) -> Ner:
    return NetworkNer(folder, choose_device(gpu))


def make_copy(original: str, folder: Path) -> None:
    ner = NetworkNer(original, torch.device("cpu"))
    if not isinstance(head := getattr(ner.network, "classifier", None), torch.nn.Linear):
        raise Unfit("its last layer is of an unknown kind")
    convert(original, folder, "int8")
    np.savez(folder / HEAD, weight=head.weight.detach().numpy(), bias=head.bias.detach().numpy())
    ner.tokenizer.save(str(folder / TOKENIZER))
    (folder / LABELS).write_text(json.dumps(ner.labels))
    ids = [one.ids for one in ner.tokenizer.encode_batch(_SAMPLE)]
    try:
        found = open_converted(folder).probabilities(ids)
    except (RuntimeError, ValueError) as error:
        raise Unfit("CTranslate2 cannot run it") from error
    for row, one, other in zip(ids, ner.probabilities(ids), found, strict=True):
        if not np.abs(one - other)[: len(row)].max(-1).mean() <= _SAME_CHANCE:
            raise Unfit("CTranslate2 gives it other labels")
