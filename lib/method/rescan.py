"""After a change of dictionary: the mentions of a block that still hold, and the lines to search again."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.entries import entity_id
from entaug.lib.languages.language import Language
from entaug.lib.matching.exact import spellings
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method.scan import untranslated
from entaug.lib.text.column import Ints

Rows = set[tuple[str, str, str]]  # Each entry's source, target and forms.


class Change:
    """The last search shows where the names that it knew stand. Only the others must be searched for.

    A dropped entry's mentions are removed with no search, unless they are contested or it has forms or a stem.
    """

    def __init__(self, old: Rows, new: Rows, source: Language, target: Language) -> None:
        # The forms that one entry lists hold for every entry that has the same translation.
        inflected = {translation for _, translation, forms in old ^ new if forms}
        changed = (old ^ new) | {row for row in new if row[1] in inflected}
        known = {name for name, _, _ in old}
        # A word that only starts like a name may keep another name out, and yet leave no trace.
        unknown = {
            row
            for row in changed
            if row[0] not in known or source.stem(spellings(row[0], source)[0]) or (row[2] and row in new)
        }
        self._finder = MentionFinder(unknown, source, target, by_stem=True).names if unknown else None
        names = {name for name, _, _ in changed}
        dropped = {row for row in old - new if not row[2] and row[1] not in inflected} - unknown
        altered = {name for name, _, _ in changed - dropped}
        self._changed, self._altered = _entities_of(names, old), _entities_of(altered, old)
        left = {name for name, _, _ in new}
        self._gone = _entities_of(names - left, old)
        # A name that has other entries still occurs there, translated in no known way.
        lost = [row[:2] for row in dropped if row[0] in left]
        self._lost = pa.array([entity_id(*entry) for entry in lost], pa.int64())
        self._bare = pa.array([entity_id(name) for name, _ in lost], pa.int64())

    def apply(self, mentions: pa.Table, sources: Callable[[], list[str]]) -> tuple[pa.Table, Ints]:
        """What the new dictionary would find in most lines, in any order, and the other lines."""
        line, entity = mentions["line"].to_numpy(), mentions["entity"].to_numpy()
        contested = mentions["contested"].to_numpy() & np.isin(entity, self._changed)
        touched = self._finder.touched(sources()) if self._finder else []
        again = np.union1d(line[contested | np.isin(entity, self._altered)], touched).astype(np.int64)
        kept = mentions.filter(~np.isin(line, again) & ~np.isin(entity, self._gone))
        lost = pc.index_in(kept["entity"], self._lost)
        bare = untranslated(kept.filter(lost.is_valid()), self._bare.take(lost.drop_null()))
        return pa.concat_tables([kept.filter(lost.is_null()), bare]), again


def distance(old: pa.Table, new: pa.Table) -> tuple[int, int]:
    """Orders earlier dictionaries by the work that they leave: a new entry needs a search, a dropped one seldom."""
    shared = int(np.isin(new["entity"].to_numpy(), old["entity"].to_numpy()).sum())
    return len(new) - shared, len(old) - shared


def _entities_of(names: set[str], entries: Rows) -> Ints:
    own = [*((name, "") for name in names), *(row[:2] for row in entries if row[0] in names)]
    return np.array([entity_id(*entry) for entry in own], np.int64)
