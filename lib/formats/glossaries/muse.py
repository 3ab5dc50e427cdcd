"""MUSE's word lists: a word, a space and its translation."""

import itertools
import re
from collections.abc import Iterator

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.contents import most
from entaug.lib.formats.common.glossary import GlossaryRow, clean
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.storage.location import Location

# Two words in lower case, or in two scripts. With capitals, "Anna Keller" is more likely one name.
_WORD, _LOWER, _FOREIGN = r"[^\s,;]+", r"[^\s,;A-ZÀ-ÞА-Я]+", r"[^\s,;A-Za-z]+"
_ROW = rf" *(?:{_LOWER} +{_LOWER}|{_FOREIGN} +[A-Za-z]{_WORD}|[A-Za-z]{_WORD} +{_FOREIGN}) *"
_OPENING = re.compile(rf"(?:{_ROW}\n){{10}}|(?:{_ROW}\n)*{_ROW}\Z")
_FILE_NAME = re.compile(r"(?<![a-z])[a-z]{2}[-_][a-z]{2}(?![a-z])")
_LATIN = re.compile("[A-Za-z]")


def fits(lines: list[str]) -> bool:
    return bool(_OPENING.match("\n".join(lines)))


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    _refuse_doubtful(file, list(itertools.islice(read_lines(file, encoding), 1000)), columns)
    for number, line in enumerate(read_lines(file, encoding), 1):
        if len(words := line.split()) == 2:
            if number > 1 or columns.find(words) != (0, 1):
                yield GlossaryRow(number, clean(words[0]), clean(words[1]), has_header=False)
        elif words:
            raise EntaugError(
                f"{file}, line {number}: {len(words)} word(s), where the lines above have a word and its translation. "
                "If a name has spaces, put a tab between the two sides of every line."
            )


def _refuse_doubtful(file: Location, lines: list[str], columns: Columns) -> None:
    """`bank account` may as well be one term. Something must show that the two words are in two languages."""
    rows = [words for line in lines if len(words := line.split()) == 2]
    if not rows or _FILE_NAME.search(file.name) or columns.find(rows[0]) == (0, 1):
        return
    in_two_scripts = most(bool(_LATIN.search(one)) != bool(_LATIN.search(other)) for one, other in rows)
    if not (in_two_scripts or any(one == other for one, other in rows)):
        raise EntaugError(
            f"{file}: is `{' '.join(rows[0])}` a word and its translation, or one term? Put a tab between the two "
            f"sides of every line, or name the file as MUSE does, {'-'.join(columns.langs)}.txt."
        )
