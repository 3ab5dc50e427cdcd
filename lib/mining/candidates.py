"""The cheap pass: whatever looks like a name on one side, with a bounded sample of its pairs."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from entaug.lib.errors import EntaugError
from entaug.lib.languages.language import Language
from entaug.lib.memory import remembered
from entaug.lib.method.faults import lengths_of
from entaug.lib.text.column import Ints, Strings
from entaug.lib.text.view import viewed

Sides = tuple[list[str], list[str]]  # A block's sources, and its targets.
SAMPLE_PAIRS = 24
NO_PAIR = -1
MAX_SENTENCE_LENGTH = 1000  # In characters. Aligning costs the product of the two sides' lengths.
SCHEMA = pa.schema([("name", pa.string()), ("pair", pa.int64()), ("line", pa.int64()), ("seen", pa.int64())])

UPPER = "".join(c for c in map(chr, range(0x2000)) if c.isupper())
_WORD = rf"(?:(?:[A-Z]\.){{2,}}|(?:[SM]t|[A-Z])\.(?= [A-Z])|(?:[ae]l-)?[{UPPER}]\w*(?:[-&]\w+|{{inner}}\w+)*)"
INNER_APOSTROPHE = r"['’](?!(?:[stdm]|ll|re|ve)\b)"  # In English: Li'sar, but not Ann's or We'll.
_POSSESSIVE = r" ?(?:['’]|&apos;)s"
_MAX_PARTS, _COPIES = 4, 3


def anchor_side(source: Language, target: Language) -> int:
    """The side on which names are found and typed: 0 for the source, 1 for the target."""
    ranks = [(bool(side.ner_model), side.cased, side.has_lexicon) for side in (source, target)]
    if not any(ranks[0] + ranks[1]):
        raise EntaugError(
            f"entaug cannot find names in {source.code} or in {target.code}: it needs capital letters or "
            "Chinese on one side. Give a --dictionary with tags."
        )
    return int(ranks[1] > ranks[0])


class Candidates(NamedTuple):
    alone: tuple[str, ...]
    inside: tuple[str, ...]  # Trump in Donald Trump: it counts towards the name, but cannot teach it.


class CapitalizedNames:
    def __init__(self, language: Language) -> None:
        self._language = language
        connectors = "|".join(sorted(language.connectors | {"and", "for"}))
        joint = rf"(?:{_POSSESSIVE} |(?: (?:{connectors})){{1,2}} )"
        self._joint = re.compile(f"({joint})")
        word = _WORD.replace("{inner}", INNER_APOSTROPHE if language.title_words else "(?<=O)['’]")
        # Lower-case text is passed over in one step, but for an "al-" at its end.
        small = rf"[^{UPPER}\n]*"
        skipped = rf"(?>{small}+(?<![ae]l-)|{small}(?=[ae]l-)|)"
        self._runs = re.compile(rf"{skipped}(?:(\n|(?<![\w-]){word}(?:(?: |{joint}){word})*)|.|$)").findall

    def runs(self, text: str) -> list[str]:
        """And each line break, in its turn."""
        return list(filter(None, self._runs(text)))

    def names_in(self, run: str) -> Candidates:
        """The run and its parts. Which are names, "Bank of China" or "China", is for later stages."""
        pieces = self._joint.split(run)
        alone: set[str] = set()
        for first in range(0, len(pieces), 2):
            for last in range(first, min(first + 2 * _MAX_PARTS, len(pieces)), 2):
                alone.update(self._without_titles("".join(pieces[first : last + 1]).split(" ")))
        inside = {
            " ".join(words[first : first + length])
            for words in (re.split("[ -]", piece) for piece in pieces[::2])
            for length in range(1, _MAX_PARTS)
            for first in range(len(words) - length + 1)
        }
        names = (name for name in alone if len(name) > 1 and (name[-1].isalnum() or name.count(".") > 1))
        return Candidates(tuple(names), tuple(inside - alone))

    def _without_titles(self, words: list[str]) -> Iterator[str]:
        language = self._language
        while words and words[0].lower() in language.function_words and not words[0].isupper():
            words = words[1:]
        titles = [at for at, word in enumerate(words) if word.lower() in language.titles]
        if len(words) > 1 and titles == [len(words) - 1] and words[-1].lower() in language.titles_in_names:
            yield " ".join(words)
        for name in (words[: titles[0]], words[titles[-1] + 1 :]) if titles else (words,):
            if name and not name[0].islower() and not name[-1].islower():
                yield " ".join(name)
                if len(name) > 1 and name[-1].lower() in language.divisions:
                    yield " ".join(name[:-1])


class LexiconNames:
    def __init__(self, language: Language) -> None:
        self._language = language

    def runs(self, text: str) -> list[str]:
        lines = (self._language.tagged_names(line) for line in text.split("\n"))
        return [run for own in lines for run in (*(name for name, _ in own if len(name) > 1), "\n")][:-1]

    def names_in(self, run: str) -> Candidates:
        return Candidates((run,), ())


@cache
def _finder(language: Language) -> CapitalizedNames | LexiconNames:
    return LexiconNames(language) if language.has_lexicon else CapitalizedNames(language)


@remembered  # Most runs recur in every block.
def _names_in(finder: CapitalizedNames | LexiconNames, run: str) -> Candidates:
    return finder.names_in(run)


def pair_key(source: str, target: str) -> int:
    """Pairs that differ in their numbers alone, as a template's do, share a few keys. So they fill no sample."""
    pair = f"{source}\n{target}".encode()
    copy = xxhash.xxh3_64_intdigest(pair) % _COPIES
    return xxhash.xxh3_64_intdigest(pair.translate(None, b"0123456789"), copy) >> 1


