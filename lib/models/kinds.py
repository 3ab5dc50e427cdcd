"""What the tables of scorers, taggers and aligners share."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from entaug.lib.models.files import ModelFiles


@dataclass(frozen=True)
class Kind:
    """A kind of model: how the driver finds one, and how an executor loads it."""

    find: Callable[[Any], ModelFiles | None]  # From what the user asked for. None if that is another kind.
    loader: str  # As `module:function`, so that only the process that runs a model imports torch.

    def load(self, *arguments: Any) -> Any:
        return pkgutil.resolve_name(self.loader)(*arguments)


def built_in(name: str) -> Callable[[str], ModelFiles | None]:
    """The `find` of a model that is chosen by this name, and has no files."""
    return lambda given: ModelFiles(name) if given == name else None


def find_in(table: Mapping[str, Kind], wanted: object) -> ModelFiles:
    """By the first row that knows it. A table's last row takes anything, or says what is wrong."""
    return next(replace(files, kind=kind) for kind, row in table.items() if (files := row.find(wanted)))
