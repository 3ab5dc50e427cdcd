"""Lines of a text file, compressed or not. Only LF ends a line."""

import bz2
import codecs
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.storage.location import Location

MAX_LINE_BYTES = 64 << 20
_DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    "gz": gzip.open,
    "bz2": bz2.open,
    "xz": lzma.open,
    "zst": lambda file: pa.CompressedInputStream(file, "zstd"),
    "zstd": lambda file: pa.CompressedInputStream(file, "zstd"),
}


@dataclass(frozen=True)
class Encoding:
    name: str = "utf-8"
    setting: str = "--encoding"  # What an error tells the user to change.

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.name).name in ("utf-8", "utf-8-sig")

    def error(self, file: Location, line: int) -> EntaugError:
        advice = f"Name the file's encoding with {self.setting}." if self.setting else "Save it as UTF-8."
        return EntaugError(f"{file}, line {line}: these bytes are not {self.name}. {advice}")


def is_compressed(file: Location) -> bool:
    return file.name.lower().rpartition(".")[2] in _DECOMPRESSORS


def extension(file: Location) -> str:
    """The format's ending, under any compression's."""
    name = file.name.lower()
    return (name.rpartition(".")[0] if is_compressed(file) else name).rpartition(".")[2]


def line_too_long(file: Location, line: int | None = None) -> EntaugError:
    return EntaugError(
        f"{file}{f', line {line}' if line else ''}: a line is longer than the limit of "
        f"{MAX_LINE_BYTES >> 20} MB. Is this text with one sentence a line, ended by LF?"
    )


def only_carriage_returns(file: Location) -> EntaugError:
    return EntaugError(f"{file} ends its lines with CR alone. Save it with LF or CRLF line ends.")


def read_lines(file: Location, encoding: Encoding) -> Iterator[str]:
    """Each line without its ending, and the first without a BOM. A CR inside a line is still there."""
    decoder = codecs.getincrementaldecoder(encoding.name)()
    count, rest = 0, ""
    for data in _read_bytes(file):
        try:
            text = rest + decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            good = error.object[: error.start].decode(encoding.name, "replace")
            raise encoding.error(file, count + good.count("\n") + 1) from None
        except UnicodeError:
            raise encoding.error(file, count + 1) from None
        *lines, rest = (text if count else text.removeprefix("\ufeff")).split("\n")
        count += len(lines)
        if len(rest) > MAX_LINE_BYTES:
            raise line_too_long(file, count + 1)
        yield from (line.rstrip("\r") for line in lines)
    if not count and rest.count("\r") > 1:
        raise only_carriage_returns(file)
    if rest:
        yield rest.rstrip("\r")


def _read_bytes(file: Location) -> Iterator[bytes]:
    """The content in pieces, the last of them empty."""
    with file.open() as raw:
        stream = _DECOMPRESSORS[file.name.lower().rpartition(".")[2]](raw) if is_compressed(file) else raw
        try:
            while data := stream.read(1 << 20):
                yield data
        except (OSError, EOFError, lzma.LZMAError, zlib.error, pa.ArrowException) as error:
            raise EntaugError(f"{file} is damaged or cut short: {first_line(error)}") from error
    yield b""
