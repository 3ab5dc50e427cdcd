"""Test and validation sentences, which must not leak into the synthetic pairs."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from entaug.lib.errors import EntaugError
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.lines import Encoding
from entaug.lib.formats.readers import read_sentences
from entaug.lib.hashing import hash64
from entaug.lib.storage.location import Location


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
            sentence_key(sentence) for sentence in read_sentences(file, encoding, columns) if sentence.strip()
        }
        if not found:
            raise EntaugError(f"--exclude {file} holds no sentence.")
        keys |= found
    return Exclusions(frozenset(keys))
