"""Plain text: a file for each side, with a sentence a line."""

from collections.abc import Iterable
from functools import partial
from typing import BinaryIO

from entaug.lib.formats.outputs.output import Layout, Pairs, Write


def files(layout: Layout) -> dict[str, Write]:
    return {lang: partial(_write_side, side) for side, lang in enumerate(layout.langs)}


def _write_side(side: int, stream: BinaryIO, parts: Iterable[Pairs]) -> None:
    for part in parts:
        for data in part.lines(side):
            stream.write(data)
