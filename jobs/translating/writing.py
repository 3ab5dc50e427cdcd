"""What `entaug translate` writes: the lines or the filled catalogue, the lists of faults and edits, and a summary."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from entaug.jobs.runtime.progress import log
from entaug.lib.formats.catalogues.catalogue import Catalogue
from entaug.lib.formats.common.cells import escape
from entaug.lib.formats.common.compression import compressor
from entaug.lib.glossary.checking import MISSED, PLACEHOLDER
from entaug.lib.storage.location import Location
from entaug.lib.translating.lines import Revision, TranslatedLine

Translated = Iterable[list[tuple[str, TranslatedLine]]]  # In batches, each with its source.
LEFT_EMPTY = "left empty"
_BREAK = re.compile(r"[\r\n]")


def faults_file(output: Location) -> Location:
    return output.parent / f"{output.name}.faults.tsv"


def edits_file(output: Location) -> Location:
    return output.parent / f"{output.name}.edits.tsv"


def write_lines(translated: Translated, output: Location | None, has_entries: bool) -> str:
    count = 0
    with _writing(output) as write, _reporting(output) as report:
        for batch in translated:
            for source, one in batch:
                report.add(count := count + 1, source, one)
            write("".join(f"{_one_line(one.text)}\n" for _, one in batch).encode())
    return report.summary(f"{count:,} lines are {f'in {output}' if output else 'translated'}.", has_entries)


def _one_line(text: str) -> str:
    lines = _BREAK.split(text)
    return " ".join(filter(None, map(str.strip, lines))) if lines[1:] else text


def write_catalogue(
    catalogue: Catalogue, translated: Translated, output: Location | None, has_entries: bool
) -> str:
    """`translated` has its empty messages. One whose translation would break the program stays empty."""
    done = dict(zip(catalogue.empty(), (one for batch in translated for _, one in batch), strict=True))
    texts = catalogue.accepted(
        {at: one.text for at, one in done.items() if all(kind != PLACEHOLDER for kind, _ in one.faults)}
    )
    with _writing(output) as write, _reporting(output) as report:
        for at, one in done.items():
            left = () if at in texts else ((LEFT_EMPTY, "its codes or variables would break"),)
            message = catalogue.messages[at]
            report.add(message.line, message.source, one._replace(faults=one.faults + left))
        write(catalogue.filled(texts))
    said = f"Messages filled and marked for review{f' in {output}' if output else ''}: {len(texts):,} of {len(done):,}."
    said += f" Translated before, and kept: {len(catalogue.messages) - len(done):,}."
    return report.summary(said, has_entries and bool(done))


class _Listing:
    """A table beside the output, which is there only if it has rows. With no output file, they go to the log."""

    def __init__(self, file: Location | None, header: Sequence[str], stack: ExitStack) -> None:
        self.file, self._header, self._stack = file, header, stack
        self._write: Callable[[bytes], object] | None = None

    def add(self, line: int, said: Sequence[str], *more: str) -> None:
        if not self.file:
            log.warning("Line %d: %s", line, ": ".join(said))
            return
        if not self._write:
            self._write = self._stack.enter_context(self.file.create()).write
            self._write(_row(["line", *self._header]))
        self._write(_row([str(line), *said, *more]))

    @property
    def see(self) -> str:
        return f" See {self.file}." if self.file else ""

    def drop_if_stale(self) -> None:
        if self.file and not self._write and self.file.exists():
            self.file.delete()  # It was about an earlier output.


class _Report:
    def __init__(self, output: Location | None, stack: ExitStack) -> None:
        self.counts, self._used = Counter[str](), set[tuple[str, str]]()
        self._strategies = Counter[str]()
        self.faults = _Listing(
            output and faults_file(output), ["fault", "about", "source", "translation"], stack
        )
        self.edits = _Listing(
            output and edits_file(output), [*Revision._fields, "source", "translation"], stack
        )

    def add(self, line: int, source: str, one: TranslatedLine) -> None:
        self._used.update(one.terms)
        self._strategies.update(one.strategies)
        missed = sum(kind == MISSED for kind, _ in one.faults)
        self.counts.update(
            hits=len(one.terms), missed=missed, changed=one.is_changed, faulty=bool(one.faults)
        )
        self.counts["revised"] += bool(one.edits)
        for listing, rows in ((self.faults, one.faults), (self.edits, one.edits)):
            for row in rows:
                listing.add(line, row, source, one.text)

    def summary(self, first: str, has_entries: bool) -> str:
        counts, parts = self.counts, [first]
        if mentions := counts["hits"] + counts["missed"]:
            parts.append(
                f"Mentions that follow the glossary: {counts['hits']:,} of {mentions:,}. "
                f"Entries used: {len(self._used):,}. Lines that the glossary changed: {counts['changed']:,}."
            )
        elif has_entries:
            parts.append("No entry of the glossary stands in the text. Check its columns and the languages.")
        if self._strategies:
            won = ", ".join(f"{name} {count:,}" for name, count in self._strategies.most_common())
            parts.append(f"Sentences by the strategy that brought a term in: {won}.")
        if counts["revised"]:
            parts.append(f"Lines that their document changed: {counts['revised']:,}.{self.edits.see}")
        if counts["faulty"]:
            parts.append(f"Lines with a miss or a fault: {counts['faulty']:,}.{self.faults.see}")
        return "\n".join(parts)


@contextmanager
def _reporting(output: Location | None) -> Iterator[_Report]:
    with ExitStack() as stack:
        yield (report := _Report(output, stack))
    report.faults.drop_if_stale()
    report.edits.drop_if_stale()


def _row(cells: Sequence[str]) -> bytes:
    return ("\t".join(escape(" ".join(cell.split())) for cell in cells) + "\n").encode()


@contextmanager
def _writing(output: Location | None) -> Iterator[Callable[[bytes], object]]:
    """A file appears whole or not at all."""
    if not output:
        yield _print
        return
    pack = compressor(output.name)
    with output.create() as stream:
        stream.write(pack(b""))
        yield lambda data: stream.write(pack(data))


def _print(data: bytes) -> None:
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except BrokenPipeError:  # The reader has had enough, as `head` has.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None
