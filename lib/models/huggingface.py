"""A Hugging Face model of either kind, opened to score, to translate or to be trained."""

import logging
from collections.abc import Sequence

import torch

from entaug.lib.meter import Meter
from entaug.lib.models.batches import TOKENS_PER_BATCH, run_in_batches
from entaug.lib.models.causal import Causal
from entaug.lib.models.devices import choose_device
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.network import NetworkScorer
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.seq2seq import Seq2Seq
from entaug.lib.models.usage import as_remembered, read_json

log = logging.getLogger("entaug")
Translator = Seq2Seq | Causal
# Each step reads all the weights for one token of each sentence, so a CPU needs more sentences than in scoring.
_TOKENS_PER_BATCH = TOKENS_PER_BATCH | {"cpu": 6144}


def open_model(folder: str, how: Scoring) -> Translator:
    config, how = read_json(folder, "config.json"), as_remembered(folder, how)
    classes = "".join(config.get("architectures") or ())
    if not config.get("is_encoder_decoder") and classes.endswith(("CausalLM", "LMHeadModel")):
        return Causal(folder, how.langs, how.prefix, how.prompt)
    return Seq2Seq(folder, *how.langs, how.prefix)


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    return NetworkScorer(open_model(files.on_this_machine(), scoring), choose_device(gpu), scoring.precision)


def translate(
    model: Translator, sentences: Sequence[str], beam: int = 1, meter: Meter | None = None
) -> list[str]:
    """One line for each sentence."""
    distinct = list(dict.fromkeys(filter(str.strip, sentences)))
    sources = model.encode(distinct, [""])[0] if distinct else []

    @torch.inference_mode()
    def run(rows: list[int]) -> list[str]:
        output = model.generate([sources[row] for row in rows], num_beams=beam)
        if meter:
            meter.add(len(rows))
        return model.decode(output.sequences.tolist())

    if cut := [
        text
        for text, ids in zip(distinct, sources, strict=True)
        if len(ids) >= model.tokenizer.model_max_length
    ]:
        lines = ", ".join(str(sentences.index(text) + 1) for text in cut[:10])
        log.warning(
            "Only the first %d tokens are translated in %d lines: %s.",
            model.tokenizer.model_max_length,
            len(cut),
            lines,
        )
    tokens = _TOKENS_PER_BATCH[model.network.device.type] // beam
    texts = dict(zip(distinct, run_in_batches([(len(ids),) for ids in sources], run, tokens), strict=True))
    return [" ".join(texts.get(sentence, "").strip().splitlines()) for sentence in sentences]
