"""The folder of a model that entaug trains. Each step's last file appears whole, and marks it as done."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from entaug.lib.models.fairseq.files import CHECKPOINT, RECIPE
from entaug.lib.storage.folders import Recipe, read_recipe, refuse_other_recipe, write_recipe
from entaug.lib.storage.location import Location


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
            refuse_other_recipe(self.path, stored, dict.fromkeys(stored) | recipe)
        for folder in (self.binarized, self.work / "text"):
            shutil.rmtree(folder, ignore_errors=True)
        self.subwords.delete()
        write_recipe(self.path / self.RECIPE, recipe)
