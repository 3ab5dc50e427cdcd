"""S3 and Google Cloud Storage. They show an upload only once it is complete, and have no cheap rename."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote, urlsplit

import pyarrow as pa
from pyarrow import fs

from entaug.lib.storage.stores.disk import ArrowStore


class _Bucket(ArrowStore):
    @contextmanager
    def create(self, path: str) -> Iterator[pa.NativeFile]:
        stream = self._system.open_output_stream(self._key(path), compression=None)
        try:
            yield stream
            stream.close()
        except BaseException:
            # pyarrow cannot abort an upload, and completes it when the stream is closed or collected, also
            # as Python exits. Half a file would replace a whole one. So this stream is never collected.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(stream))
            raise


class _S3(_Bucket):
    largest_file = 10_000 * (10 << 20)  # S3's most parts, in the size that Arrow gives them.


class _Gcs(_Bucket):
    largest_file = 5 << 40

    def listing(self, path: str, recursive: bool) -> dict[str, fs.FileInfo]:
        """Arrow's listing of one level leaves out the folders that have no marker object, as most have not."""
        below = super().listing(path, recursive=True)
        if recursive:
            return below
        children = {f"{path}/{one[len(path) + 1 :].partition('/')[0]}" for one in below}
        return {child: below.get(child, fs.FileInfo(child, fs.FileType.Directory)) for child in children}


def s3(root: str) -> ArrowStore:
    # Given outright, so that no release of Arrow asks Amazon for the region of a bucket that lies elsewhere.
    if endpoint := os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL"):
        address = urlsplit(root)
        key, secret = (part and unquote(part) for part in (address.username, address.password))
        system = fs.S3FileSystem(endpoint_override=endpoint, access_key=key, secret_key=secret)
        return _S3(system, address.netloc.rpartition("@")[2])
    return _S3(*fs.FileSystem.from_uri(f"{root}/"))


def gcs(root: str) -> ArrowStore:
    # Google's own libraries read this variable. Arrow does not, and would look for real credentials.
    if emulator := os.environ.get("STORAGE_EMULATOR_HOST"):
        scheme, _, host = emulator.rstrip("/").rpartition("://")
        system = fs.GcsFileSystem(anonymous=True, scheme=scheme or "http", endpoint_override=host)
        return _Gcs(system, root.partition("://")[2])
    return _Gcs(*fs.FileSystem.from_uri(f"{root}/"))
