"""Lines of a text file, compressed or not. Only LF ends a line."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.common.binary import refuse_binary
from entaug.lib.formats.common.compression import DAMAGE, DECOMPRESSORS, pieces
from entaug.lib.storage.location import Location

MAX_LINE_BYTES = 64 << 20
HEAD_BYTES = 1 << 16
SAMPLED_LENGTH = 2000  # Of a line that is read to tell the format.


@dataclass(frozen=True)
class Encoding:
    name: str = "utf-8"
    setting: str = "--encoding"  # What an error tells the user to change.

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.name).name in ("utf-8", "utf-8-sig")

    @property
    def _advice(self) -> str:
        return f"Name the file's encoding with {self.setting}." if self.setting else "Save it as UTF-8."

    def check_start(self, file: Location | str, head: bytes) -> None:
        """Refuses what is no text at all, or is text in wider characters than this encoding's."""
        refuse_binary(file, head)
        if self.is_utf8 and (
            head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or head[:200].count(0) > 3
        ):
            raise EntaugError(f"{file} is not UTF-8 text: it is UTF-16, or no text at all. {self._advice}")

    def error(self, file: Location | str, line: int) -> EntaugError:
        return EntaugError(f"{file}, line {line}: these bytes are not {self.name}. {self._advice}")


def is_compressed(file: Location) -> bool:
    return file.name.lower().rpartition(".")[2] in DECOMPRESSORS


def extension(file: Location) -> str:
    """The format's ending, under any compression's."""
    name = file.name.lower()
    return (name.rpartition(".")[0] if is_compressed(file) else name).rpartition(".")[2]


def line_too_long(file: Location | str, line: int | None = None) -> EntaugError:
    return EntaugError(
        f"{file}{f', line {line}' if line else ''}: a line is longer than the limit of "
        f"{MAX_LINE_BYTES >> 20} MB. Is this text with one sentence a line, ended by LF?"
    )


def only_carriage_returns(file: Location | str) -> EntaugError:
    return EntaugError(f"{file} ends its lines with CR alone. Save it with LF or CRLF line ends.")


def read_lines(file: Location, encoding: Encoding) -> Iterator[str]:
    """Each line without its ending, and the first without a BOM. A CR inside a line is still there."""
    return chain.from_iterable(decoded_lines(read_bytes(file), file, encoding))


def decoded_lines(content: Iterable[bytes], file: Location | str, encoding: Encoding) -> Iterator[list[str]]:
    """The lines that each piece completes. The last piece is empty."""
    decoder = codecs.getincrementaldecoder(encoding.name)()
    count, rest = 0, ""
    for at, data in enumerate(content):
        if not at:
            encoding.check_start(file, data)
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
        yield [line.rstrip("\r") for line in lines]
    if not count and rest.count("\r") > 1:
        raise only_carriage_returns(file)
    if rest:
        yield [rest.rstrip("\r")]


def read_bytes(file: Location) -> Iterator[bytes]:
    """The content in pieces, the last of them empty."""
    with file.open() as raw:
        unpack = DECOMPRESSORS.get(file.name.lower().rpartition(".")[2])
        try:
            if unpack and isinstance(raw, pa.NativeFile) and not raw.size():
                raise EOFError("it has no bytes")
            yield from unpack(raw) if unpack else pieces(raw)
        except DAMAGE as error:
            raise EntaugError(f"{file} is damaged or cut short: {first_line(error)}") from error
    yield b""


def read_head(file: Location) -> bytes:
    """Enough of the content to tell its format."""
    head = b""
    for data in read_bytes(file):
        if len(head := head + data) >= HEAD_BYTES:
            break
    return head[:HEAD_BYTES]


def first_lines(head: bytes, encoding: Encoding) -> list[str]:
    """Those that are not blank, each cut to the sampled length."""
    lines = head.decode(encoding.name, "replace").removeprefix("\ufeff").split("\n")
    return [cut for line in lines if (cut := line.rstrip("\r")[:SAMPLED_LENGTH]).strip()][:1000]
