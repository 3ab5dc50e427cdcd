"""Where a model runs, and in which precision."""

from contextlib import suppress
from pathlib import Path

import torch

from entaug.lib.errors import EntaugError

_TYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


def choose_device(gpu: int | None = None) -> torch.device:
    """The given GPU, else the first one, else the CPU. Single-node clusters assign no GPU to a task."""
    if gpu is not None and not torch.cuda.is_available():
        raise EntaugError(
            f"Spark gave this task GPU {gpu}, but torch {torch.__version__} sees none. "
            "Install a CUDA build of torch on the executors."
        )
    if not torch.cuda.is_available():
        return torch.device("cpu")
    # cuDNN's attention plans anew for each shape, and hardly two batches of sentences have the same one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda", gpu or 0)


def choose_precision(precision: str, device: torch.device) -> torch.dtype:
    if precision == "int8":
        raise EntaugError(
            "--precision int8 is for a CPU, and a model that CTranslate2 runs. Leave it out, or give fp16."
        )
    if precision != "auto":
        return _TYPES[precision]
    if device.type == "cuda":
        return torch.float16  # As fast as bf16, with three more bits of mantissa.
    return torch.bfloat16 if _has_native_bf16() else torch.float32


def _has_native_bf16() -> bool:
    """Without these instructions bf16 is emulated, and several times slower than fp32."""
    return cpu_has("avx512_bf16") or cpu_has("amx_bf16")


def cpu_has(instructions: str) -> bool:
    """Linux is asked, since torch 2.6 tells only through private functions."""
    with suppress(OSError):
        return instructions in Path("/proc/cpuinfo").read_text().split()
    return False
