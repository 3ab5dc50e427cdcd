"""Compressed files, as pieces of their content. Damage anywhere in one is an error."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pyarrow as pa

PIECE = 1 << 20
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, pa.ArrowException)


def pieces(stream: Any) -> Iterator[bytes]:
    return iter(partial(stream.read, PIECE), b"")


def _streams(new: Callable[[], Any], raw: Any) -> Iterator[bytes]:
    """pbzip2 and `cat` put many streams in a file. Python's own readers stop at a damaged one without a word."""
    stream = None
    for data in pieces(raw):
        while data or (stream and not stream.needs_input):
            if not stream:
                if not (data := data.lstrip(b"\0")):  # Streams may be padded.
                    break
                stream = new()
            if content := stream.decompress(data, PIECE):
                yield content
            data, stream = (stream.unused_data, None) if stream.eof else (b"", stream)
    if stream:
        raise EOFError("it ends inside a stream")


def _zstd(raw: Any) -> Iterator[bytes]:
    return pieces(pa.CompressedInputStream(raw, "zstd"))


DECOMPRESSORS: dict[str, Callable[[Any], Iterator[bytes]]] = {
    "gz": lambda raw: pieces(gzip.GzipFile(fileobj=raw, mode="rb")),
    "bz2": partial(_streams, bz2.BZ2Decompressor),
    "xz": partial(_streams, lzma.LZMADecompressor),
    "zst": _zstd,
    "zstd": _zstd,
}
