"""Names that borrow the hosts of other tags, since they are taught or their own tag has too few."""

import re
from functools import lru_cache

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from entaug.lib.entries import LOC, ORG, PER, WORK
from entaug.lib.text.words import word_set

# The kinds of name in whose sentences a borrower stands. A later group serves once the earlier has run out.
NEAREST = {
    PER: ((PER,), (ORG,)),
    LOC: ((LOC,), (ORG, PER)),
    ORG: ((ORG,), (PER,)),
    WORK: ((ORG, PER), (LOC,)),
}
_TAG_WORDS = {
    PER: word_set("per pers person persons people human character surname"),
    LOC: word_set("loc location gpe place city town country region fac facility landmark building river"),
    ORG: word_set("org organization organisation company corporation corp group institution team party"),
}
# The mentions that make enough hosts. Most do not fit a given name, and a taught one must get its pairs.
_PER_UNSEEN, _PER_TAUGHT, _PLENTY = 10, 200, 2000


@lru_cache(1 << 10)
def kind_of(tag: str) -> str:
    """A tag in any scheme, by its first word that says a kind. Anything else is used as a title is."""
    words = re.findall("[a-z]+", tag.lower())
    return next((kind for word in words for kind, own in _TAG_WORDS.items() if word in own), WORK)


def kind_of_entry(source: str, target: str, tag: str) -> str:
    """A person's name that starts with a common noun needs an article like any thing: la famille Corleone."""
    kind = kind_of(tag)
    described = any(len(word) > 3 and word.islower() for word in (source.split()[0], target.split()[0]))
    return WORK if kind == PER and described else kind


def find_borrowers(entities: pa.Table) -> NDArray[np.bool_]:
    tag = entities["tag"].combine_chunks().dictionary_encode().indices.to_numpy()
    unseen, taught = entities["hosts"].to_numpy() == 0, entities["taught"].to_numpy()
    starved = np.bincount(tag, entities["hosts"].to_numpy()) < np.minimum(
        _PER_UNSEEN * np.bincount(tag, unseen), _PLENTY
    )
    return (taught | (unseen & starved[tag])) & (entities["planned"].to_numpy() > 0)


def have_hosts(entities: pa.Table, borrowers: NDArray[np.bool_]) -> bool:
    """Whether the dictionary's own mentions are enough for each kind of borrower."""
    kind = np.array([kind_of(tag) for tag in entities["tag"].to_pylist()])
    count, wanted = (
        entities["hosts"].to_numpy(),
        np.where(entities["taught"].to_numpy(), _PER_TAUGHT, _PER_UNSEEN),
    )
    return all(
        count[np.isin(kind, NEAREST[own][0])].sum() >= min(wanted[borrowers & (kind == own)].sum(), _PLENTY)
        for own in set(kind[borrowers])
    )
