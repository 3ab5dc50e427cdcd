"""When a process gives freed memory back. Only glibc can be told."""

import ctypes
import platform

import pyarrow as pa

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # Of malloc.h.


def keep_freed_memory() -> None:
    """glibc would return each step's tensors to the system and fault them in again, a seventh of a CPU's time."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in ((_M_TRIM_THRESHOLD, 1 << 30), (_M_MMAP_THRESHOLD, 32 << 20)):
            ctypes.CDLL(None).mallopt(option, size)


def release_freed_memory() -> None:
    """A Spark worker lives on from stage to stage, and would keep the peak of each."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
