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
_MOST_PADDING = 16  # Zeros after a stream. More could be another one, wiped out.
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, pa.ArrowException)


def pieces(stream: Any) -> Iterator[bytes]:
    return iter(partial(stream.read, PIECE), b"")


def _streams(new: Callable[[], Any], raw: Any) -> Iterator[bytes]:
    """pbzip2 and `cat` put many streams in a file. Python's own readers stop at a damaged one without a word."""
    stream, zeros, may_pad = None, 0, 0
    for data in pieces(raw):
        while data or (stream and not stream.needs_input):
            if not stream:
                rest = data.lstrip(b"\0")
                if (zeros := zeros + len(data) - len(rest)) > may_pad:
                    raise EOFError("it has zeros in place of a stream, as an unfinished download has")
                if not (data := rest):
                    break
                stream, zeros, may_pad = new(), 0, _MOST_PADDING
            if content := stream.decompress(data, PIECE):
                yield content
            data, stream = (stream.unused_data, None) if stream.eof else (b"", stream)
    if stream:
        raise EOFError("it ends inside a stream")


class _GzipMember:
    """zlib's decompressor, with the interface of bz2's and lzma's."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(zlib.MAX_WBITS | 16)
        self.needs_input, self.eof, self.unused_data = True, False, b""

    def decompress(self, data: bytes, most: int) -> bytes:
        content = self._zlib.decompress(self._zlib.unconsumed_tail + data, most)
        self.needs_input, self.eof, self.unused_data = (
            len(content) < most,
            self._zlib.eof,
            self._zlib.unused_data,
        )
        return content


def _zstd(raw: Any) -> Iterator[bytes]:
    return pieces(pa.CompressedInputStream(raw, "zstd"))


DECOMPRESSORS: dict[str, Callable[[Any], Iterator[bytes]]] = {
    "gz": partial(_streams, _GzipMember),
    "bz2": partial(_streams, bz2.BZ2Decompressor),
    "xz": partial(_streams, lzma.LZMADecompressor),
    "zst": _zstd,
    "zstd": _zstd,
}


def compressor(name: str) -> Callable[[bytes], bytes]:
    """By a file's ending. Each piece becomes a stream, and readers take streams in a row for one file."""
    zstd = partial(pa.compress, codec="zstd", asbytes=True)
    known: dict[str, Callable[[bytes], bytes]] = {
        "gz": partial(gzip.compress, mtime=0),
        "bz2": bz2.compress,
        "xz": lzma.compress,
        "zst": zstd,
        "zstd": zstd,
    }
    return known.get(name.lower().rpartition(".")[2], bytes)
