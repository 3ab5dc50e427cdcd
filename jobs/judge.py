"""Human evaluation: export a blind sheet that compares two systems, and count the filled sheets."""

from collections.abc import Sequence
from typing import Any

from entaug.jobs.evaluate import read_systems
from entaug.lib.corpus.lines import extension
from entaug.lib.errors import EntaugError
from entaug.lib.evaluation import judging, sheets
from entaug.lib.evaluation.segments import read_segments
from entaug.lib.storage.location import Location


def export(
    hypothesis: Sequence[str], output: str, sentences: int, seed: int, source: str = "", reference: str = ""
) -> str:
    if len(hypothesis) != 2:
        raise EntaugError(
            f"A sheet compares two systems. Give --hypothesis two files, not {len(hypothesis)}."
        )
    sheet = Location.of(output)
    key_file = sheet.parent / f"{sheet.name.rpartition('.')[0]}.key.json"
    if extension(sheet) not in ("csv", "xlsx"):
        raise EntaugError(f"--output {output} must end in .xlsx or .csv.")
    if sheet.exists():
        raise EntaugError(f"{sheet} exists, and may hold answers. Delete it, or choose another --output.")
    given = {"source": source, "reference": reference}
    shown = {name: read_segments(Location.of(path)) for name, path in given.items() if path}
    if not shown:
        raise EntaugError("The judges need something to compare with. Give --source, --reference or both.")
    basis = next(iter(shown.values()))
    columns = [segments.in_order_of(basis) for segments in shown.values()]
    outputs = read_systems(hypothesis, basis)

    lines = [line for line, text in enumerate(basis.texts) if text.strip()]
    key = judging.draw_questions(outputs, lines, sentences, seed)
    if key_file.exists() and key_file.read() != key.to_bytes():
        raise EntaugError(f"{key_file} is the key of another sheet. Delete it, or choose another --output.")
    rows = []
    for id, line, swapped in key.questions:
        pair = [own[line] for own in outputs.values()]
        rows.append([id, *(column[line] for column in columns), *(pair[::-1] if swapped else pair), ""])
    key_file.write(key.to_bytes())
    sheets.write_sheet(sheet, [sheets.ID, *shown, "A", "B", sheets.ANSWER], rows)
    return f"{len(rows)} sentences are in {sheet}. Give each judge a copy, and keep {key_file} from them."


def count(key: str, sheet: Sequence[str]) -> dict[str, Any]:
    answers, files = judging.read_key(Location.of(key)), [Location.of(path) for path in sheet]
    if len(set(files)) < len(files):
        raise EntaugError("--sheet names a file twice, which would inflate the agreement. Give each once.")
    judges = {
        path: judging.choices(answers, sheets.read_answers(file), file)
        for path, file in zip(sheet, files, strict=True)
    }
    return judging.count(answers, judges)
