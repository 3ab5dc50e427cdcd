"""Arrow's file systems, and the one of this machine: a file is written aside, then renamed."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import pyarrow as pa
from pyarrow import fs

PARTIAL = r"\.[0-9a-f]{32}\.partial"


def partial_name() -> str:
    return f".{uuid.uuid4().hex}.partial"


class ArrowStore:
    largest_file: int | None = None

    def __init__(self, system: fs.FileSystem, prefix: str = "") -> None:
        self._system, self._prefix = system, prefix.rstrip("/")

    def _key(self, path: str) -> str:
        return self._prefix + path or "/"

    def info(self, path: str) -> fs.FileInfo:
        return self._system.get_file_info(self._key(path))

    def listing(self, path: str, recursive: bool) -> dict[str, fs.FileInfo]:
        selector = fs.FileSelector(self._key(path), allow_not_found=True, recursive=recursive)
        found = self._system.get_file_info(selector)
        return {info.path.removeprefix(self._prefix).rstrip("/"): info for info in found}

    def open(self, path: str) -> pa.NativeFile:
        return self._system.open_input_file(self._key(path))

    @contextmanager
    def create(self, path: str) -> Iterator[pa.NativeFile]:
        folder = path.rpartition("/")[0]
        partial = f"{folder}/{partial_name()}"
        self._system.create_dir(self._key(folder))
        try:
            with self._system.open_output_stream(self._key(partial), compression=None) as stream:
                yield stream
            self._rename(partial, path)
        except BaseException:
            with suppress(OSError):
                self.delete(partial)
            raise

    def _rename(self, partial: str, path: str) -> None:
        self._system.move(self._key(partial), self._key(path))

    def delete(self, path: str) -> None:
        try:
            self._system.delete_file(self._key(path))
        except OSError:  # Not FileNotFoundError alone: HDFS calls a missing file an input/output error.
            if self.info(path).type != fs.FileType.NotFound:
                raise

    def delete_if_empty(self, path: str) -> None:
        # Arrow deletes a folder with all that it holds, so a failed listing must not pass for an empty one.
        if not self._system.get_file_info(fs.FileSelector(self._key(path), recursive=True)):
            self._system.delete_dir(self._key(path))


class _Disk(ArrowStore):
    def delete_if_empty(self, path: str) -> None:
        os.rmdir(path)


def local(root: str) -> ArrowStore:
    return _Disk(fs.LocalFileSystem())


def by_url(root: str) -> ArrowStore:
    return ArrowStore(*fs.FileSystem.from_uri(f"{root}/"))
