"""The cheap pass: whatever looks like a name on one side, with a bounded sample of its pairs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import pandas as pd
import pyarrow as pa

from entaug.lib.errors import EntaugError
from entaug.lib.hashing import pair_hash
from entaug.lib.languages.chinese import Chinese, tagged_names
from entaug.lib.languages.language import Language

SAMPLE_PAIRS = 30
MAX_SENTENCE_LENGTH = 1000  # In characters. Aligning costs the product of the two sides' lengths.
SCHEMA = pa.schema(
    [("name", pa.string()), ("pair", pa.int64()), ("line", pa.int64()), ("copies", pa.int64())]
)

_UPPER = "".join(c for c in map(chr, range(0x2000)) if c.isupper())
_WORD = rf"(?:(?:[A-Z]\.){{2,}}|(?:St|[A-Z])\.(?= [A-Z])|(?:[ae]l-)?[{_UPPER}]\w*(?:[-&]\w+|(?<=O)['’]\w+)*)"
_POSSESSIVE = r" ?(?:['’]|&apos;)s"
_MAX_PARTS = 4


def anchor_side(source: Language, target: Language) -> int:
    """The side on which names are found and typed: 0 for the source, 1 for the target."""
    ranks = [(side.code == "en", side.cased, isinstance(side, Chinese)) for side in (source, target)]
    if not any(ranks[0] + ranks[1]):
        raise EntaugError(
            f"entaug cannot find names in {source.code} or in {target.code}: it needs capital letters or "
            "Chinese on one side. Give a --dictionary with tags."
        )
    return int(ranks[1] > ranks[0])


@dataclass(frozen=True)
class CapitalizedNames:
    language: Language

    def __call__(self, text: str) -> set[str]:
        return {name for run in self._run.findall(text) for name in self._names_in(run)}

    @cached_property
    def _joint(self) -> str:
        connectors = "|".join(sorted(self.language.connectors | {"and", "for"}))
        return rf"(?:{_POSSESSIVE} |(?: (?:{connectors})){{1,2}} )"

    @cached_property
    def _run(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w-]){_WORD}(?:(?: |{self._joint}){_WORD})*")

    @lru_cache(1 << 17)  # noqa: B019 (one instance a worker)
    def _names_in(self, run: str) -> tuple[str, ...]:
        """The run and its parts. Which are names, "Bank of China" or "China", is for later stages."""
        pieces = re.split(f"({self._joint})", run)
        names: set[str] = set()
        for first in range(0, len(pieces), 2):
            for last in range(first, min(first + 2 * _MAX_PARTS, len(pieces)), 2):
                names.update(self._without_titles("".join(pieces[first : last + 1]).split(" ")))
        return tuple(name for name in names if len(name) > 1 and name[-1].isalnum() | (name.count(".") > 1))

    def _without_titles(self, words: list[str]) -> Iterator[str]:
        language = self.language
        while words and words[0].lower() in language.function_words and not words[0].isupper():
            words = words[1:]
        titles = [at for at, word in enumerate(words) if word.lower() in language.titles]
        for name in (words[: titles[0]], words[titles[-1] + 1 :]) if titles else (words,):
            if name and not name[0].islower() and not name[-1].islower():
                yield " ".join(name)
                if len(name) > 1 and name[-1].lower() in language.divisions:
                    yield " ".join(name[:-1])


@lru_cache
def name_finder(language: Language) -> "CapitalizedNames | ChineseNames":
    return ChineseNames() if isinstance(language, Chinese) else CapitalizedNames(language)


class ChineseNames:
    def __call__(self, text: str) -> set[str]:
        return {name for name, _ in tagged_names(text) if len(name) > 1}


def find_candidates(
    pairs: Iterable[tuple[int, str, str]], language: Language, side: int, sample: int
) -> pa.Table:
    find = name_finder(language)
    names: list[str] = []
    hashes: list[int] = []
    lines: list[int] = []
    for line, source, target in pairs:
        fits = 0 < len(source) <= MAX_SENTENCE_LENGTH and 0 < len(target) <= MAX_SENTENCE_LENGTH
        if fits and (found := find(target if side else source)):
            names += found
            hashes += [pair_hash(source, target)] * len(found)
            lines += [line] * len(found)
    return smallest_hashes(names, hashes, lines, sample)


def smallest_hashes(names: list[str], hashes: list[int], lines: list[int], sample: int) -> pa.Table:
    """For each name, the distinct pairs with the smallest hashes. Such samples merge across blocks."""
    if not names:
        return SCHEMA.empty_table()
    rows = pd.DataFrame({"name": pd.Categorical(names), "pair": hashes, "line": lines})
    distinct = (
        rows.groupby(["pair", "name"], observed=True)["line"].agg(line="min", copies="size").reset_index()
    )
    kept = distinct.sort_values("pair", kind="stable").groupby("name", observed=True).head(sample)
    return pa.Table.from_pandas(
        kept.astype({"name": object}), SCHEMA, preserve_index=False
    ).replace_schema_metadata()
