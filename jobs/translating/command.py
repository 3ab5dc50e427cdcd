"""`entaug translate`. It needs Spark only with --spark."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path

from entaug.conf.translation import STREAM, TranslateSettings
from entaug.jobs.runtime.progress import log
from entaug.jobs.translating.translator import find_translator, load_translator, read_entries
from entaug.lib.errors import EntaugError, need_extra
from entaug.lib.formats.common.cells import escape
from entaug.lib.formats.common.compression import compressor
from entaug.lib.formats.common.language_names import UNKNOWN
from entaug.lib.formats.sources import SourceLine, read_source, read_stream
from entaug.lib.glossary.checking import MISSED
from entaug.lib.glossary.matching import matcher_of, refuse_backwards
from entaug.lib.meter import Meter
from entaug.lib.storage.location import Location
from entaug.lib.translating.lines import TranslatedLine

Translated = Iterable[Iterable[tuple[str, TranslatedLine]]]  # In batches, each with its source.
_FAULTS = ".faults.tsv"
_PIECE = 1 << 17


def command(s: TranslateSettings) -> str:
    s.require("model")
    writes_stream = s.output in (STREAM, "/dev/stdout")
    if s.source == STREAM and sys.stdin.isatty():
        raise EntaugError("Give --source, or send the text to standard input.")
    output = None if writes_stream else _output(s)
    model = find_translator(s)
    langs, entries = model.langs, read_entries(s.dictionary, s, model.langs)
    named, meter = (langs[0] or UNKNOWN, langs[1] or UNKNOWN), None
    if s.source in (STREAM, "/dev/stdin") or Path(s.source).is_fifo():
        source = read_stream(_arriving(s.source), named)
    else:
        # A first reading, so that a bad line is refused before the long work.
        read = partial(read_source, Location.of(s.source), named)
        size, source = sum(map(len, read())), read()
        refuse_backwards(entries, langs, (line.text for batch in read() for line in batch))
        meter = Meter("translate", f"Translating {size:,} lines", size)
    if s.spark:
        need_extra("spark")
        from entaug.jobs.translating.corpus import on_spark

        translated: Translated = on_spark(source, model, entries, s, output)
    else:
        translate = partial(load_translator(model, s).translate, glossary=matcher_of(entries, langs))
        translated = (_counted(batch, translate(batch), meter) for batch in source)
    summary = _write(translated, output, len(entries))
    if output:
        return summary
    log.info("%s", summary)
    return ""


def _arriving(name: str) -> Iterator[bytes]:
    with nullcontext(sys.stdin.buffer) if name == STREAM else open(name, "rb") as stream:
        yield from iter(partial(stream.read1, _PIECE), b"")  # type: ignore[union-attr]


def _counted(
    batch: list[SourceLine], translations: list[TranslatedLine], meter: Meter | None
) -> Iterable[tuple[str, TranslatedLine]]:
    if meter is not None:
        meter.update(len(batch))
    return zip((line.text for line in batch), translations, strict=True)


def _output(s: TranslateSettings) -> Location:
    output = Location.of(s.output)
    if output.exists() and not output.info().is_file:
        raise EntaugError(f"--output {s.output} must be a file of its own.")
    inputs = [Location.of("/dev/stdin" if s.source == STREAM else s.source)]
    inputs += Location.of(s.dictionary).expand() if s.dictionary else []
    for written in (output, output.parent / (output.name + _FAULTS)):
        if any(map(written.is_same_file, inputs)):
            raise EntaugError(f"--output {s.output} must be a file of its own: {written} is an input.")
    return output


def _write(translated: Translated, output: Location | None, entries: int) -> str:
    counts, used = Counter[str](), set[tuple[str, str]]()
    listing = output and output.parent / (output.name + _FAULTS)
    with _writing(output) as write, ExitStack() as stack:
        faults = None
        for batch in translated:
            lines = []
            for source, one in batch:
                lines.append(one.text)
                used.update(one.terms)
                missed = sum(kind == MISSED for kind, _ in one.faults)
                counts.update(
                    lines=1,
                    hits=len(one.terms),
                    missed=missed,
                    changed=one.is_changed,
                    faulty=bool(one.faults),
                )
                for fault in one.faults:
                    if not listing:
                        log.warning("Line %d: %s: %s", counts["lines"], *fault)
                        continue
                    if not faults:
                        faults = stack.enter_context(listing.create())
                        faults.write(_row("line", "fault", "about", "source", "translation"))
                    faults.write(_row(str(counts["lines"]), *fault, source, one.text))
            write("".join(f"{line}\n" for line in lines).encode())
    if listing and not counts["faulty"] and listing.exists():
        listing.delete()  # It was about an earlier output.
    parts = [f"{counts['lines']:,} lines are {f'in {output}' if output else 'translated'}."]
    if mentions := counts["hits"] + counts["missed"]:
        parts.append(
            f"Mentions that follow the glossary: {counts['hits']:,} of {mentions:,}. Entries used: {len(used):,}. "
            f"Lines that the glossary changed: {counts['changed']:,}."
        )
    elif entries:
        parts.append("No entry of the glossary stands in the text. Check its columns and the languages.")
    if counts["faulty"]:
        parts.append(
            f"Lines with a miss or a fault: {counts['faulty']:,}.{f' See {listing}.' if listing else ''}"
        )
    return "\n".join(parts)


def _row(*cells: str) -> bytes:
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
