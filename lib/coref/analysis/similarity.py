"""How far a translation has the chains of its source."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from entaug.lib.coref.analysis.projection import Pair
from entaug.lib.coref.chains import scores
from entaug.lib.coref.chains.resolver import Resolution, resolve
from entaug.lib.coref.mentions import english
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import THIRD_PERSON

_RULED_OUT = 0.05  # A pronoun less likely than this for an entity is no mention of it.


class Projected(NamedTuple):
    """The mentions of one translated sentence."""

    mentions: list[Mention]
    sources: dict[Mention, Mention]  # The source mention that each translates, if any.
    lost: list[Mention]  # Source mentions whose pronoun is missing, or cannot be their entity's.


def project(pair: Pair, number: int, source_mentions: Iterable[Mention], links: Resolution) -> Projected:
    found = Projected(english.find_mentions(pair.target, number), {}, [])
    by_head = {mention.head: mention for mention in found.mentions}
    for source, slot in pair.slots(source_mentions).items():
        heads = list(pair.target.upwards(slot.at))[: 3 if source.is_nominal else 1]
        # Otherwise `he` throughout would be as good a chain for a woman as `she` throughout.
        reading = THIRD_PERSON.get(pair.target[slot.at].lower, "")
        if slot.is_missing or links[source].entity.readings.get(reading, 1.0) < _RULED_OUT:
            found.lost.append(source)
        elif (head := next((at for at in heads if at in by_head), None)) is not None:
            found.sources.setdefault(by_head[head], source)
    return found


def compare(links: Resolution, translation: Sequence[Projected]) -> scores.Counts:
    """The counts of MUC, B³ and CEAF, with the source as the key.

    A mention that only one language has is left out. Counting it would reward a literal translation.
    """
    sources = {target: own for sentence in translation for target, own in sentence.sources.items()}
    key = [*sources.values(), *(mention for sentence in translation for mention in sentence.lost)]
    resolved = resolve([mention for sentence in translation for mention in sentence.mentions])
    return scores.count(
        _chains({mention: links[mention].entity for mention in key}),
        _chains({own: resolved[target].entity for target, own in sources.items()}),
    )


def _chains(entities: Mapping[Mention, Hashable]) -> list[list[Mention]]:
    chains = defaultdict(list)
    for mention, entity in entities.items():
        chains[entity].append(mention)
    return [chain for chain in chains.values() if len(chain) > 1]
