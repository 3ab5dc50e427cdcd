"""Parses and alignments kept on disk, so that a second run of a coref benchmark takes seconds."""

import pickle
from functools import cached_property
from pathlib import Path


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
