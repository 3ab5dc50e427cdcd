"""The one pass over the text: every occurrence of a name, with its context and its usage."""

from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from entaug.lib.dictionary.entries import entity_id
from entaug.lib.hashing import hash64, pair_hash
from entaug.lib.languages.language import Language
from entaug.lib.mentions import MentionFinder
from entaug.lib.rows import table_of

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
        rows = []
        for line, source, target in pairs:
            if is_overlong(source, target) or not (found := self.finder.find(source, target)):
                continue
            pair = pair_hash(source, target)
            for name, start, end, translation, target_start, target_end in found:
                if not translation:
                    rows.append((line, 0, entity_id(name), start, end, 0, 0, 0, "", ""))
                    continue
                rows.append(
                    (
                        line,
                        pair,
                        entity_id(name, translation),
                        start,
                        end,
                        target_start,
                        target_end,
                        hash64(self.source.context(source, start, end, self.window)),
                        self.source.cues(source, start, end),
                        self.target.cues(target, target_start, target_end),
                    )
                )
        return table_of(rows, SCHEMA)
