"""What entaug asks of a store. tests/stores holds each one to it."""

from contextlib import AbstractContextManager
from typing import Protocol

import pyarrow as pa
from pyarrow import fs


class Store(Protocol):
    """A path starts with a slash, and the store's top is the empty one. Every fault is an OSError."""

    largest_file: int | None  # In bytes.

    def info(self, path: str) -> fs.FileInfo: ...

    def listing(self, path: str, recursive: bool) -> dict[str, fs.FileInfo]:
        """By path, and empty for a missing folder. A recursive one need not name the folders."""

    def open(self, path: str) -> pa.NativeFile: ...

    def create(self, path: str) -> AbstractContextManager[pa.NativeFile]:
        """Until the writer has finished, and if it fails or dies, the path holds what it held."""

    def delete(self, path: str) -> None:
        """A file that is already gone is no fault."""

    def delete_if_empty(self, path: str) -> None:
        """A folder."""
