"""What the coref benchmarks keep on disk: parses and alignments, for a quick second run, and fitted tables."""

import json
import pickle
from functools import cached_property
from pathlib import Path


def write_table(name: str, table: dict) -> None:
    file = Path(__file__).parents[1] / f"lib/coref/{name}.json"
    file.write_text(json.dumps(table, indent=1, sort_keys=True) + "\n")
    print(f"Wrote {file}")


class Cached:
    """A function from items to their results, which is built and called only for new items."""

    def __init__(self, file: Path, build) -> None:
        self._file, self._build = file, build
        self._known = pickle.loads(file.read_bytes()) if file.exists() else {}

    @cached_property
    def _function(self):
        return self._build()

    def __call__(self, items):
        if new := [item for item in items if repr(item) not in self._known]:
            self._known.update(zip(map(repr, new), self._function(new), strict=True))
        return [self._known[repr(item)] for item in items]

    def save(self) -> None:
        if "_function" in vars(self):
            self._file.write_bytes(pickle.dumps(self._known))
