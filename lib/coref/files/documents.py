"""Documents in files that have a sentence a line."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.common.segments import Segments
from entaug.lib.formats.readers import read_segments
from entaug.lib.storage.location import Location


class Document(NamedTuple):
    id: str
    lines: list[int]  # Of the source file, from 0, without the blank ones.


def split_documents(source: Segments, ids: str = "") -> list[Document]:
    """By a file with an id for each line, else by SGM's <doc>, else at blank lines."""
    filled = [bool(text.strip()) for text in source.texts]
    if ids:
        labels = _read_ids(Location.of(ids), source)
    elif source.keys:
        labels = [document or "1" for document, _ in source.keys]
    else:
        runs = [
            list(lines)
            for has_text, lines in itertools.groupby(range(len(filled)), filled.__getitem__)
            if has_text
        ]
        return [Document(str(number), lines) for number, lines in enumerate(runs, 1)]
    documents = []
    for id, run in itertools.groupby((at for at, label in enumerate(labels) if label), labels.__getitem__):
        lines = list(run)
        documents.append(Document(id, [line for line in lines if filled[line]]))
        if not documents[-1].lines:
            raise EntaugError(
                f"{source.file}, line {lines[0] + 1}: document {id} is empty. Remove it, or give its sentences."
            )
    return documents


def read_translation(path: str, source: Segments) -> list[str]:
    """A line for each of the source's. The two may differ in their blank lines alone."""
    own = read_segments(Location.of(path))
    sentences = [text for text in own.texts if text.strip()]
    # A blank line at the end does not make up for one that is missing between two documents.
    is_parallel = len(own.texts) == len(source.texts) and (
        own.texts[-1].strip() or not source.texts[-1].strip()
    )
    if is_parallel or len(sentences) != sum(bool(text.strip()) for text in source.texts):
        return own.in_order_of(source)
    remaining = iter(sentences)
    return [next(remaining) if text.strip() else "" for text in source.texts]


def _read_ids(file: Location, source: Segments) -> list[str]:
    labels = [" ".join(line.split()) for line in text_lines(file)]
    last = max((at for at, text in enumerate(source.texts, 1) if text.strip()), default=0)
    if len(labels) < last or any(labels[len(source.texts) :]):
        raise EntaugError(
            f"{file} has {len(labels)} lines and {source.file} has {len(source.texts)}. "
            "--documents needs the id of each line's document, and no header."
        )
    for number, (label, text) in enumerate(zip(labels, source.texts, strict=False), 1):
        if text.strip() and not label:
            raise EntaugError(f"{file}, line {number} is blank. Give the id of that sentence's document.")
    return labels


def text_lines(file: Location) -> list[str]:
    if not file.info().is_file:
        raise EntaugError(f"{file} is a folder. Name one file." if file.exists() else f"No such file: {file}")
    lines = list(read_lines(file, Encoding(setting="")))
    if any("\0" in line for line in lines[:2]):
        raise EntaugError(f"{file} is not UTF-8 text. Save it as UTF-8.")
    if not any(map(str.strip, lines)):
        raise EntaugError(f"{file} is empty.")
    return lines


def refuse_overwriting(outputs: Sequence[Location], inputs: Sequence[str]) -> None:
    for file in outputs:
        if any(file.is_same_file(Location.of(path)) for path in inputs if path):
            raise EntaugError(f"{file} is an input, and would be overwritten. Choose another --output.")
        if file.parent.info().is_file or (file.exists() and not file.info().is_file):
            raise EntaugError(
                f"Cannot write {file}: a file or folder is in the way. Choose another --output."
            )
