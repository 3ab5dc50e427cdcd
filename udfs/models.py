"""Models on the executors: loaded once per worker, on the task's GPU if it has one."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pyarrow as pa
from pyspark import TaskContext

from entaug.lib.languages import language
from entaug.lib.memory import forget
from entaug.lib.models.aligners import Aligner, load_aligner
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.decoding import Decoder
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.scorers import ChosenScorer
from entaug.lib.models.scoring import Scorer
from entaug.lib.models.taggers import Tagger, load_tagger


def _once(load: Callable[..., Any]) -> Any:
    def replace(*arguments: Any) -> Any:
        forget()
        return load(*arguments)

    return lru_cache(1)(replace)


_scorer, _decoder = _once(ChosenScorer.load), _once(ChosenDecoder.load)
_tagger, _aligner = _once(load_tagger), _once(load_aligner)


def assigned_gpu() -> int | None:
    """Spark's address is an index into CUDA_VISIBLE_DEVICES where that is set, and so is torch's."""
    context = TaskContext.get()
    gpu = context.resources().get("gpu") if context else None
    return int(gpu.addresses[0]) if gpu and gpu.addresses else None


def scorer(chosen: ChosenScorer) -> Scorer:
    _decoder.cache_clear()
    return _scorer(chosen, assigned_gpu())


def decoder(chosen: ChosenDecoder) -> Decoder:
    _scorer.cache_clear()  # It is the same model, which may not fit twice.
    return _decoder(chosen, assigned_gpu())


def tagger(files: ModelFiles, langs: tuple[str, str], side: int) -> Tagger:
    return _tagger(files, (language(langs[side]), language(langs[1 - side])), assigned_gpu())


def aligner(files: ModelFiles, langs: tuple[str, str], side: int) -> Aligner:
    return _aligner(files, (language(langs[side]), language(langs[1 - side])), assigned_gpu())


def try_scorer(chosen: ChosenScorer) -> None:
    scorer(chosen)(pa.table({"source": ["a"], "target": ["a"]}))


def try_tagger(langs: tuple[str, str], side: int, files: ModelFiles) -> None:
    tagger(files, langs, side)


def try_aligner(langs: tuple[str, str], side: int, files: ModelFiles) -> None:
    aligner(files, langs, side)([(["a"], ["a"])])
