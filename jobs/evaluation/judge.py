"""Human evaluation: export a blind sheet that compares systems or rates mentions, and count the answers."""

import json
from collections.abc import Sequence
from typing import Any

from entaug.conf.evaluation import CountSettings, ExportSettings
from entaug.jobs.evaluation.systems import read_systems
from entaug.lib.coref.scoring import rating
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import judging
from entaug.lib.formats.common.lines import extension
from entaug.lib.formats.common.segments import REFERENCE, SOURCE, Wanted
from entaug.lib.formats.readers import read_segments
from entaug.lib.formats.testsets import answers
from entaug.lib.storage.location import Location


def export(settings: ExportSettings) -> str:
    settings.require("hypothesis", "output")
    if settings.documents and not settings.mentions:
        raise EntaugError("--documents goes with --mentions. Leave it out.")
    return _export_mentions(settings) if settings.mentions else _export_sentences(settings)


def _export_sentences(s: ExportSettings) -> str:
    if len(s.hypothesis) != 2:
        raise EntaugError(
            f"A sheet compares two systems. Give --hypothesis two files, not {len(s.hypothesis)}."
        )
    sheet = _new_sheet(s.output)
    given = {SOURCE: s.source, REFERENCE: s.reference}
    shown = {name: read_segments(Location.of(path), Wanted(name)) for name, path in given.items() if path}
    if not shown:
        raise EntaugError("The judges need something to compare with. Give --source, --reference or both.")
    # WMT's XML may have a reference for only some of its documents.
    basis = min(shown.values(), key=lambda segments: len(segments.texts))
    columns = [segments.in_order_of(basis) for segments in shown.values()]
    outputs = read_systems(s.hypothesis, basis)

    lines = [line for line, text in enumerate(basis.texts) if text.strip()]
    key = judging.draw_questions(outputs, lines, s.sentences, s.seed)
    rows = []
    for id, line, swapped in key.questions:
        pair = [own[line] for own in outputs.values()]
        rows.append([id, *(column[line] for column in columns), *(pair[::-1] if swapped else pair)])
    return f"{len(rows)} sentences {_write(sheet, key.to_bytes(), [*shown, 'A', 'B'], judging.BETTER, rows)}"


def _export_mentions(s: ExportSettings) -> str:
    from entaug.jobs.coref.files import read_texts
    from entaug.lib.coref.parsing.spacy_parser import SpacyParser

    if not (s.source and s.reference):
        raise EntaugError(
            "Mentions are found in the source and rated against the reference. Give --source and --reference."
        )
    sheet = _new_sheet(s.output)
    names, texts = read_texts(s.source, s.hypothesis, s.reference, s.documents)
    drawn = rating.draw_rows(texts, SpacyParser("es"), s.sentences, s.seed)
    key, rows = (
        rating.RatingKey(names, {row.id: row.systems for row in drawn}),
        [[row.id, *row.cells] for row in drawn],
    )
    return f"{len(rows)} translations of mentions {_write(sheet, key.to_bytes(), rating.COLUMNS, rating.RATING, rows)}"


def _new_sheet(output: str) -> Location:
    sheet = Location.of(output)
    if extension(sheet) not in ("csv", "xlsx"):
        raise EntaugError(f"--output {output} must end in .xlsx or .csv.")
    if sheet.exists():
        raise EntaugError(f"{sheet} exists, and may hold answers. Delete it, or choose another --output.")
    return sheet


def _write(
    sheet: Location, key: bytes, columns: Sequence[str], answer: answers.Answer, rows: list[list[str]]
) -> str:
    key_file = sheet.parent / f"{sheet.name.rpartition('.')[0]}.key.json"
    if key_file.exists() and key_file.read() != key:
        raise EntaugError(f"{key_file} is the key of another sheet. Delete it, or choose another --output.")
    key_file.write(key)
    answers.write_sheet(sheet, columns, answer, rows)
    return f"are in {sheet}. Give each judge a copy, and keep {key_file} from them."


def count(settings: CountSettings) -> str:
    settings.require("key", "sheet")
    result, table = _count(settings.key, settings.sheet)
    return json.dumps(result) if settings.json else table


def _count(key: str, sheet: Sequence[str]) -> tuple[dict[str, Any], str]:
    """The counts, and their table. The key tells which kind of sheet it is."""
    key_file, files = Location.of(key), {path: Location.of(path) for path in sheet}
    if len(set(files.values())) < len(sheet):
        raise EntaugError("--sheet names a file twice, which would inflate the agreement. Give each once.")
    if mentions := rating.read_key(key_file.read()):
        result = rating.count(
            mentions, {path: rating.ratings(mentions, file) for path, file in files.items()}
        )
        return result, rating.as_text(result)
    questions = judging.read_key(key_file)
    result = judging.count(
        questions, {path: judging.choices(questions, file) for path, file in files.items()}
    )
    return result, judging.as_text(result)
