"""Hugging Face translation models: Marian, M2M100, NLLB, mBART, T5."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from entaug.lib.errors import EntaugError
from entaug.lib.models.batches import pad
from entaug.lib.models.devices import choose_device
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.network import Ids, NetworkScorer
from entaug.lib.models.pretrained import load_pretrained
from entaug.lib.models.scoring import Scorer, Scoring


class Seq2Seq:
    def __init__(self, folder: str, source_lang: str, target_lang: str, prefix: str = "") -> None:
        self.network, self._tokenizer = load_pretrained(
            transformers.AutoModelForSeq2SeqLM, folder, "a translation model"
        )
        self._prefix = prefix
        if hasattr(self._tokenizer, "src_lang"):
            self._tokenizer.src_lang = _language_tag(self._tokenizer, source_lang)
            self._tokenizer.tgt_lang = _language_tag(self._tokenizer, target_lang)
        # Whatever the tokenizer adds to an empty target is forced, but for the end of the sentence.
        self.forced = set(self._tokenizer(text_target="")["input_ids"]) - {self._tokenizer.eos_token_id}
        self.output_layer = self.network.get_output_embeddings()

    def encode(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Ids, Ids]:
        options = {"return_attention_mask": False, "return_token_type_ids": False, "truncation": True}
        return (
            self._tokenizer([self._prefix + source for source in sources], **options)["input_ids"],
            self._tokenizer(text_target=list(targets), **options)["input_ids"],
        )

    def logits(self, sources: Ids, labels: torch.Tensor) -> torch.Tensor:
        """The scores of each next token. `labels` is padded with -100."""
        padding = self._tokenizer.pad_token_id
        inputs = pad(sources, -1, labels.device)
        return self.network(
            input_ids=inputs.masked_fill(inputs < 0, padding),
            attention_mask=inputs >= 0,
            decoder_input_ids=self._decoder_inputs(labels, padding),
            use_cache=False,
        ).logits

    def _decoder_inputs(self, labels: torch.Tensor, padding: int) -> torch.Tensor:
        if hasattr(self.network, "prepare_decoder_input_ids_from_labels"):
            return self.network.prepare_decoder_input_ids_from_labels(labels=labels)
        shifted = labels.masked_fill(labels < 0, padding).roll(1, dims=1)
        shifted[:, 0] = self.network.config.decoder_start_token_id
        return shifted


def _language_tag(tokenizer: Any, code: str) -> str:
    """The model's own name for a language: zh for M2M100, zh_CN for mBART, zho_Hans for NLLB."""
    import langcodes

    known = list(getattr(tokenizer, "lang_code_to_id", None) or tokenizer.get_added_vocab())
    language = langcodes.Language.get(code).maximize()
    spellings = [code, language.language or code, f"{language.to_alpha3()}_{language.script}"]
    spellings += [tag for tag in known if tag.startswith(f"{language.language}_")]
    for tag in spellings:
        if tag in known:
            return tag
    raise EntaugError(
        f"The model has no tag for the language {code}. Give the language as the model spells it."
    )


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    model = Seq2Seq(files.on_this_machine(), *scoring.langs, scoring.prefix)
    return NetworkScorer(model, choose_device(gpu), scoring.precision)
