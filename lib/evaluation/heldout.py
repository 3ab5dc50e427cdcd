"""The paper's entity test set: five sentences for each name, and the file that says which."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from entaug.lib.entries import Entry
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.cells import unescape, unquote
from entaug.lib.formats.common.delimited import read_rows
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import MANIFEST

SENTENCES = 5
CANDIDATES = 10 * SENTENCES  # For each name. The spares replace sentences that rarer names take.
NAMES = "test.names.tsv"  # Written last, so it marks a complete folder.
DICTIONARY = "dictionary.tsv"
_HEADER = ["source", "target", "tag"]


class Candidate(NamedTuple):
    entity: int
    draw: int
    line: int  # In the corpus, from 0.
    source_key: int  # The same for duplicates.
    target_key: int


def choose(candidates: Iterable[Candidate]) -> dict[int, list[int]]:
    """Each entity's lines. No sentence serves twice, so the names with the fewest choose first."""
    by_entity = defaultdict(list)
    for candidate in sorted(candidates):
        by_entity[candidate.entity].append(candidate)
    chosen: dict[int, list[int]] = {}
    taken: set[int] = set()
    for entity, own in sorted(by_entity.items(), key=lambda item: (len(item[1]), item[0])):
        lines: list[int] = []
        keys: set[int] = set()
        for _, _, line, *sides in own:
            if len(lines) < SENTENCES and taken.isdisjoint(sides) and keys.isdisjoint(sides):
                lines.append(line)
                keys.update(sides)
        if len(lines) == SENTENCES:
            chosen[entity] = lines
            taken |= keys
    return chosen


def check_folder(folder: Location, langs: Sequence[str], inputs: Sequence[Location]) -> None:
    """Refuse to write where a corpus, or a test set that a model was trained without, would be lost."""
    written = [NAMES, DICTIONARY, *(f"{part}.{lang}" for part in ("train", "test") for lang in langs)]
    if (folder / MANIFEST).exists():
        raise EntaugError(f"{folder} is the output of `entaug augment`. Choose another --output.")
    interrupted = (folder / "cache" / "mentions").exists() and not (folder / NAMES).exists()
    for file in (folder / name for name in written):
        if file in inputs or (file.exists() and not interrupted):
            raise EntaugError(f"{file} exists, and would be overwritten. Choose another --output.")


def held_out_sides(folder: Location, target_lang: str) -> tuple[Location, Location]:
    """The source and the reference in a folder that `entaug holdout` wrote."""
    if not (folder / NAMES).exists():
        raise EntaugError(f"--holdout {folder} has no {NAMES}. Name the --output of `entaug holdout`.")
    # By the training files, since a user may keep a test.out there too.
    codes = (file.name.removeprefix("train.") for file in folder.listing() if file.name.startswith("train."))
    tests = {code: folder / f"test.{code}" for code in codes if (folder / f"test.{code}").exists()}
    reference = tests.pop(target_lang, None)
    if not reference or len(tests) != 1:
        raise EntaugError(
            f"--holdout {folder} must have train and test files for {target_lang} and one other language. "
            "Check --target-lang, or give --source and --reference too."
        )
    return tests.popitem()[1], reference


def read_names(folder: Location, size: int) -> list[Entry]:
    """The name that each test sentence was drawn for."""
    file = folder / NAMES
    names = list(_entries(file))
    if len(names) != size or set(Counter(names).values()) != {SENTENCES}:
        raise EntaugError(
            f"{file} must have a row for each of the {size} test sentences, and {SENTENCES} for each name. "
            "Run `entaug holdout` again."
        )
    return names


def _entries(file: Location) -> Iterator[Entry]:
    def is_header(row: Sequence[str]) -> bool:
        return [cell.lower() for cell in row[:3]] == _HEADER

    for _, row in read_rows(read_lines(file, Encoding(setting="")), str(file), is_header)[1]:
        source, target, tag, *_ = [unescape(unquote(cell.strip())) for cell in row] + ["", "", ""]
        if source and target:
            yield Entry(source, target, tag)
