"""A change to a translation, with its chain and its reason."""

import bisect
from collections.abc import Sequence
from typing import NamedTuple

from entaug.lib.coref.analysis.projection import Counterpart
from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.syntax import Parse

# A mention in each hypothesis, where it was found. The first hypothesis is the one to edit.
Translations = Sequence[tuple[Parse, Counterpart] | None]

MIN_PROBABILITY = 0.8
_SHOWN = 4  # Mentions on each side. A whole chain with every edit would grow by the square.


class Weights(NamedTuple):
    """The exponents of the cluster score."""

    cluster: float = 1 / 3
    entity: float = 1 / 3
    translation: float = 1 / 3


def cluster_score(cluster: float, entity: float, translation: float, weights: Weights) -> float:
    """C^λ1 · E^λ2 · T^λ3."""
    return float(cluster**weights.cluster * entity**weights.entity * translation**weights.translation)


class Correction(NamedTuple):
    sentence: int
    start: int  # In characters of the translation as it was.
    end: int
    new: str
    kind: str  # pronoun, noun, agreement, or sentence for another hypothesis.
    mention: Mention
    entity: Referent
    reason: str
    probability: float | None = None  # That it is right. Only pronouns and their verbs have one.

    @property
    def chain(self) -> list[Mention]:
        """The first mention, and those around this one."""
        mentions = self.entity.mentions
        at = bisect.bisect_left(mentions, self.mention.place, key=lambda mention: mention.place)
        return list(dict.fromkeys([mentions[0], *mentions[max(0, at - _SHOWN) : at + _SHOWN + 1]]))

    def applied_to(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]
