"""A Hugging Face model of either kind, opened to score, to translate or to be trained."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from entaug.lib.errors import EntaugError
from entaug.lib.models.batches import TOKENS_PER_BATCH, run_in_batches
from entaug.lib.models.causal import Causal
from entaug.lib.models.devices import choose_device
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.network import NetworkScorer
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.seq2seq import Seq2Seq

Translator = Seq2Seq | Causal


def open_model(folder: str, how: Scoring) -> Translator:
    try:
        config = json.loads(Path(folder, "config.json").read_bytes())
        classes = "".join(config.get("architectures") or ())
    except (ValueError, AttributeError):
        raise EntaugError(f"Cannot load {folder}: its config.json is damaged.") from None
    if not config.get("is_encoder_decoder") and classes.endswith(("CausalLM", "LMHeadModel")):
        return Causal(folder, how.langs, how.prefix, how.prompt)
    return Seq2Seq(folder, *how.langs, how.prefix)


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    return NetworkScorer(open_model(files.on_this_machine(), scoring), choose_device(gpu), scoring.precision)


def translate(
    model: Translator, sentences: Sequence[str], beam: int = 1, done: Callable[[int], object] = int
) -> list[str]:
    """One line for each sentence. `done` is told how many more are finished."""
    distinct = list(dict.fromkeys(filter(str.strip, sentences)))
    sources = model.encode(distinct, [""])[0] if distinct else []

    @torch.inference_mode()
    def run(rows: list[int]) -> list[str]:
        output = model.generate([sources[row] for row in rows], num_beams=beam)
        done(len(rows))
        return model.decode(output.sequences.tolist())

    tokens = 2 * TOKENS_PER_BATCH[model.network.device.type] // beam
    texts = dict(zip(distinct, run_in_batches([(len(ids),) for ids in sources], run, tokens), strict=True))
    done(len(sentences) - len(distinct))
    return [" ".join(texts.get(sentence, "").strip().splitlines()) for sentence in sentences]
