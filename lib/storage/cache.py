"""Finished stages, under OUT/cache. Each is named by a fingerprint of its inputs and settings."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.hashing import fingerprint
from entaug.lib.storage.location import Location
from entaug.lib.storage.revision import code_revision

Item = TypeVar("Item")
Sizes = Mapping[Location, int]
Digests = Callable[[Sizes], list[str]]  # Reads the files, here or on the executors.
PREPARED = "prepared"
# They read the corpus and collect the dictionary. Later stages take their results as values too, not only by key.
_FIRST_STEPS = ("entaug.jobs.stages.reading", "entaug.jobs.stages.screening", "entaug.jobs.stages.dictionary")


def stage_key(*parts: object) -> str:
    """With the code of the first steps, and all that the calling module may run: call it where the stage is made.

    So no upgrade can pass off the results of the code before it, and a change to a later step repeats no mining.
    """
    caller = sys._getframe(1).f_globals["__name__"]
    return fingerprint(code_revision(*_FIRST_STEPS, caller), *parts)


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


def digests_here(files: Sizes) -> list[str]:
    return list(map(Location.digest, files))


@dataclass
class Cache:
    folder: Location
    digests: Digests = digests_here
    used: set[str] = field(default_factory=set)  # What pruning must keep for this run's version.

    def file(self, stage: str, name: str) -> Location:
        self.keep([self.folder / stage / name])
        return self.folder / stage / name

    def keep(self, files: Iterable[Location]) -> None:
        self.used.update(file.relative_to(self.folder) for file in files)

    def find(self, stage: str, key: str) -> Stage | None:
        """Nothing, if the marker or one of the files is missing or changed: the stage is then computed again."""
        return self._find_all(stage, [key]).get(key)

    def _find_all(self, stage: str, keys: Iterable[str]) -> dict[str, Stage]:
        markers = {key: marker for key in keys if (marker := self._marker(stage, key))}
        sizes = {
            self.folder / stage / name: size for one in markers.values() for name, size, _ in one["files"]
        }
        digests = dict(zip((file.name for file in sizes), self.digests(sizes), strict=True))
        return {
            key: self._used(stage, key, marker)
            for key, marker in markers.items()
            if all(digests[name] == digest for name, _, digest in marker["files"])
        }

    def _marker(self, stage: str, key: str) -> dict[str, Any] | None:
        """If it is as it was written, and its files have their sizes."""
        file = self.folder / stage / f"{key}.json"
        if not file.exists():
            return None
        try:
            check, marker = json.loads(file.read_settled())
        except (ValueError, TypeError):
            return None
        is_whole = check == fingerprint(marker) and all(
            (self.folder / stage / name).has_size(size) for name, size, _ in marker["files"]
        )
        return marker if is_whole else None

    def _used(self, stage: str, key: str, marker: dict[str, Any]) -> Stage:
        self.file(stage, f"{key}.json")
        return Stage(key, [self.file(stage, name) for name, _, _ in marker["files"]], marker["facts"])

    def require(self, stage: str, key: str) -> Stage:
        """A stage that an executor has just finished."""
        if marker := self._marker(stage, key):
            return self._used(stage, key, marker)
        raise EntaugError(
            f"The driver cannot see what the executors wrote to {self.folder}. --output must be storage that all share."
        )

    def finish(self, stage: str, key: str, files: list[Location], facts: Any = None) -> Stage:
        """The marker comes last and lists the files, so those of a lost or rival task are never read."""
        sizes = {file: file.info().size for file in files}
        digests = dict(zip(sizes, self.digests(sizes), strict=True))
        rows = [(file.name, sizes[file], digests[file]) for file in files]
        marker = json.loads(json.dumps({"files": rows, "facts": facts}))
        (self.folder / stage / f"{key}.json").write(json.dumps([fingerprint(marker), marker]).encode())
        return self._used(stage, key, marker)

    def set_aside(self) -> None:
        """Keeps what was used from being pruned, until a version has used it."""
        used = sorted(f"cache/{path}" for path in self.used)
        (self.folder / PREPARED / f"{fingerprint(used)}.json").write(json.dumps(used).encode())

    def stage(self, stage: str, key: str, compute: Callable[[Location], tuple[list[Location], Any]]) -> Stage:
        """The stage from the cache, or from `compute`, which writes its files into the folder it is given."""
        return self.find(stage, key) or self.finish(stage, key, *compute(self.folder / stage))

    def each(
        self, stage: str, items: Sequence[tuple[str, Item]], compute: Callable[[dict[str, Item]], object]
    ) -> list[Stage]:
        """A stage for each key and item. `compute` must finish those that the cache lacks."""
        found = self._find_all(stage, (key for key, _ in items))
        compute({key: item for key, item in items if key not in found})
        return [found.get(key) or self.require(stage, key) for key, _ in items]

    def table(self, stage: str, key: str, compute: Callable[[], tuple[pa.Table, Any]]) -> Stage:
        """A stage of one table that the driver holds."""

        def write(folder: Location) -> tuple[list[Location], Any]:
            table, facts = compute()
            (folder / f"{key}.parquet").write_table(table)
            return [folder / f"{key}.parquet"], facts

        return self.stage(stage, key, write)
