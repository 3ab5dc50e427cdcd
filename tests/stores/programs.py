"""Installs the stores' servers into the user's cache, once. tests/run.sh runs this before the tests."""

import asyncio
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

import platformdirs
import rattler
from filelock import FileLock

AZURITE = "azurite@3.37.0"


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


if __name__ == "__main__":
    weed()
    azurite()
