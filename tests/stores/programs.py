"""Installs the stores' servers, and the oldest libraries that entaug admits, into the user's cache, once."""

import ast
import asyncio
import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import platformdirs
import rattler
from filelock import FileLock

AZURITE = "azurite@3.37.0"
_NEED_TORCH = (
    "accelerate",
    "peft",
    "tokenizers",
    "torch",
    "transformers",
)  # A second torch would take gigabytes.


def installed(name: str, install: Callable[[Path], object]) -> Path:
    """The folder that `install` has filled, now or earlier."""
    folder = platformdirs.user_cache_path("entaug-tests", ensure_exists=True) / name
    with FileLock(f"{folder}.lock"):
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / ".complete").touch()
    return folder


def from_conda_forge(package: str) -> Path:
    async def install(folder: Path) -> None:
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], [package], virtual_packages=machine)
        await rattler.install(packages, folder, show_progress=False)

    return installed(package.split()[0], lambda folder: asyncio.run(install(folder))) / "bin"


def weed() -> list[Path]:
    return [from_conda_forge("seaweedfs 4.*") / "weed"]


def azurite() -> list[Path]:
    node = from_conda_forge("nodejs >=22")

    def install(folder: Path) -> None:
        line = [node / "npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
        variables = os.environ | {"PATH": f"{node}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run(
            [*line, "--no-update-notifier", "--loglevel=error", AZURITE], env=variables, check=True
        )

    return [node / "node", installed(AZURITE, install) / "node_modules/.bin/azurite-blob"]


def oldest_java() -> dict[str, str]:
    """The variables that choose Java 17, since Spark 3.5's Arrow fails on 21."""
    said = subprocess.run(["java", "-version"], capture_output=True, text=True).stderr
    return {} if '"17' in said else {"JAVA_HOME": str(from_conda_forge("openjdk 17.*").parent / "lib/jvm")}


def lower_bounds() -> list[str]:
    """What entaug[spark,azure] requires in setup.py, with each lower bound as the only version."""
    tree = ast.parse((Path(__file__).parents[2] / "setup.py").read_bytes())
    given = {node.arg: node.value for node in ast.walk(tree) if isinstance(node, ast.keyword)}
    extras = ast.literal_eval(given["extras_require"])
    wanted = ast.literal_eval(given["install_requires"]) + extras["spark"] + extras["azure"]
    return [one.replace(">=", "==") for one in wanted if re.split(r"[^\w-]", one)[0] not in _NEED_TORCH]


def oldest_python() -> Path:
    def install(folder: Path) -> None:
        subprocess.run([from_conda_forge("python 3.11.*") / "python", "-m", "venv", folder], check=True)
        line = [folder / "bin/pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
        subprocess.run([*line, *lower_bounds()], check=True)

    key = hashlib.sha256(" ".join(sorted(lower_bounds())).encode()).hexdigest()[:12]
    return installed(f"lower-bounds-{key}", install) / "bin/python"


if __name__ == "__main__":
    weed()
    azurite()
    oldest_python()
