"""Models on the executors: loaded once per worker, on the task's GPU if it has one."""

from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import pandas as pd
from pyspark import TaskContext

from entaug.lib.languages import language
from entaug.lib.mining.tagging import Tagger
from entaug.lib.models.aligners import Aligner
from entaug.lib.models.fairseq.files import CHECKPOINT
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.rules import RuleTagger

if TYPE_CHECKING:
    import torch

    from entaug.lib.models.scoring import NetworkScorer, TranslationModel


@dataclass(frozen=True)
class Translator:
    files: ModelFiles
    source_lang: str
    target_lang: str
    prefix: str
    precision: str


def assigned_gpu() -> int | None:
    """Spark's address is an index into CUDA_VISIBLE_DEVICES where that is set, and so is torch's."""
    context = TaskContext.get()
    gpu = context.resources().get("gpu") if context else None
    return int(gpu.addresses[0]) if gpu and gpu.addresses else None


def _device() -> "torch.device":
    from entaug.lib.models.devices import choose_device

    return choose_device(assigned_gpu())


@lru_cache(1)
def _scorer(translator: Translator, device: "torch.device") -> "NetworkScorer":
    from entaug.lib.models.scoring import NetworkScorer

    return NetworkScorer(_translation_model(translator), device, translator.precision)


def _translation_model(translator: Translator) -> "TranslationModel":
    files, langs = translator.files, (translator.source_lang, translator.target_lang)
    if CHECKPOINT in files.files:
        from entaug.lib.models.fairseq.model import FairseqModel

        return FairseqModel(files.local().locations, langs, translator.prefix)
    from entaug.lib.models.seq2seq import Seq2Seq

    return Seq2Seq(files.on_this_machine(), *langs, translator.prefix)


def score_names(translator: Translator, names: pd.DataFrame) -> pd.DataFrame:
    """The pandas UDF for difficulty. It sorts its rows, so that the batches are the same in every run."""
    names = names.sort_values("entity")
    scores = _scorer(translator, _device()).difficulties(names["source"].tolist(), names["target"].tolist())
    return pd.DataFrame({"entity": names["entity"], "difficulty": scores})


def try_translator(translator: Translator) -> None:
    _scorer(translator, _device()).difficulties(["a"], ["a"])


@lru_cache(1)
def _ner(files: ModelFiles, device: "torch.device") -> Tagger:
    from entaug.lib.models.ner import NerTagger

    return NerTagger(files.on_this_machine(), device)


def tagger(files: ModelFiles | None, anchor_lang: str, other_lang: str) -> Tagger:
    return _ner(files, _device()) if files else RuleTagger(language(anchor_lang), language(other_lang))


def try_tagger(files: ModelFiles) -> None:
    _ner(files, _device())


@lru_cache(1)
def _bert(files: ModelFiles, device: "torch.device") -> Aligner:
    from entaug.lib.models.bert import BertAligner

    return BertAligner(files.on_this_machine(), device)


def aligner(files: ModelFiles | None, anchor_lang: str, other_lang: str) -> Aligner:
    from entaug.lib.models import hmm

    return (
        _bert(files, _device())
        if files
        else partial(hmm.align, languages=(language(anchor_lang), language(other_lang)))
    )


def try_aligner(files: ModelFiles) -> None:
    _bert(files, _device())([(["a"], ["a"])])
