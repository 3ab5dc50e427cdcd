"""The folder of a model that entaug trains. Each step's last file appears whole, and marks it as done."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from entaug.lib.errors import EntaugError
from entaug.lib.models.fairseq.files import CHECKPOINT, RECIPE
from entaug.lib.storage.location import Location

FORMAT_VERSION = 1
Recipe = dict[str, Any]


def local_folder(address: str, setting: str) -> Path:
    location = Location.of(address)
    if not location.is_local or location.info().is_file:
        raise EntaugError(f"{setting} {address} must be a folder on this machine, where fairseq runs.")
    return Path(location.path)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise EntaugError(f"Another run is at work in {folder}.") from None
    with lock:
        yield


def claim(folder: Path, marker: str) -> None:
    """Refuse a folder that holds files of someone else's."""
    if not (folder / marker).exists():
        if folder.exists() and any(not file.name.startswith(".") for file in folder.iterdir()):
            raise EntaugError(
                f"{folder} is not empty, and this command did not make it. Choose another --output."
            )
        write_recipe(folder / marker, {})


def write_recipe(file: Path, recipe: Recipe) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **recipe}, indent=2, ensure_ascii=False)
    Location.of(file).write(text.encode())


def read_recipe(file: Path) -> Recipe:
    try:
        recipe = json.loads(file.read_bytes())
        version = recipe.pop("format_version")
    except (ValueError, KeyError, TypeError):
        raise EntaugError(f"{file} is not entaug's, or is damaged.") from None
    if version > FORMAT_VERSION:
        raise EntaugError(f"{file} is in format {version}, from a later entaug. Upgrade this one.")
    return recipe


@dataclass(frozen=True)
class ModelFolder:
    path: Path

    RECIPE = RECIPE

    @property
    def recipe(self) -> Recipe:
        return read_recipe(self.path / self.RECIPE)

    @property
    def langs(self) -> tuple[str, str]:
        return self.recipe["source_lang"], self.recipe["target_lang"]

    @property
    def subwords(self) -> Location:
        return Location.of(self.path / "spm.model")

    @property
    def names(self) -> Location:
        """What a rival looks up when it translates."""
        return Location.of(self.path / "names.tsv")

    @property
    def checkpoint(self) -> Path:
        return self.path / CHECKPOINT

    @property
    def log(self) -> Path:
        return self.path / "fairseq.log"

    @property
    def work(self) -> Path:
        """All that only training needs."""
        return self.path / "work"

    @property
    def checkpoints(self) -> Path:
        return self.work / "checkpoints"

    @property
    def binarized(self) -> Path:
        return self.work / "data-bin"

    def text(self, lang: str) -> Location:
        return Location.of(self.work / "text" / f"train.{lang}")

    @property
    def has_trained(self) -> bool:
        return self.checkpoint.exists() or any(self.checkpoints.glob("*.pt"))

    @property
    def needs_text(self) -> bool:
        texts = (self.text(lang).exists() for lang in self.langs)
        return not (self.checkpoint.exists() or self.binarized.exists() or all(texts))

    def follow(self, recipe: Recipe) -> None:
        """Go on where the recipe is the same. Another one may take over only until there is a checkpoint."""
        stored = self.recipe
        if stored == recipe:
            return
        if self.has_trained:
            changed = next(name for name in recipe | stored if recipe.get(name) != stored.get(name))
            raise EntaugError(
                f"{self.path} was trained in another way: its {changed} differs. "
                "Choose another --output, or delete that folder."
            )
        for folder in (self.binarized, self.work / "text"):
            shutil.rmtree(folder, ignore_errors=True)
        self.subwords.delete()
        write_recipe(self.path / self.RECIPE, recipe)
