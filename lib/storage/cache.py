"""Finished stages, under OUT/cache. Each is named by a fingerprint of its inputs and settings."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.hashing import fingerprint
from entaug.lib.storage.location import Location
from entaug.lib.storage.revision import code_revision

Item = TypeVar("Item")


def stage_key(*parts: object) -> str:
    """With the code in every key, no upgrade can pass off the results of the code before it."""
    return fingerprint(code_revision(), *parts)


@dataclass(frozen=True)
class Stage:
    """Parquet files, and whatever else is known about them."""

    key: str
    files: list[Location]
    facts: Any = None

    def read(self, schema: pa.Schema | None = None) -> pa.Table:
        """For stages that grow with the dictionary only."""
        tables = [file.read_table() for file in self.files]
        return pa.concat_tables(tables) if tables or schema is None else schema.empty_table()


@dataclass
class Cache:
    folder: Location
    used: set[str] = field(default_factory=set)  # What pruning must keep for this run's version.

    def file(self, stage: str, name: str) -> Location:
        self.keep([self.folder / stage / name])
        return self.folder / stage / name

    def keep(self, files: Iterable[Location]) -> None:
        self.used.update(file.relative_to(self.folder) for file in files)

    def find(self, stage: str, key: str) -> Stage | None:
        """Nothing, if the marker or one of the files is missing or cut: the stage is then computed again."""
        marker = self.folder / stage / f"{key}.json"
        if not marker.exists():
            return None
        try:
            stored = json.loads(marker.read_settled())
            files, facts = [self.folder / stage / name for name in stored["files"]], stored["facts"]
            sizes = list(zip(files, stored["sizes"], strict=True))
        except (ValueError, KeyError, TypeError):
            return None
        if not all(file.has_size(size) for file, size in sizes):
            return None
        self.keep([marker, *files])
        return Stage(key, files, facts)

    def require(self, stage: str, key: str) -> Stage:
        """A stage that an executor has just finished."""
        if found := self.find(stage, key):
            return found
        raise EntaugError(
            f"The driver cannot see what the executors wrote to {self.folder}. --output must be storage that all "
            "share, and all must run the same entaug."
        )

    def finish(self, stage: str, key: str, files: list[Location], facts: Any = None) -> Stage:
        """The marker comes last and lists the files, so those of a lost or rival task are never read."""
        names, sizes = [file.name for file in files], [file.info().size for file in files]
        stored = json.dumps({"files": names, "sizes": sizes, "facts": facts})
        self.file(stage, f"{key}.json").write(stored.encode())
        self.keep(files)
        return Stage(key, files, json.loads(stored)["facts"])

    def stage(self, stage: str, key: str, compute: Callable[[Location], tuple[list[Location], Any]]) -> Stage:
        """The stage from the cache, or from `compute`, which writes its files into the folder it is given."""
        return self.find(stage, key) or self.finish(stage, key, *compute(self.folder / stage))

    def each(
        self, stage: str, items: Sequence[tuple[str, Item]], compute: Callable[[dict[str, Item]], object]
    ) -> list[Stage]:
        """A stage for each key and item. `compute` must finish those that the cache lacks."""
        found = {key: self.find(stage, key) for key, _ in items}
        compute({key: item for key, item in items if not found[key]})
        return [found[key] or self.require(stage, key) for key, _ in items]

    def table(self, stage: str, key: str, compute: Callable[[], tuple[pa.Table, Any]]) -> Stage:
        """A stage of one table that the driver holds."""

        def write(folder: Location) -> tuple[list[Location], Any]:
            table, facts = compute()
            (folder / f"{key}.parquet").write_table(table)
            return [folder / f"{key}.parquet"], facts

        return self.stage(stage, key, write)
