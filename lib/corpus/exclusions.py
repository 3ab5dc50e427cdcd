"""Test and validation sentences, which must not leak into training."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.readers import read_sentences
from entaug.lib.hashing import fingerprint, hash64
from entaug.lib.storage.location import Location
from entaug.lib.text.tokens import without_subword_marks
from entaug.lib.text.view import folded, readable

_QUOTES = re.compile("[“”„«»]|``|''")  # Moses makes them all one.


def sentence_key(sentence: str) -> int:
    """The same for the same text in another letter case, width, tokenization or kind of quotation marks."""
    text = _QUOTES.sub('"', folded(readable(without_subword_marks(sentence))))
    return hash64("".join(unicodedata.normalize("NFKC", text).casefold().split()))


@dataclass(frozen=True)
class Exclusions:
    keys: frozenset[int] = frozenset()

    @cached_property
    def key(self) -> str:
        return fingerprint(sorted(self.keys))

    def match(self, source: str, target: str) -> bool:
        """Either side is enough: a test sentence with another translation is still a leak."""
        return bool(self.keys) and (sentence_key(source) in self.keys or sentence_key(target) in self.keys)


def read_exclusions(files: Iterable[Location], encoding: Encoding, columns: Columns) -> Exclusions:
    keys: set[int] = set()
    for file in files:
        found = set(map(sentence_key, read_sentences(file, encoding, columns))) - {sentence_key("")}
        if not found:
            raise EntaugError(f"--exclude {file} holds no sentence.")
        keys |= found
    return Exclusions(frozenset(keys))
