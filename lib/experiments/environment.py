"""The environment that fairseq runs in. It does not import on the Pythons that Spark needs."""

import asyncio
import logging
import os
import re
import shutil
import subprocess
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

import platformdirs
from filelock import FileLock

from entaug.lib.errors import EntaugError, first_line, need_extra
from entaug.lib.models.devices import cpu_has

log = logging.getLogger(__name__)
_PACKAGES = ["python 3.10.*", "fairseq 0.12.3.*"]
_TORCH = {
    "cpu": ["pytorch 2.10.* cpu_generic*", "libblas * *openblas"],
    "amx": ["pytorch 2.10.* cpu_mkl*"],  # For Intel's CPUs with matrix units.
    "cuda": ["pytorch 2.10.* cuda*"],
}
_VARIABLES = {
    "PYTHONNOUSERSITE": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONUTF8": "1",
    # fairseq cannot load its checkpoints otherwise. entaug's own loader checks each of them first.
    "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1",
    # glibc would return each large tensor's pages and fault them in again, a third of a small model's time.
    "MALLOC_MMAP_THRESHOLD_": str(2**30),
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
    # oneDNN keeps only 1,024 kernels otherwise, fewer than a training in bf16 needs.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "8192",
    "LRU_CACHE_CAPACITY": "8192",
}
# Huge pages save about a tenth of the time in a virtual machine.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
_NOT_PASSED = ("PYTHONPATH", "PYTHONHOME", "PYTHONDONTWRITEBYTECODE")  # They are meant for entaug's Python.
_ERROR = re.compile(r"(?:Error|Exception|error)\b.*: .")


@dataclass(frozen=True)
class Environment:
    python: str
    threads: int
    gpus: int = 0
    bf16: bool = False  # Whether a CPU trains in mixed precision. The user's torch may be too old for that.

    @staticmethod
    def find(given: str = "", sharers: int = 1) -> "Environment":
        """The user's, or else entaug's own. `sharers` is how many runs use the cores at once."""
        python, device = (_given_python(given), "") if given else _own_python()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        found = Environment(python, max(1, cores // sharers))
        counts = [int(line.split()[1]) for line in found.run("gpus") if line.startswith("gpus ")]
        if not counts:
            raise EntaugError(f"--fairseq {given} is no Python.")
        return replace(found, gpus=counts[0], bf16=device == "amx")

    def run(self, command: str, *arguments: object, transcript: Path | None = None) -> Iterator[str]:
        """The lines that a command of driver.py prints. Leaving them unread ends it."""
        variables = {name: value for name, value in os.environ.items() if name not in _NOT_PASSED}
        with (
            _continued(transcript) as kept,
            subprocess.Popen(
                [self.python, Path(__file__).with_name("driver.py"), command, *map(str, arguments)],
                env={"OMP_NUM_THREADS": str(self.threads), **_HUGE_PAGES, **variables, **_VARIABLES},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            ) as process,
        ):
            errors = deque[str](maxlen=1)
            for line in process.stdout or ():
                kept.write(line)
                errors.extend([line.strip()] if _ERROR.search(line) else [])
                yield line
            if process.wait():
                cause = errors[0][:300].rstrip(".") if errors else f"exit status {process.returncode}"
                where = f"Its log is {transcript}." if transcript else f"It ran in {self.python}."
                raise EntaugError(f"fairseq failed: {cause}. {where}")


@contextmanager
def _continued(file: Path | None) -> Iterator[TextIO]:
    """A log to write on in. It is written again from its start, since Databricks' volumes allow no appending."""
    earlier = file.read_text(encoding="utf-8", errors="replace") if file and file.exists() else ""
    with open(file or os.devnull, "w", buffering=1, encoding="utf-8") as stream:
        stream.write(earlier)
        yield stream


def _given_python(given: str) -> str:
    path = os.path.expanduser(given)
    python = shutil.which(os.path.join(path, "bin", "python") if os.path.isdir(path) else path)
    if not python:
        raise EntaugError(f"--fairseq {given} is neither an environment with bin/python nor a Python.")
    return os.path.abspath(python)


def _own_python() -> tuple[str, str]:
    """And the device that its torch is built for."""
    need_extra("fairseq")
    import rattler

    machine = rattler.VirtualPackage.detect()
    has_driver = any(one.into_generic().name.normalized == "__cuda" for one in machine)
    cache = platformdirs.user_cache_path("entaug", ensure_exists=True)
    # A machine that has the plain one keeps it: it may be offline, or amid an experiment in fp32.
    amx = cpu_has("amx_bf16") and not (cache / "fairseq-cpu" / ".complete").exists()
    device = "cuda" if has_driver else "amx" if amx else "cpu"
    folder = cache / f"fairseq-{device}"

    async def create() -> None:
        packages = await rattler.solve(["conda-forge"], _PACKAGES + _TORCH[device], virtual_packages=machine)
        await rattler.install(packages, folder, show_progress=False)

    with FileLock(f"{folder}.lock"):
        if not (folder / ".complete").exists():
            log.info("%-11s Installing it from conda-forge into %s, once", "fairseq", folder)
            try:
                asyncio.run(create())
            except Exception as error:  # rattler's errors share no class.
                raise EntaugError(
                    f"Cannot install fairseq from conda-forge ({first_line(error)}). Name your own with --fairseq."
                ) from error
            (folder / ".complete").touch()
    return str(folder / "bin" / "python"), device
