"""Hugging Face translation models: Marian, M2M100, NLLB, mBART, T5."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import torch
import transformers

from entaug.lib.models.batches import pad
from entaug.lib.models.pretrained import load_pretrained
from entaug.lib.models.tokens import Ids, Tokenizing, text_of


class Seq2Seq:
    def __init__(
        self, folder: str, source_lang: str, target_lang: str, prefix: str = "", **options: Any
    ) -> None:
        self.network, self.tokenizer = load_pretrained(
            transformers.AutoModelForSeq2SeqLM, folder, "a translation model", **options
        )
        self._tokens = Tokenizing(self.tokenizer, (source_lang, target_lang), prefix)
        self.forced, self.is_multilingual = self._tokens.forced, self._tokens.is_multilingual
        self.ends = {self.tokenizer.eos_token_id}
        self.output_layer = self.network.get_output_embeddings()

    def encode(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Ids, Ids]:
        return self._tokens.encode(sources, targets)

    def text_of(self, tokens: Sequence[int]) -> str:
        own = takewhile(lambda token: token not in self.ends, tokens)
        return text_of(self.tokenizer, [token for token in own if token not in self.forced])

    def inputs(self, sources: Ids, labels: torch.Tensor) -> dict[str, Any]:
        """The network's arguments, for the scores of each next token. `labels` is padded with -100."""
        return self._encoder_inputs(sources, labels.device) | {
            "decoder_input_ids": self._shifted(labels),
            "use_cache": False,
        }

    def logits(self, sources: Ids, labels: torch.Tensor) -> torch.Tensor:
        """A source that stands in several rows, as for the forms of a term, is encoded once."""
        rows = {source: at for at, source in enumerate(dict.fromkeys(map(tuple, sources)))}
        inputs = self.inputs(sources, labels)
        if len(rows) < len(sources):
            states = self.network.get_encoder()(**self._encoder_inputs(list(rows), labels.device))[0]
            inputs |= {"input_ids": None, "encoder_outputs": (states[[rows[tuple(one)] for one in sources]],)}
        return self.network(**inputs).logits

    def generate(self, sources: Ids, most: int, **options: Any) -> torch.Tensor:
        """The new tokens alone."""
        inputs = self._encoder_inputs(sources, self.network.device)
        # A multilingual model is told the target language by its first token, unless it starts from that one.
        if self.is_multilingual and self.forced:
            start = self._shifted(torch.tensor(self.encode([""], [""])[1]))[0, 0].item()
            options["decoder_start_token_id" if start in self.forced else "forced_bos_token_id"] = min(
                self.forced
            )
        return self.network.generate(**inputs, max_new_tokens=most, do_sample=False, **options)[:, 1:]

    def _encoder_inputs(self, sources: Ids, device: torch.device) -> dict[str, Any]:
        ids = pad(sources, -1, device)
        return {
            "input_ids": ids.masked_fill(ids < 0, self.tokenizer.pad_token_id),
            "attention_mask": ids >= 0,
        }

    def _shifted(self, labels: torch.Tensor) -> torch.Tensor:
        if hasattr(self.network, "prepare_decoder_input_ids_from_labels"):
            return self.network.prepare_decoder_input_ids_from_labels(labels=labels)
        shifted = labels.masked_fill(labels < 0, self.tokenizer.pad_token_id).roll(1, dims=1)
        shifted[:, 0] = self.network.config.decoder_start_token_id
        return shifted
