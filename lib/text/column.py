"""Many lines as one array of code points, so that a step treats all their spans at once."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Strings = NDArray[Any]
Spans = tuple[Ints, Ints]  # Starts and ends, as offsets in a column.
_BREAK = ord("\n")
_CODEC = "utf-32-le", "surrogatepass"
_BASE = 0x9E3779B97F4A7C15  # Odd, so it has an inverse.


class Column:
    """A line break stands on both sides of every line, so each span has two neighbours."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        self.codes = codes
        breaks = np.flatnonzero(codes == _BREAK)
        self.starts, self.ends = breaks[:-1] + 1, breaks[1:]

    @staticmethod
    def of(lines: Sequence[str]) -> "Column":
        text = "\n".join(["", *lines, ""])
        column = Column(np.frombuffer(text.encode(*_CODEC), np.uint32))
        column.text = text
        return column

    @cached_property
    def text(self) -> str:
        return self.codes.tobytes().decode(*_CODEC)

    def lines(self) -> list[str]:
        return self.text.split("\n")[1:-1]

    def line(self, row: int) -> str:
        return self.text[self.starts[row] : self.ends[row]]

    def rows_of(self, offsets: Ints) -> Ints:
        return np.searchsorted(self.ends, offsets)

    def counts_of(self, character: str) -> Ints:
        """In each line."""
        return np.diff(np.searchsorted(np.flatnonzero(self.codes == ord(character)), self.ends), prepend=0)

    def cut_out(self, starts: Ints, ends: Ints) -> "Column":
        """Each span as a line."""
        sizes = ends - starts + 1
        codes = self.codes.take(np.concatenate([[0], runs(starts, sizes)]))
        codes[sizes.cumsum()] = _BREAK
        return Column(codes)

    def around(self, starts: Ints, ends: Ints, reach: int) -> tuple["Column", Ints]:
        """Each span as a line, with up to `reach` characters on each side. Then how far each span has moved."""
        rows = self.rows_of(starts)
        first = np.maximum(starts - reach, self.starts[rows])
        near = self.cut_out(first, np.minimum(ends + reach, self.ends[rows]))
        return near, near.starts - first

    def hashes(self, starts: Ints, ends: Ints) -> Ints:
        """A polynomial of each span's characters, which is the same wherever they stand."""
        powers, inverses = (
            np.full(len(self.codes), base, np.uint64).cumprod() for base in (_BASE, pow(_BASE, -1, 2**64))
        )
        sums = (self.codes * powers).cumsum()
        return ((sums[ends - 1] - sums[starts - 1]) * inverses[starts]).view(np.int64)


def runs(starts: Ints, sizes: Ints) -> Ints:
    """From each start, that many numbers in a row."""
    return np.repeat(starts - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum())


def values(number: Callable[[str], int], codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Each different character is asked once."""
    table = np.zeros(codes.max(initial=0) + 1, np.uint8)
    table[codes] = 1
    seen = np.flatnonzero(table)
    table[seen] = [number(chr(code)) for code in seen.tolist()]
    return table.take(codes)


def where(test: Callable[[str], object], codes: NDArray[np.uint32]) -> Mask:
    return values(lambda one: bool(test(one)), codes).view(bool)


def tokens(inside: Mask, joins: Mask) -> Spans:
    """The characters `inside` tokens, of which each starts one unless it `joins` the one before."""
    return np.flatnonzero(inside & ~joins), np.flatnonzero(inside[:-1] & ~joins[1:]) + 1


def spread(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The `runs`, and for each number the run that it is in."""
    return runs(starts, sizes), np.repeat(np.arange(len(sizes)), sizes)
