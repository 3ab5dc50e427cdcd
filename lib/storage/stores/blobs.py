"""Azure's Blob Storage and Data Lake Storage, through Microsoft's client.

Arrow's empties a blob as it opens it for writing, and pyarrow 15 has none.
"""

import io
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa
import xxhash
from azure.core import MatchConditions
from azure.core.exceptions import AzureError, HttpResponseError, ResourceModifiedError, ResourceNotFoundError
from azure.storage.blob import BlobBlock, BlobClient, BlobProperties, ContainerClient
from pyarrow import fs

_BLOCK_BYTES = 16 << 20
_READ_AHEAD = 1 << 18
_ROOT = re.compile(r"abfss://([^@:]+)@([^.]+)\.dfs\.(.+)")
_DIGEST = "entaug_xxh3"


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except AzureError as error:
        kind = FileNotFoundError if isinstance(error, ResourceNotFoundError) else OSError
        raise kind(f"Azure: {error}") from error


class Container:
    largest_file: int | None = 50_000 * _BLOCK_BYTES  # A blob's most blocks.

    def __init__(self, root: str) -> None:
        if not (parts := _ROOT.fullmatch(root)):
            raise ValueError("write it as abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH.")
        container, account, domain = parts.groups()
        if given := os.environ.get("AZURE_STORAGE_CONNECTION_STRING"):
            self._client = ContainerClient.from_connection_string(given, container)
            if self._client.account_name != account:
                raise ValueError(
                    f"AZURE_STORAGE_CONNECTION_STRING is for the account {self._client.account_name}. "
                    "Unset it to use Azure's default credentials."
                )
        else:
            from azure.identity import DefaultAzureCredential

            url = f"https://{account}.blob.{domain}"
            self._client = ContainerClient(url, container, DefaultAzureCredential())

    def _blob(self, path: str) -> BlobClient:
        return self._client.get_blob_client(path[1:])

    def info(self, path: str) -> fs.FileInfo:
        with _as_os_errors():
            if path:
                with suppress(ResourceNotFoundError):
                    return _info(path, self._blob(path).get_blob_properties())
            with suppress(ResourceNotFoundError):
                if any(self._client.list_blob_names(name_starts_with=f"{path}/"[1:], results_per_page=1)):
                    return fs.FileInfo(path, fs.FileType.Directory)
        return fs.FileInfo(path, fs.FileType.NotFound)

    def listing(self, path: str, recursive: bool) -> dict[str, fs.FileInfo]:
        walk = self._client.list_blobs if recursive else self._client.walk_blobs
        found = {}
        with _as_os_errors(), suppress(ResourceNotFoundError):
            for blob in walk(f"{path}/"[1:], include=["metadata"]):
                if (own := f"/{blob.name}".rstrip("/")) != path:
                    found[own] = _info(own, blob)
        return found

    def open(self, path: str) -> pa.NativeFile:
        with _as_os_errors():
            return pa.PythonFile(io.BufferedReader(_Download(self._blob(path)), _READ_AHEAD), "r")

    @contextmanager
    def create(self, path: str) -> Iterator[pa.NativeFile]:
        upload = _Upload(self._blob(path))
        yield pa.PythonFile(upload, "w")
        with _as_os_errors():
            upload.commit()

    def delete(self, path: str) -> None:
        with _as_os_errors(), suppress(ResourceNotFoundError):
            self._blob(path).delete_blob()

    def delete_if_empty(self, path: str) -> None:
        if not self.listing(path, recursive=False):
            self.delete(path)


def _info(path: str, blob: Any) -> fs.FileInfo:
    """A Data Lake account shows each folder as an empty blob with a mark."""
    is_file = isinstance(blob, BlobProperties) and not blob.name.endswith("/")
    if not is_file or "hdi_isfolder" in map(str.lower, blob.metadata or ()):
        return fs.FileInfo(path, fs.FileType.Directory)
    return fs.FileInfo(path, fs.FileType.File, size=blob.size, mtime=blob.last_modified)


class _Download(io.RawIOBase):
    """The blob as it was when it was opened. If other bytes replace it meanwhile, reading fails."""

    def __init__(self, blob: BlobClient) -> None:
        self._blob, self._opened, self._at = blob, blob.get_blob_properties(), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = (0, self._at, self._opened.size)[whence] + offset
        return self._at

    def readinto(self, buffer: Any) -> int:
        if (length := min(len(buffer), self._opened.size - self._at)) <= 0:
            return 0
        with _as_os_errors():
            buffer[:length] = self._next(length)
        self._at += length
        return length

    def _next(self, length: int) -> bytes:
        while True:
            try:
                return self._blob.download_blob(
                    self._at, length, etag=self._opened.etag, match_condition=MatchConditions.IfNotModified
                ).readall()
            except ResourceModifiedError:
                # A rival run, or a task that runs twice, writes the same bytes again.
                now = self._blob.get_blob_properties()
                is_same = (now.size, now.metadata) == (self._opened.size, self._opened.metadata)
                if not (is_same and _DIGEST in now.metadata) or now.etag == self._opened.etag:
                    raise
                self._opened = now


class _Upload(io.RawIOBase):
    """Readers see none of the blocks until `commit` swaps them in, which is one request."""

    def __init__(self, blob: BlobClient) -> None:
        self._blob, self._pending, self._digest, self._size = blob, bytearray(), xxhash.xxh3_128(), 0
        self._blocks: list[BlobBlock] = []

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def write(self, data: Any) -> int:
        view = memoryview(data)
        self._pending += view
        self._digest.update(view)
        self._size += view.nbytes
        while len(self._pending) > _BLOCK_BYTES:
            self._stage()
        return view.nbytes

    def _stage(self) -> None:
        self._blocks.append(BlobBlock(name := uuid.uuid4().hex))
        with _as_os_errors():
            self._blob.stage_block(name, bytes(self._pending[:_BLOCK_BYTES]))
        del self._pending[:_BLOCK_BYTES]

    def commit(self) -> None:
        metadata = {_DIGEST: self._digest.hexdigest()}
        if not self._blocks:
            self._blob.upload_blob(bytes(self._pending), overwrite=True, metadata=metadata)
            return
        self._stage()
        try:
            self._blob.commit_block_list(self._blocks, metadata=metadata)
        except HttpResponseError:
            # The first of two writers to commit discards the other's blocks. Mostly they wrote the same.
            if not (self._blob.exists() and self._blob.get_blob_properties().metadata == metadata):
                raise
