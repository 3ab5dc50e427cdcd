"""A NER model in CTranslate2's 8-bit integers. Each token has its own scale, so no answer depends on its batch."""

from pathlib import Path

import ctranslate2
import numpy as np
from numpy.typing import NDArray

from entaug.lib.models.converted.model import cores

HEAD = "head.npz"  # The layer that gives the labels, which CTranslate2 leaves out.


class Labeller:
    def __init__(self, folder: Path) -> None:
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=cores())
        with np.load(folder / HEAD) as head:
            self._weights, self._bias = head["weight"], head["bias"]

    def __call__(self, ids: list[list[int]]) -> NDArray[np.float32]:
        states = np.array(self._encoder.forward_batch(ids).last_hidden_state)
        logits: NDArray[np.float32] = np.einsum("btd,ld->btl", states, self._weights) + self._bias
        return logits
