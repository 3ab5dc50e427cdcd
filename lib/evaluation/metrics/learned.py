"""COMET and BLEURT, through their packages. Each scores every segment, on the paper's scale of 0–100."""

import importlib
import logging
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from entaug.lib.errors import EntaugError, first_line

# From the sources, the outputs and the references.
Learned = Callable[[Sequence[str], Sequence[str], Sequence[str]], list[float]]
_BATCH = 16


def load_comet(name: str) -> Learned:
    """A model on Hugging Face, or the path of a checkpoint."""
    with _loading("--comet", name):
        comet = _package("comet", "Install entaug with its extra: entaug[comet].")
        model = comet.load_from_checkpoint(name if os.path.exists(name) else comet.download_model(name))
    import torch

    for library in ("pytorch_lightning", "lightning_fabric"):
        logging.getLogger(library).setLevel(logging.ERROR)

    def score(sources: Sequence[str], outputs: Sequence[str], references: Sequence[str]) -> list[float]:
        rows = zip(sources, outputs, references, strict=True)
        samples = [{"src": source, "mt": output, "ref": reference} for source, output, reference in rows]
        with warnings.catch_warnings(action="ignore"):
            found = model.predict(samples, _BATCH, gpus=int(torch.cuda.is_available()), progress_bar=False)
        return [100 * value for value in found.scores]

    return score


def load_bleurt(name: str) -> Learned:
    """The folder of one of Google's checkpoints, or a model for its PyTorch port."""
    with _loading("--bleurt", name):
        if os.path.exists(os.path.join(name, "bleurt_config.json")):
            advice = "Install it from github.com/google-research/bleurt, or use a model for entaug[bleurt]."
            scorer = _package("bleurt.score", advice).BleurtScorer(name)
            return lambda _, outputs, references: [
                100 * value for value in scorer.score(references=references, candidates=outputs)
            ]
        port = _package("bleurt_pytorch", "Install entaug with its extra: entaug[bleurt].")
        model, loaded = port.BleurtForSequenceClassification.from_pretrained(name, output_loading_info=True)
        if loaded["missing_keys"]:  # They would be filled at random.
            raise ValueError(f"it has no weights for {min(loaded['missing_keys'])}")
        tokenizer = port.BleurtTokenizer.from_pretrained(name)
    import torch

    model.eval().to("cuda" if torch.cuda.is_available() else "cpu")

    @torch.no_grad()
    def score(_: Sequence[str], outputs: Sequence[str], references: Sequence[str]) -> list[float]:
        scores = []
        for at in range(0, len(outputs), _BATCH):
            pairs = list(references[at : at + _BATCH]), list(outputs[at : at + _BATCH])
            inputs = tokenizer(*pairs, padding=True, truncation=True, max_length=512, return_tensors="pt")
            scores += (100 * model(**inputs.to(model.device)).logits.flatten()).tolist()
        return scores

    return score


def _package(name: str, advice: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise EntaugError(f"Cannot import {name} ({first_line(error)}). {advice}") from error


@contextmanager
def _loading(setting: str, name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except EntaugError:
        raise
    except Exception as error:  # These packages raise Exception itself.
        raise EntaugError(f"Cannot load {setting} {name}: {first_line(error)}") from error
