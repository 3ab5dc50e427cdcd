"""A Hugging Face model of either kind, opened to score, to translate or to be trained."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.models.batches import pad
from entaug.lib.models.causal import Causal
from entaug.lib.models.converted.balancing import balance, largest_inputs
from entaug.lib.models.converted.converting import Unfit, convert
from entaug.lib.models.converted.copies import FACTS, PLAIN_TOKENIZER, open_copy
from entaug.lib.models.decoding import Decoder, Request, Scored, Searched, Tokens
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.network import IGNORED, NetworkScorer
from entaug.lib.models.pretrained import is_causal
from entaug.lib.models.probing import probe_pairs
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.seq2seq import Seq2Seq
from entaug.lib.models.usage import Taught, as_remembered

Network = Seq2Seq | Causal
_SAME_SCORE = 0.01  # In nats a token.


def open_model(folder: str, how: Scoring, **options: Any) -> Network:
    """`options` are those of from_pretrained."""
    how = as_remembered(folder, how)
    if is_causal(folder):
        return Causal(folder, how.langs, how.prefix, how.prompt, **options)
    return Seq2Seq(folder, *how.langs, how.prefix, **options)


def open_to_run(folder: str, how: Scoring, gpu: int | None = None) -> Network:
    """`auto` is full precision. In half of it, transformers keeps in fp32 the layers that overflow, as T5's do."""
    device = choose_device(gpu)
    dtype = choose_precision("fp32" if how.precision == "auto" else how.precision, device)
    model = open_model(folder, how, torch_dtype=dtype)
    model.network.to(device)
    return model


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    return NetworkScorer(
        open_to_run(files.on_this_machine(), scoring, gpu), choose_device(gpu), scoring.precision
    )


def load_decoder(files: ModelFiles, how: Scoring, gpu: int | None) -> Decoder:
    return NetworkDecoder(open_to_run(files.on_this_machine(), how, gpu))


def _penalties(model: Network) -> dict[str, float]:
    """Those that its generation_config.json asks for. CTranslate2 has the same names for them."""
    names = "length_penalty", "repetition_penalty", "no_repeat_ngram_size"
    return {name: own for name in names if (own := getattr(model.network.generation_config, name, None))}


def make_copy(files: ModelFiles, how: Scoring, folder: Path) -> None:
    """Converts the model, and checks that the copy gives some sentences the original's tokens and scores."""
    model = open_model(original := files.on_this_machine(), how)
    decoder, tokenizer, is_causal = NetworkDecoder(model), model.tokenizer, isinstance(model, Causal)
    is_plain = isinstance(model, Seq2Seq) and not model.is_multilingual and tokenizer.is_fast
    facts = {"is_causal": is_causal, "positions": decoder.positions, "search": _penalties(model)}
    requests = [Request(source, target=target) for source, target in probe_pairs(how.langs)]
    with largest_inputs(model.output_layer) as seen:
        wanted = decoder.score(requests)
    del model, decoder
    convert(original, folder, adjust=partial(balance, seen))
    (folder / FACTS).write_text(json.dumps(facts))
    if is_plain:
        tokenizer.backend_tokenizer.save(str(folder / PLAIN_TOKENIZER))
    try:
        found = open_copy(files, folder, replace(how, precision="fp32")).score(requests)
    except (EntaugError, RuntimeError, ValueError) as error:
        raise Unfit(f"CTranslate2 cannot run it ({first_line(error)[:100]})") from error
    for one, other in zip(wanted, found, strict=True):
        if not abs(sum(one.logs) - sum(other.logs)) <= _SAME_SCORE * len(one.logs):
            raise Unfit("CTranslate2 gives it other scores")


class _Forcing:
    """Leaves each row only the next token of its start, after the tag of the language if there is one."""

    def __init__(self, starts: list[list[int]], tags: set[int], beam: int) -> None:
        self._left, self._tags, self._beam = starts, sorted(tags), beam

    def __call__(self, _: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        if self._tags and scores[0].isfinite().sum() == 1 and scores[0, self._tags].isfinite().any():
            return scores
        for at, left in enumerate(self._left):
            if left:
                rows = scores[at * self._beam : (at + 1) * self._beam]
                rows.fill_(-torch.inf)[:, left.pop(0)] = 0
        return scores


class NetworkDecoder(Decoder):
    def __init__(self, model: Network) -> None:
        self._model, self.device = model, model.network.device.type
        self.reads_terms = isinstance(model, Causal) and model.reads_terms
        limit = getattr(model.network.config.get_text_config(), "max_position_embeddings", self.positions)
        self.positions = min(limit, model.tokenizer.model_max_length)

    @cached_property
    def taught(self) -> Taught:  # type: ignore[override]
        """Read only if asked for: `finetune` makes a decoder for each name whose letters it checks."""
        return Taught.of(self._model.network.name_or_path)

    def source_tokens(self, requests: Sequence[Request]) -> Sequence[Tokens]:
        if isinstance(self._model, Causal):
            return self._model.prompts(requests)
        return self._model.encode([request.source for request in requests], [""])[0]

    def target_tokens(self, texts: Sequence[str]) -> Sequence[Tokens]:
        return self._model.encode([""], texts)[1]

    def text_of(self, tokens: Tokens) -> str:
        return self._model.text_of(tokens)

    def is_unknown(self, source_token: Any) -> bool:
        return bool(source_token == self._model.tokenizer.unk_token_id)

    @torch.inference_mode()
    def search(self, sources: Sequence[Tokens], starts: Sequence[Tokens], beam: int, most: int) -> Searched:
        given = self._model.ends | self._model.forced
        bare = [[token for token in start if token not in given] for start in starts]
        options = {"logits_processor": [_Forcing(bare, self._model.forced, beam)]} if any(bare) else {}
        rows = self._model.generate(
            sources, most, num_beams=beam, num_return_sequences=beam, **options
        ).tolist()
        # Some models have an end forced on them at the limit, so an end in the last place does not count.
        found = [(row, len(row) < most or not self._model.ends.isdisjoint(row[:-1])) for row in rows]
        return [found[at : at + beam] for at in range(0, len(found), beam)]

    @torch.inference_mode()
    def force(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[Scored]:
        labels = pad(targets, IGNORED, self._model.network.device)
        logits = self._model.logits(sources, labels).flatten(0, 1).float()
        losses = torch.nn.functional.cross_entropy(logits, labels.flatten(), reduction="none")
        return [
            Scored(
                target,
                [
                    0.0 if token in self._model.forced else log
                    for token, log in zip(target, logs, strict=False)
                ],
            )
            for target, logs in zip(targets, (-losses).view(labels.shape).tolist(), strict=True)
        ]
