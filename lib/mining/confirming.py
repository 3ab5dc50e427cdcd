"""Mined entries that the counts of the whole corpus do not bear out."""

import itertools
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from entaug.lib.entries import ORG
from entaug.lib.languages.language import Language
from entaug.lib.mining.certainty import Counts, calibrated, is_open, with_counts
from entaug.lib.mining.sounds import UNLIKE
from entaug.lib.rows import rows_of
from entaug.lib.text.sound import likeness

Rows = NDArray[np.bool_]
_LEAST_SHARE_OF_ENTRY = 0.1
_LEAST_SHARE_OF_NAME = 0.3
_LEAST_CERTAINTY_IF_RARE = 0.94
_SOUNDS_RIGHT = 0.7
_BEYOND_DOUBT = 30  # The mentions from which an entry's form no longer counts against it.


def unconfirmed(entities: pa.Table, counts: Counts, vouched: Mapping[int, int] = {}) -> dict[str, Rows]:
    """The rows to drop, by reason. An entry that the user gave is never among them.

    `vouched` has the entries that need not be sure, each with the fewest mentions that it may have.
    """
    name, count, occurrences, mined = (
        entities[column].to_numpy() for column in ("name", "count", "occurrences", "mined")
    )
    variant, count = _variants(entities, mined)
    own = np.array([vouched.get(entity, 0) for entity in entities["entity"].to_pylist()], np.int64)
    rare = mined & ~variant & (count < np.where(own, own, counts.least))
    unsure = (
        mined
        & ~variant
        & ~rare
        & (count < counts.enough)
        & (own == 0)
        & (entities["certainty"].to_numpy() < _LEAST_CERTAINTY_IF_RARE)
    )
    # 银行 is Bank of China now and then, but mostly it is something else. The shares are of different
    # totals, since an adjective may be how a name is most often translated.
    explained = np.bincount(name, count * ~variant)[name]
    seldom = (count < _LEAST_SHARE_OF_ENTRY * explained) | (explained < _LEAST_SHARE_OF_NAME * occurrences)
    return {
        "variant_of_another_entry": variant,
        "too_few_mentions": rare,
        "rare_and_unsure": unsure,
        "seldom_the_translation": mined & seldom & ~variant & ~rare & ~unsure,
    }


def _variants(entities: pa.Table, mined: Rows) -> tuple[Rows, NDArray[np.int64]]:
    """Of two translations, one inside the other, one is the name: Xi Jinping, not Xi, but Trump, not
    Donald Trump. That is the more frequent, unless the name is transcribed, and the other fits its sound and length.

    Also returns the counts, with those of a dropped longer variant given to the name inside it.
    """
    count, targets = entities["count"].to_numpy().copy(), entities["target"].to_pylist()
    lengths = [pc.utf8_length(entities[side]).to_numpy() for side in ("source", "target")]
    ratio = np.log(lengths[1] / lengths[0])
    unusual = 2 * np.abs(ratio - np.median(ratio))
    variant = np.zeros(len(count), bool)
    names, sources, tags = (entities[column].to_pylist() for column in ("name", "source", "tag"))
    for _, rows in itertools.groupby(np.flatnonzero(mined).tolist(), key=names.__getitem__):
        if len(own := list(rows)) == 1:
            continue
        sound = np.array([likeness(sources[row], targets[row]) for row in own])
        merit = (
            np.log(count[own] + 1)
            - (sound.max() >= UNLIKE) * unusual[own]
            + 2 * (sound >= max(sound.max(), _SOUNDS_RIGHT))
        )
        own = [own[at] for at in np.argsort(-merit, kind="stable")]
        for better, worse in itertools.combinations(own, 2):
            kept, other = _plain(targets[better]), _plain(targets[worse])
            # An organization goes by its full name as well as by its short one.
            in_full = tags[worse] == ORG and len(other) > len(kept)
            if not (variant[better] or variant[worse] or in_full) and (kept in other or other in kept):
                variant[worse] = True
                count[better] += count[worse] * (targets[better] in targets[worse])
    return variant, count


def _plain(name: str) -> str:
    """Letter case makes a variant too. US and U.S. are two translations, since writers keep to one."""
    plain = f"{name} ".replace(". ", " ").strip().replace("’", "'").casefold()
    return f" {plain} " if name[0] < "\u2e80" else plain  # Whole words, where words have spaces.


def recounted(entities: pa.Table, languages: tuple[Language, Language]) -> pa.Table:
    """With each mined entry's final certainty. It is lower if the name mostly stands with none of its translations."""
    name, count, occurrences, mined, certainty = (
        entities[column].to_numpy() for column in ("name", "count", "occurrences", "mined", "certainty")
    )
    explained = (np.bincount(name, count)[name] + 1) / (occurrences + 1)
    names = zip(mined & (count < _BEYOND_DOUBT), rows_of(entities, "source", "target"), strict=True)
    doubts = np.array([is_mined and is_open(own, languages) for is_mined, own in names], bool)
    certainty = np.where(mined, calibrated(with_counts(certainty, explained), doubts), certainty)
    return entities.set_column(entities.column_names.index("certainty"), "certainty", [certainty])
