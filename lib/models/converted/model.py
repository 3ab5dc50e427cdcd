"""A CTranslate2 model, which scores and translates by that library's own means."""

import ctypes
import logging
import os
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

import ctranslate2
import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.method.difficulty import difficulty
from entaug.lib.models.converted.pieces import AnyPieces, pieces_for
from entaug.lib.models.decoding import Decoder, Request, Scored, Searched, Tokens
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.usage import Taught
from entaug.lib.rows import rows_of

_TYPES = {"auto": "default", "fp32": "float32", "bf16": "bfloat16", "fp16": "float16", "int8": "int8"}
_MOST_WORKERS = 8
_CUBLAS = "libcublas.so.12"
_NO_CUBLAS = "CTranslate2 needs cuBLAS 12 for a GPU, and there is none. Install it with: pip install nvidia-cublas-cu12"
log = logging.getLogger(__name__)


@cache
def has_cublas() -> bool:
    """Loads it, since CTranslate2 does not look among Python's packages. torch may have brought only cuBLAS 13."""
    installed = (str(file) for folder in sys.path for file in Path(folder).glob(f"nvidia/*/lib/{_CUBLAS}"))
    for library in (_CUBLAS, *installed):
        with suppress(OSError):
            return bool(ctypes.CDLL(library))
    return False


def can_use_gpu() -> bool:
    return bool(ctranslate2.get_cuda_device_count()) and has_cublas()


def device_for(gpu: int | None) -> str:
    if gpu is None and not ctranslate2.get_cuda_device_count():
        return "cpu"
    if has_cublas():
        return "cuda"
    if gpu is not None:
        raise EntaugError(f"Spark gave this task GPU {gpu}. {_NO_CUBLAS}")
    log.warning("The model runs on the CPU. %s", _NO_CUBLAS)
    return "cpu"


def cores() -> int:
    """Spark gives a worker its task's share in OMP_NUM_THREADS."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    free = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (given.isdecimal() and int(given)) or free or 1


class Converted(Decoder):
    """Batches run side by side, which is quicker than sharing each among the cores, and changes no result."""

    penalties: Mapping[str, float] = MappingProxyType({})

    def _open(self, kind: Any, folder: str, how: Scoring, gpu: int | None) -> Any:
        self.device = device_for(gpu)
        self.workers = min(cores(), _MOST_WORKERS) if self.device == "cpu" else 1
        threads = {"inter_threads": self.workers, "intra_threads": cores() // self.workers}
        try:
            # Loading sets OpenMP's number of threads for its own thread. In this one, torch would inherit it.
            with ThreadPoolExecutor(1) as aside:
                options = {"device_index": gpu or 0, "compute_type": _TYPES[how.precision], **threads}
                return aside.submit(kind, folder, self.device, **options).result()
        except (RuntimeError, ValueError) as error:
            raise EntaugError(
                f"Cannot load {how.model} as a CTranslate2 translator: {first_line(error)}"
            ) from error

    def difficulties(self, names: pa.Table) -> list[float]:
        requests = [Request(source, target=target) for source, target in rows_of(names, "source", "target")]
        return [difficulty(one.logs) for one in self.score(requests)]


class ConvertedDecoder(Converted):
    def __init__(self, folder: str, pieces: AnyPieces, how: Scoring, gpu: int | None = None) -> None:
        self._translator, self._pieces = self._open(ctranslate2.Translator, folder, how, gpu), pieces

    def source_tokens(self, requests: Sequence[Request]) -> Sequence[Tokens]:
        return self._pieces.sources([request.source for request in requests])

    def target_tokens(self, texts: Sequence[str]) -> Sequence[Tokens]:
        return self._pieces.targets(texts)

    def text_of(self, tokens: Tokens) -> str:
        return self._pieces.text_of(tokens)

    def is_unknown(self, source_token: Any) -> bool:
        return bool(source_token == self._pieces.unknown)

    def search(self, sources: Sequence[Tokens], starts: Sequence[Tokens], beam: int, most: int) -> Searched:
        results = self._translator.translate_batch(
            sources,
            starts if any(starts) else None,
            beam_size=beam,
            num_hypotheses=beam,
            max_input_length=self.positions,
            max_decoding_length=most,
            **self.penalties,
        )
        return [[(pieces, len(pieces) < most) for pieces in result.hypotheses] for result in results]

    def force(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[Scored]:
        results = self._translator.score_batch(sources, targets, max_input_length=self.positions)
        tags = self._pieces.forced
        # mBART-25 starts from its tag, which so has no score. Other models have one for it.
        return [
            Scored(
                target[len(tags) :], one.log_probs[sum(token in tags for token in one.tokens[: len(tags)]) :]
            )
            for target, one in zip(targets, results, strict=True)
        ]


def load_decoder(files: ModelFiles, how: Scoring, gpu: int | None) -> Converted:
    local = files.local()
    decoder = ConvertedDecoder(local.folder.path, pieces_for(local.locations, how), how, gpu)
    decoder.taught = Taught.of(local.folder.path)
    return decoder


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    return load_decoder(files, scoring, gpu).difficulties