def alignable(pairs: Sides) -> tuple[Ints, Strings, Strings]:
    """The lines in which no side is empty or too long, and their two sides."""
    lengths = np.stack(lengths_of(*pairs))
    lines = np.flatnonzero(((lengths > 0) & (lengths <= MAX_SENTENCE_LENGTH)).all(axis=0))
    return lines, np.array(pairs[0], object)[lines], np.array(pairs[1], object)[lines]


def find_candidates(pairs: Sides, language: Language, side: int) -> pa.Table:
    finder = _finder(language)
    lines, sources, targets = alignable(pairs)
    runs = pa.array(finder.runs("\n".join(viewed((targets if side else sources).tolist()))), pa.string())
    is_break = pc.equal(runs, "\n").to_numpy(zero_copy_only=False)
    rows, encoded = is_break.cumsum()[~is_break], pc.filter(runs, pa.array(~is_break)).dictionary_encode()
    found = [_names_in(finder, run) for run in encoded.dictionary.to_pylist()]
    alone, inside = (
        pa.array([names[kind] for names in found], pa.list_(pa.string())).take(encoded.indices)
        for kind in (0, 1)
    )
    named, back = np.unique(rows[pc.list_parent_indices(alone).to_numpy()], return_inverse=True)
    hashes = np.fromiter(map(pair_key, sources[named], targets[named]), np.int64)
    places = {"name": alone.flatten(), "pair": hashes[back], "line": lines[named][back]}
    return sampled(pa.table(places), SAMPLE_PAIRS, inside.flatten())


def sampled(places: pa.Table, size: int, others: pa.Array | None = None) -> pa.Table:
    """For each name, the distinct pairs with the smallest hashes. Such samples merge across blocks.

    `places` has a name, a pair's hash and a line in each row. A row with no pair carries the name's
    count, with its occurrences in `others` added.
    """
    names = pa.chunked_array([*places["name"].chunks, *([] if others is None else [others])], pa.string())
    name, seen = names.value_counts().flatten()
    counts = pa.table([name, np.full(len(name), NO_PAIR), np.zeros(len(name), np.int64), seen], schema=SCHEMA)
    rows = pa.table([*places.columns, np.zeros(len(places), np.int64)], schema=SCHEMA)
    return thinned(pa.concat_tables([counts, rows]), size)


def thinned(samples: pa.Table, size: int) -> pa.Table:
    """Less the pairs that cannot be among their name's `size` smallest. Of copies, the first row stays."""
    if not len(samples):
        return samples
    name = samples["name"].combine_chunks().dictionary_encode().indices.to_numpy()
    order = np.lexsort((samples["pair"].to_numpy(), name))
    name, pair = name[order], samples["pair"].to_numpy()[order]
    new_name = np.concatenate([[True], name[1:] != name[:-1]])
    new_pair = new_name | np.concatenate([[True], pair[1:] != pair[:-1]])
    distinct = np.cumsum(new_pair)
    rank = distinct - np.maximum.accumulate(distinct * new_name)  # The counts' rows have rank 0.
    return samples.take(order[(rank == 0) | (new_pair & (rank <= size))])
