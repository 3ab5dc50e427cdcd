"""Converting a Hugging Face model for CTranslate2, once on each machine."""

import logging
import os
import pkgutil
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
from filelock import FileLock

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.hashing import fingerprint
from entaug.lib.memory import forget
from entaug.lib.models.files import ModelFiles
from entaug.lib.storage.machine import machine_cache

log = logging.getLogger(__name__)
_LAYOUT = 2  # Raise it when a folder is to hold other files.
_DONE, _UNFIT = "done", "unfit"
_DRIVERS = "/dev/nvidiactl", "/dev/kfd", "/dev/dxg"  # NVIDIA's, AMD's and WSL's.
_UNUSED_SECONDS = 30 * 24 * 3600


class Unfit(Exception):
    """CTranslate2 cannot run this model as transformers does."""


def has_gpu(assigned: int | None) -> bool:
    """torch takes seconds to import, so it is asked only where there is a GPU's driver."""
    may_have_one = ctranslate2.get_cuda_device_count() or any(map(os.path.exists, _DRIVERS))
    return assigned is not None or bool(may_have_one and pkgutil.resolve_name("torch.cuda:is_available")())


def converted(files: ModelFiles, fill: Callable[[Path], None], cache: Path | None = None) -> Path | None:
    """The folder that `fill` has filled for a model with this content. None if the model is unfit."""
    cache = cache or machine_cache("ctranslate2")
    folder = cache / fingerprint(files.key, ctranslate2.__version__, _LAYOUT)
    with FileLock(folder.with_suffix(".lock")):
        if not (_is_whole(folder) or (folder / _UNFIT).exists()):
            _drop_unused(cache)
            log.info("%-11s Converting %s for CTranslate2, once on this machine", "model", files.name)
            _fill(folder, fill)
        folder.touch()
    if (folder / _UNFIT).exists():
        log.info("%-11s %s runs in transformers: %s", "model", files.name, (folder / _UNFIT).read_text())
        return None
    return folder


def _is_whole(folder: Path) -> bool:
    """Cleaners of caches and of temporary folders delete single files."""
    names = (folder / _DONE).read_text().split() if (folder / _DONE).exists() else [_DONE]
    return all((folder / name).exists() for name in names)


def _fill(folder: Path, fill: Callable[[Path], None]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    try:
        fill(folder)
        (folder / _DONE).write_text(" ".join(file.name for file in folder.iterdir()))
    except Unfit as error:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / _UNFIT).write_text(str(error))
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise EntaugError(
            f"Cannot keep the converted model in {folder.parent}: {first_line(error)}. "
            "Free some space, or set XDG_CACHE_HOME to another disk."
        ) from error
    forget()


def convert(
    original: str, folder: Path, quantization: str | None = None, adjust: Callable[[Any], None] | None = None
) -> None:
    """`adjust` may change CTranslate2's description of the model before it is saved."""

    class Converter(ctranslate2.converters.TransformersConverter):
        def load_model(self, kind: Any, name: str, dtype: Any = None, **options: Any) -> Any:
            """With the name for the precision that every release of transformers knows."""
            return kind.from_pretrained(name, **{"torch_dtype": dtype, **options})

        def _load(self) -> Any:
            spec = super()._load()
            if adjust:
                adjust(spec)
            return spec

    try:
        Converter(original).convert(str(folder), quantization=quantization, force=True)
    except Exception as error:  # Each architecture's loader fails in a way of its own.
        if isinstance(error, OSError | MemoryError) or "allocate memory" in str(error):
            raise  # That is no fault of the model's, and may pass.
        raise Unfit(f"CTranslate2 cannot convert it ({first_line(error)[:100]})") from error


def _drop_unused(cache: Path) -> None:
    for folder in cache.iterdir():
        if folder.is_dir() and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
