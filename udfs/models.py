"""Models on the executors: a copy in each worker on a CPU, and one for all of them on a GPU."""

import pkgutil
from collections.abc import Callable
from functools import cache, lru_cache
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
from entaug.lib.models.sharing import Loading, Shared
from entaug.lib.models.taggers import Tagger, load_tagger


def assigned_gpu() -> int | None:
    """Spark's address is an index into CUDA_VISIBLE_DEVICES where that is set, and so is torch's."""
    context = TaskContext.get()
    gpu = context.resources().get("gpu") if context else None
    return int(gpu.addresses[0]) if gpu and gpu.addresses else None


@cache
def _finds_gpu(kind: str) -> bool:
    """Neither library takes any of the GPU's memory to say so."""
    if kind == "ctranslate2":
        return bool(pkgutil.resolve_name("entaug.lib.models.converted.model:can_use_gpu")())
    return bool(pkgutil.resolve_name("entaug.lib.models.converted.converting:has_gpu")(None))


def _stage() -> int | None:
    context = TaskContext.get()
    return context.stageId() if context else None


def shared(load: Callable[..., Any], *arguments: Any) -> Any:
    """The copy that this application's workers share on the task's GPU. `load` gets that GPU last."""
    context, gpu = TaskContext.get(), assigned_gpu()
    application = context and context.getLocalProperty("spark.app.id")
    return Shared(f"{application} {gpu or 0}", Loading(load, (*arguments, gpu)), _stage)


class ModelSlot:
    """Where a worker keeps its latest model of one sort."""

    def __init__(self, load: Callable[..., Any]) -> None:
        self._load, self._latest = load, lru_cache(1)(self._place)
        self.clear = self._latest.cache_clear

    def get(self, files: ModelFiles, *arguments: Any) -> Any:
        return self._latest(files, assigned_gpu(), *arguments)

    def _place(self, files: ModelFiles, gpu: int | None, *arguments: Any) -> Any:
        if files.files and (gpu is not None or _finds_gpu(files.kind)):
            return shared(self._load, *arguments)
        forget()
        return self._load(*arguments, gpu)


def _load_tagger(files: ModelFiles, langs: tuple[str, str], side: int, gpu: int | None) -> Tagger:
    return load_tagger(files, (language(langs[side]), language(langs[1 - side])), gpu)


def _load_aligner(files: ModelFiles, langs: tuple[str, str], side: int, gpu: int | None) -> Aligner:
    return load_aligner(files, (language(langs[side]), language(langs[1 - side])), gpu)


_scorer, _decoder = ModelSlot(ChosenScorer.load), ModelSlot(ChosenDecoder.load)
_tagger, _aligner = ModelSlot(_load_tagger), ModelSlot(_load_aligner)


def scorer(chosen: ChosenScorer) -> Scorer:
    _decoder.clear()
    return _scorer.get(chosen.files, chosen)


def decoder(chosen: ChosenDecoder) -> Decoder:
    _scorer.clear()  # It is the same model, which may not fit twice.
    return _decoder.get(chosen.files, chosen)


def tagger(files: ModelFiles, langs: tuple[str, str], side: int) -> Tagger:
    return _tagger.get(files, files, langs, side)


def aligner(files: ModelFiles, langs: tuple[str, str], side: int) -> Aligner:
    return _aligner.get(files, files, langs, side)


def try_scorer(chosen: ChosenScorer) -> None:
    scorer(chosen)(pa.table({"source": ["a"], "target": ["a"]}))


def try_decoder(chosen: ChosenDecoder) -> None:
    decoder(chosen).takes("a")


def try_tagger(langs: tuple[str, str], side: int, files: ModelFiles) -> None:
    tagger(files, langs, side)([])


def try_aligner(langs: tuple[str, str], side: int, files: ModelFiles) -> None:
    aligner(files, langs, side)([(["a"], ["a"])])
