"""The one pass over the text: every occurrence of a name, with its context and its usage."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import pyarrow as pa

from entaug.lib.entries import entity_id
from entaug.lib.hashing import hash64, pair_hash
from entaug.lib.languages.language import Language
from entaug.lib.method.mentions import MentionFinder

# In characters. A longer line is no sentence: it is copied through, but never searched.
MAX_LINE_LENGTH = 10_000

SCHEMA = pa.schema(
    [
        ("line", pa.int32()),  # In the block, from 0.
        ("pair", pa.int64()),  # A hash of the pair's text; 0 where the name has no translation.
        ("entity", pa.int64()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("target_start", pa.int32()),
        ("target_end", pa.int32()),
        ("context", pa.int64()),
        ("source_cues", pa.string()),
        ("target_cues", pa.string()),
    ]
)


def is_overlong(source: str, target: str) -> bool:
    return len(source) > MAX_LINE_LENGTH or len(target) > MAX_LINE_LENGTH


@dataclass(frozen=True)
class Scanner:
    finder: MentionFinder
    source: Language
    target: Language
    window: int

    def scan(self, pairs: Iterable[tuple[int, str, str]]) -> pa.Table:
        # One step at a time over all the rows. The matcher's tables and jieba's would otherwise push
        # each other out of the processor's cache.
        named = [pair for pair in pairs if self.finder.touches(pair[1]) and not is_overlong(pair[1], pair[2])]
        found = [(*pair, one) for pair in named for one in self.finder.find(pair[1], pair[2])]
        if not found:
            return SCHEMA.empty_table()
        lines, sources, targets, occurrences = zip(*found, strict=True)
        names, starts, ends, translations, target_starts, target_ends = zip(*occurrences, strict=True)

        def of_mentions(
            function: Callable[..., Any], otherwise: object, *columns: Iterable[Any]
        ) -> list[Any]:
            rows = zip(translations, zip(*columns, strict=False), strict=True)
            return [function(*row) if translation else otherwise for translation, row in rows]

        contexts = of_mentions(self.source.context, "", sources, starts, ends, repeat(self.window))
        columns = [
            lines,
            of_mentions(pair_hash, 0, sources, targets),
            list(map(entity_id, names, translations)),
            starts,
            ends,
            target_starts,
            target_ends,
            list(map(hash64, contexts)),
            of_mentions(self.source.cues, "", sources, starts, ends),
            of_mentions(self.target.cues, "", targets, target_starts, target_ends),
        ]
        return pa.table(columns, schema=SCHEMA)
