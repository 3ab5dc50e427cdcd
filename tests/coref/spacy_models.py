"""Installs the spaCy models that the tests need into this environment. conda-forge has them, and PyPI does not."""

import asyncio
import importlib.metadata
import importlib.util
import shutil
import sysconfig
import tempfile
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

MODELS = ("es_core_news_md", "en_core_web_sm")


async def install(model: str) -> None:
    release = ".".join(importlib.metadata.version("spacy").split(".")[:2])
    wanted = [f"spacy-model-{model} {release}.*"]
    (found,) = await rattler.Gateway().query(["conda-forge"], ["noarch"], wanted, recursive=False)
    packages = Path(sysconfig.get_path("purelib"))
    with tempfile.TemporaryDirectory(dir=packages) as folder:
        await download_and_extract(rattler.Client(), max(found).url, Path(folder))
        # The package comes after its metadata, so that an interrupted run is not taken for a whole one.
        for part in sorted(Path(folder, "site-packages").iterdir(), reverse=True):
            shutil.rmtree(packages / part.name, ignore_errors=True)
            part.rename(packages / part.name)


if __name__ == "__main__":
    for model in MODELS:
        if not importlib.util.find_spec(model):
            asyncio.run(install(model))
