"""After a change of dictionary: the lines of a block that may have other mentions."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from entaug.lib.entries import entity_id
from entaug.lib.languages.language import Language
from entaug.lib.method.mentions import MentionFinder

Rows = set[tuple[str, str, str]]  # Each entry's source, target and forms.


class Change:
    """The last search shows where the names that it knew stand. Only the others must be searched for."""

    def __init__(self, old: Rows, new: Rows, source: Language, target: Language) -> None:
        # The forms that one entry lists hold for every entry that has the same translation.
        inflected = {translation for _, translation, forms in old ^ new if forms}
        changed = (old ^ new) | {row for row in new if row[1] in inflected}
        known = {name for name, _, _ in old}
        # A word that only starts like a name may keep another name out, and yet leave no trace.
        unknown = {
            row for row in changed if row[0] not in known or source.stem(row[0]) or (row[2] and row in new)
        }
        self._finder = MentionFinder(unknown, source, target, by_stem=True).names if unknown else None
        names = {name for name, _, _ in changed}
        entries = [*((name, "") for name in names), *(row[:2] for row in old if row[0] in names)]
        self._entities = np.array([entity_id(*entry) for entry in entries], np.int64)

    def lines(self, mentions: pa.Table, sources: Callable[[], list[str]]) -> NDArray[np.int64]:
        recorded = mentions["line"].to_numpy()[np.isin(mentions["entity"].to_numpy(), self._entities)]
        return np.union1d(recorded, self._finder.touched(sources()) if self._finder else []).astype(np.int64)
