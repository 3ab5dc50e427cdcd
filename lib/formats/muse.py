"""MUSE's word lists: a word, a space and its translation."""

import re
from collections.abc import Iterator

from entaug.lib.errors import EntaugError
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.glossary import GlossaryRow, clean
from entaug.lib.formats.lines import Encoding, read_lines
from entaug.lib.storage.location import Location

# Two words in lower case, or in two scripts. With capitals, "Anna Keller" is more likely one name.
_WORD, _LOWER, _FOREIGN = r"[^\s,;]+", r"[^\s,;A-ZÀ-ÞА-Я]+", r"[^\s,;A-Za-z]+"
_ROW = rf" *(?:{_LOWER} +{_LOWER}|{_FOREIGN} +[A-Za-z]{_WORD}|[A-Za-z]{_WORD} +{_FOREIGN}) *"
OPENING = re.compile(rf"(?:{_ROW}\n){{10}}|(?:{_ROW}\n)*{_ROW}\Z")


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    for number, line in enumerate(read_lines(file, encoding), 1):
        if len(words := line.split()) == 2:
            if number > 1 or columns.find(words) != (0, 1):
                yield GlossaryRow(number, clean(words[0]), clean(words[1]), has_header=False)
        elif words:
            raise EntaugError(
                f"{file}, line {number}: {len(words)} word(s), where the lines above have a word and its translation. "
                "If a name has spaces, put a tab between the two sides of every line."
            )
