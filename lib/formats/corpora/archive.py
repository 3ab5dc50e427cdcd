"""Zip archives: OPUS's, with a file for each language, or any that holds one file."""

import itertools
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.language_names import best_fits, language_named
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.rows import batches
from entaug.lib.storage.location import Location

_NO_DATA = re.compile(r"(?:^|/)(?:README|LICEN[CS]E|CITATION|\.)[^/]*$|^__MACOSX/|/$", re.IGNORECASE)


@dataclass(frozen=True)
class Member(Location):
    """A file inside an archive, which the readers take as any other."""

    archive: Location
    inner: str

    @contextmanager
    def open(self) -> Iterator[Any]:
        with _opened(self.archive) as archive, archive.open(self.inner) as stream:
            yield stream


@contextmanager
def _opened(file: Location) -> Iterator[zipfile.ZipFile]:
    try:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            yield archive
    except (zipfile.BadZipFile, RuntimeError) as error:  # The latter is for a password or an unknown method.
        raise EntaugError(
            f"{file} cannot be read as a zip archive: {first_line(error)}. Unpack it yourself."
        ) from None


def members(file: Location) -> list[Location]:
    with _opened(file) as archive:
        names = sorted(name for name in archive.namelist() if not _NO_DATA.search(name))
    return [Member(file.root, f"{file.path}/{name}", file, name) for name in names]


def _sides(file: Location, langs: tuple[str, str]) -> list[tuple[Location, Location]]:
    """The members that differ only in their endings, which are the two languages."""
    inside, found = members(file), []
    for _, same_stem in itertools.groupby(inside, lambda member: member.path.rpartition(".")[0]):
        group = list(same_stem)
        sources, targets = best_fits(
            [language_named(member.name.rpartition(".")[2]) for member in group], langs
        )
        if len(sources) == len(targets) == 1:
            found.append((group[sources[0]], group[targets[0]]))
    if not found:
        raise EntaugError(
            f"{file} is a zip archive of {', '.join(member.name for member in inside)[:200] or 'nothing'}. It needs "
            f"one file, or OPUS's two, NAME.{langs[0]} and NAME.{langs[1]}. Check the language codes, or unpack it."
        )
    return found


def read_pairs(file: Location, encoding: Encoding, columns: Columns) -> Iterator[pa.Table]:
    for source, target in _sides(file, columns.langs):
        for batch in batches(
            itertools.zip_longest(read_lines(source, encoding), read_lines(target, encoding))
        ):
            if None in batch[-1]:
                counts = [sum(1 for _ in read_lines(side, encoding)) for side in (source, target)]
                raise EntaugError(
                    f"{source} has {counts[0]} lines and {target.name} has {counts[1]}. They must match line for line."
                )
            sides = [pa.array(side, pa.string()) for side in zip(*batch, strict=True)]
            yield pa.table(sides, names=[columns.source[0], columns.target[0]])
