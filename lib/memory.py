"""When a process gives memory back."""

import ctypes
import gc
import platform
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar

import pyarrow as pa

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4  # Of malloc.h. Only glibc can be told.
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_REMEMBERED: list[Any] = []


def remembered(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function of single words or names, whose many answers `forget` can drop."""
    cached: Any = lru_cache(1 << 17)(function)
    _REMEMBERED.append(cached)
    return cached


def forget() -> None:
    """Before a model is loaded, which is when a worker needs the most."""
    for cached in _REMEMBERED:
        cached.cache_clear()
    gc.unfreeze()  # An earlier task may have frozen the last model, whose cycles would never be collected.
    gc.collect()
    release_freed_memory()


def keep_freed_memory() -> None:
    """glibc would return each step's arrays to the system and fault them in again, a seventh of a CPU's time."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in ((_M_TRIM_THRESHOLD, 1 << 30), (_M_MMAP_MAX, 0)):
            ctypes.CDLL(None).mallopt(option, size)


def release_freed_memory() -> None:
    """A Spark worker lives on from stage to stage, and would keep the peak of each."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
