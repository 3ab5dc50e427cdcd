"""What a tagger has said of each snippet, so that a refresh asks it only about new ones."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.hashing import hash64
from entaug.lib.models.taggers import Snippet, Tagger
from entaug.lib.rows import rows_of, table_of

_TAGS = (PER, LOC, ORG)
ANSWERS = pa.schema([("snippet", pa.int64()), *((tag, pa.float64()) for tag in _TAGS)])


class Remembering:
    """A tagger that loads the real one only for a snippet that `earlier` lacks."""

    def __init__(self, load: Callable[[], Tagger], earlier: pa.Table) -> None:
        self._load = load
        self._earlier, self._known = earlier, dict[int, list[float]]()
        self.asked = 0  # Of the real one.

    def __call__(self, snippets: Sequence[Snippet]) -> list[dict[str, float]]:
        keys = [hash64("\n".join(map(str, snippet))) for snippet in snippets]
        stored = self._earlier.filter(np.isin(self._earlier["snippet"].to_numpy(), keys))
        self._known |= {key: chances for key, *chances in rows_of(stored, *ANSWERS.names)}
        if new := {key: one for key, one in zip(keys, snippets, strict=True) if key not in self._known}:
            for key, chances in zip(new, self._load()(list(new.values())), strict=True):
                self._known[key] = [chances.get(tag, 0.0) for tag in _TAGS]
        self.asked += len(new)
        return [dict(zip(_TAGS, self._known[key], strict=True)) for key in keys]

    def answers(self) -> pa.Table:
        """Those that were needed this time."""
        return table_of([(key, *self._known[key]) for key in sorted(self._known)], ANSWERS)
