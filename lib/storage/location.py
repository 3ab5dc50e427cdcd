"""A file or folder, local or remote, that the driver and the executors name in the same way."""

import fnmatch
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import xxhash
from pyarrow import fs

from entaug.lib.errors import EntaugError, first_line

_URL = re.compile(r"([a-z][a-z0-9+]+)://([^/]*)/?(.*)", re.IGNORECASE)
_HADOOP_SCHEMES = {"s3a": "s3", "s3n": "s3"}
_OBJECT_STORES = ("s3", "gcs", "abfs")
_BUFFER = 1 << 22
_GLOB = re.compile(r"[*?\[]")
_MARKER = re.compile(r"\..*|_SUCCESS|_(common_)?metadata|_(committed|started)_.*")


@cache
def _file_system(root: str) -> tuple[fs.FileSystem, str]:
    if not root:
        return fs.LocalFileSystem(), ""
    try:
        system, prefix = fs.FileSystem.from_uri(f"{root}/")
    except (pa.ArrowException, OSError, ValueError, ImportError) as error:
        raise EntaugError(f"Cannot open {root}: {first_line(error)}") from error
    return system, prefix.rstrip("/")


@dataclass(frozen=True, order=True)
class Location:
    root: str  # Such as s3://bucket. Empty for a local path.
    path: str  # Absolute.

    @staticmethod
    def of(address: "str | os.PathLike[str]") -> "Location":
        address = re.sub(r"^file:(//)?", "", os.fspath(address))
        address = re.sub(r"^dbfs:/+(Volumes/)?", lambda m: f"/{m[1] or 'dbfs/'}", address)
        if url := _URL.fullmatch(address):
            scheme = _HADOOP_SCHEMES.get(url[1].lower(), url[1].lower())
            return Location(f"{scheme}://{url[2]}", f"/{url[3]}".rstrip("/"))
        return Location("", os.path.abspath(os.path.expanduser(address)))

    def __str__(self) -> str:
        return self.root + self.path

    def __truediv__(self, name: str) -> "Location":
        return Location(self.root, f"{self.path.rstrip('/')}/{name}")

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        return Location(self.root, self.path.rpartition("/")[0] or ("" if self.root else "/"))

    @property
    def is_local(self) -> bool:
        return not self.root

    def is_inside(self, folder: "Location") -> bool:
        return str(self).startswith(f"{folder}/")

    def relative_to(self, folder: "Location") -> str:
        return self.path.removeprefix(folder.path).lstrip("/")

    @property
    def _system(self) -> fs.FileSystem:
        return _file_system(self.root)[0]

    @property
    def _key(self) -> str:
        return _file_system(self.root)[1] + self.path

    def info(self) -> fs.FileInfo:
        return self._system.get_file_info(self._key)

    def exists(self) -> bool:
        return bool(self.info().type != fs.FileType.NotFound)

    def listing(self, recursive: bool = False) -> dict["Location", fs.FileInfo]:
        """What this folder holds, in name order."""
        selector = fs.FileSelector(self._key, allow_not_found=True, recursive=recursive)
        prefix = len(_file_system(self.root)[1])
        found = sorted(self._system.get_file_info(selector), key=lambda info: info.path)
        return {Location(self.root, info.path[prefix:]): info for info in found}

    def expand(self) -> list["Location"]:
        """The data files that a file, folder or glob stands for, in name order."""
        files = [file for match in self._matches() for file in match._data_files()]
        if not files:
            raise EntaugError(f"No files in {self}" if self.exists() else f"No such file: {self}")
        return files

    def _matches(self) -> list["Location"]:
        if self.exists():
            return [self]
        if not _GLOB.search(self.path):
            return []
        return [
            child
            for folder in self.parent._matches()
            if not folder.info().is_file
            for child in folder.listing()
            if child.name == self.name or (fnmatch.fnmatchcase(child.name, self.name) and child._is_data)
        ]

    def _data_files(self) -> list["Location"]:
        if self.info().is_file:
            return [self]
        children = self.listing()
        if self / "_delta_log" in children:
            raise EntaugError(f"{self} is a Delta table, whose files include deleted rows. Use --table.")
        return [file for child in children if child._is_data for file in child._data_files()]

    @property
    def _is_data(self) -> bool:
        return not _MARKER.fullmatch(self.name)

    def open(self) -> pa.NativeFile:
        try:
            return self._system.open_input_file(self._key)
        except OSError as error:
            raise EntaugError(
                f"Cannot read {self}: {first_line(error)}. The driver and every executor must reach it."
            ) from error

    def read(self, offset: int = 0, length: int | None = None) -> bytes:
        with self.open() as file:
            return bytes(file.read() if length is None else file.read_at(length, offset))

    def read_table(self, columns: list[str] | None = None) -> pa.Table:
        with self.open() as file:
            return pq.ParquetFile(file).read(columns, use_threads=False)

    @contextmanager
    def create(self) -> Iterator[Any]:
        """Write a file from start to end. It appears whole or not at all, and replaces any other."""
        # An object store shows an upload only once it is complete, and has no cheap rename.
        renames = self._system.type_name not in _OBJECT_STORES
        partial = self.parent / f".{uuid.uuid4().hex}.partial" if renames else self
        must_delete = False
        try:
            if renames:
                self._system.create_dir(self.parent._key)
            with self._system.open_output_stream(partial._key, compression=None) as stream:
                must_delete = True
                yield stream
                must_delete = renames  # A failed last request has stored nothing, and any old object stands.
            if renames:
                self._system.move(partial._key, self._key)
        except BaseException as error:
            if must_delete:  # Arrow completes an upload even when its writer fails.
                with suppress(OSError):
                    partial.delete()
            if isinstance(error, OSError):
                raise EntaugError(f"Cannot write {self}: {first_line(error)}") from error
            raise

    def write(self, data: bytes) -> None:
        with self.create() as stream:
            stream.write(data)

    def write_table(self, table: pa.Table) -> None:
        with self.create() as stream:
            pq.write_table(table, stream)

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            self._system.delete_file(self._key)

    def copy_to(self, destination: "Location") -> None:
        with self.open() as file, destination.create() as stream:
            shutil.copyfileobj(file, stream, _BUFFER)

    def digest(self) -> str:
        """A hash of the content. Size and time would take some changed files for the old ones."""
        state = xxhash.xxh3_128()
        with self.open() as file:
            while data := file.read(_BUFFER):
                state.update(data)
        return state.hexdigest()
