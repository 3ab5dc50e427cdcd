"""Test and validation sentences, which must not leak into the synthetic pairs."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from entaug.lib.errors import EntaugError
from entaug.lib.formats.lines import Encoding, extension, read_lines
from entaug.lib.formats.tables import READERS, Columns, read_table, split_sides
from entaug.lib.hashing import hash64
from entaug.lib.storage.location import Location

_MARKUP = re.compile(r"<[^<>]*>")


def sentence_key(sentence: str) -> int:
    """The same for a sentence in another letter case, width or tokenization."""
    return hash64("".join(unicodedata.normalize("NFKC", sentence).casefold().split()))


@dataclass(frozen=True)
class Exclusions:
    keys: frozenset[int] = frozenset()

    def match(self, source: str, target: str) -> bool:
        """Either side is enough: a test sentence with another translation is still a leak."""
        return bool(self.keys) and (sentence_key(source) in self.keys or sentence_key(target) in self.keys)


def read_exclusions(files: Iterable[Location], encoding: Encoding, columns: Columns) -> Exclusions:
    keys: set[int] = set()
    for file in files:
        found = {
            sentence_key(sentence) for sentence in _sentences(file, encoding, columns) if sentence.strip()
        }
        if not found:
            raise EntaugError(f"--exclude {file} holds no sentence.")
        keys |= found
    return Exclusions(frozenset(keys))


def _sentences(file: Location, encoding: Encoding, columns: Columns) -> Iterator[str]:
    if extension(file) in READERS and extension(file) != "tsv":
        for table in read_table(file, encoding, columns):
            source, target, _ = split_sides(table, columns, str(file))
            yield from source + target
    elif extension(file) in ("sgm", "sgml", "xml"):
        yield from (html.unescape(_MARKUP.sub("", line)) for line in read_lines(file, encoding))
    else:
        for line in read_lines(file, encoding):
            yield from {line, *line.split("\t")}
