"""`entaug translate`. It needs Spark only with --spark."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from entaug.conf.translation import STREAM, TranslateSettings
from entaug.jobs.runtime.progress import log
from entaug.jobs.translating.translator import find_translator, load_decoder, read_dictionary
from entaug.jobs.translating.writing import Translated, edits_file, faults_file, write_catalogue, write_lines
from entaug.lib.documents.grouping import BLANK, LINES, in_documents, whole_documents
from entaug.lib.documents.loading import check_documents, line_translator
from entaug.lib.errors import EntaugError, need_extra
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.formats.common.glossary import Glossary
from entaug.lib.formats.common.language_names import UNKNOWN
from entaug.lib.formats.common.lines import extension
from entaug.lib.formats.common.segments import SOURCE, Segments, Wanted
from entaug.lib.formats.readers import read_segments
from entaug.lib.formats.sources import SourceLine, catalogue_to_fill, empty_messages, read_source, read_stream
from entaug.lib.glossary.direction import refuse_backwards
from entaug.lib.glossary.forbidden import ForbiddenWords
from entaug.lib.matching.terms import matcher_of
from entaug.lib.meter import Meter
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.storage.location import Location
from entaug.lib.translating.lines import TranslatedLine

_PIECE = 1 << 17


def command(s: TranslateSettings) -> str:
    s.require("model")
    writes_stream = s.output in (STREAM, "/dev/stdout")
    if s.source == STREAM and sys.stdin.isatty():
        raise EntaugError("Give --source, or send the text to standard input.")
    output = None if writes_stream else _output(s)
    model = find_translator(s)
    langs, glossary = model.langs, read_dictionary(s.dictionary, s, model.langs)
    named, meter = (langs[0] or UNKNOWN, langs[1] or UNKNOWN), None
    is_stream = s.source in (STREAM, "/dev/stdin") or Path(s.source).is_fifo()
    catalogue = catalogue_to_fill(None if is_stream else Location.of(s.source), output, named)
    if is_stream:
        source = read_stream(_arriving(s.source), named)
    else:
        # A first reading, so that a bad line is refused before the long work.
        read = (
            partial(empty_messages, catalogue)
            if catalogue
            else partial(read_source, Location.of(s.source), named)
        )
        size, source = sum(map(len, read())), read()
        refuse_backwards(glossary.entries, langs, (line.text for batch in read() for line in batch))
        meter = Meter("translate", f"Translating {size:,} lines", size)
    if s.documents:
        check_documents(langs)
    if s.documents not in ("", LINES):
        lines, file = [line for batch in source for line in batch], Location.of(s.source)
        has_ids = not (is_stream or catalogue) and extension(file) in ("sgm", "sgml", "xml")
        order = (
            read_segments(file, Wanted(SOURCE, named))
            if has_ids
            else Segments(Location("", "Standard input") if is_stream else file, [])
        )
        source = whole_documents(in_documents(lines, s.documents, order))
    translated, has_entries = _translated(source, model, glossary, s, output, meter), bool(glossary.entries)
    write = partial(write_catalogue, catalogue) if catalogue else write_lines
    summary = write(translated, output, has_entries)
    if output:
        return summary
    log.info("%s", summary)
    return ""


def _translated(
    source: Iterable[list[SourceLine]],
    model: ChosenDecoder | ModelFolder,
    glossary: Glossary,
    s: TranslateSettings,
    output: Location | None,
    meter: Meter | None,
) -> Translated:
    code: dict[int, str] = {}  # By its line's number. The model sees an empty line.
    prose, number = _without_code(source, code), 0
    if s.spark:
        need_extra("spark")
        from entaug.jobs.translating.corpus import on_spark

        batches: Translated = on_spark(prose, model, glossary.entries, s, output)
    else:
        translator = line_translator(load_decoder(model, s), model.langs, s.beam, bool(s.documents))
        translate = partial(translator.translate, glossary=matcher_of(glossary.entries, model.langs))
        batches = (_counted(batch, translate(batch), meter) for batch in prose)
    forbidden = ForbiddenWords(glossary.forbidden, glossary.entries, model.langs)
    for batch in batches:
        yield [
            (
                text,
                one._replace(
                    text=code.pop(at, one.text), faults=(*one.faults, *forbidden.faults(text, one.text))
                ),
            )
            for at, (text, one) in enumerate(batch, number)
        ]
        number += len(batch)


def _without_code(source: Iterable[list[SourceLine]], code: dict[int, str]) -> Iterator[list[SourceLine]]:
    number = 0
    for batch in source:
        code.update((at, line.text) for at, line in enumerate(batch, number) if line.is_code)
        number += len(batch)
        yield [SourceLine("", document=line.document) if line.is_code else line for line in batch]


def _arriving(name: str) -> Iterator[bytes]:
    with nullcontext(sys.stdin.buffer) if name == STREAM else open(name, "rb") as stream:
        yield from iter(partial(stream.read1, _PIECE), b"")  # type: ignore[union-attr]


def _counted(
    batch: list[SourceLine], translations: list[TranslatedLine], meter: Meter | None
) -> list[tuple[str, TranslatedLine]]:
    if meter is not None:
        meter.update(len(batch))
    return list(zip((line.text for line in batch), translations, strict=True))


def _output(s: TranslateSettings) -> Location:
    output = Location.of(s.output)
    if output.exists() and not output.info().is_file:
        raise EntaugError(f"--output {s.output} must be a file of its own.")
    inputs = [Location.of("/dev/stdin" if s.source == STREAM else s.source)]
    inputs += Location.of(s.dictionary).expand() if s.dictionary else []
    inputs += [Location.of(s.documents)] if s.documents not in ("", LINES, BLANK) else []
    for written in (output, faults_file(output), edits_file(output)):
        if any(map(written.is_same_file, inputs)):
            raise EntaugError(f"--output {s.output} must be a file of its own: {written} is an input.")
    return output
