"""The built-in resolver: names by their words, noun phrases by their heads, pronouns by ranking.

It reads a document once and weighs a bounded number of antecedents, so its time is linear.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from entaug.lib.coref.chains import preferences
from entaug.lib.coref.chains.focus import Antecedent, Focus
from entaug.lib.coref.chains.preferences import Features
from entaug.lib.coref.chains.referents import Referent, group_names
from entaug.lib.coref.mentions.mention import Clue, Mention

_RIVALS = 12
_RELATIVE = 0.8  # The parser often hangs a relative clause on the wrong noun.


class Option(NamedTuple):
    entity: Referent | None  # None stands for a new one.
    features: Features


class Link(NamedTuple):
    entity: Referent
    certainty: float = 1.0
    rivals: tuple[tuple[Referent | None, float], ...] = ()  # The other antecedents, with their chances.


Resolution = dict[Mention, Link]


def resolve(
    mentions: Sequence[Mention],
    given: Mapping[Mention, Hashable] | None = None,
    seem_people: Mapping[Mention, float] | None = None,
) -> Resolution:
    """`mentions` are in reading order. `seem_people` has log-odds from a translation.

    With `given`, those are the chains, and only the pronouns that they lack are resolved.
    """
    reader = Reader(mentions, given, seem_people or {})
    for mention in mentions:
        reader.read(mention)
    return reader.links


def chains_of(resolution: Resolution) -> list[Referent]:
    """The entities with several mentions, in the order of their first."""
    return [
        entity for entity in dict.fromkeys(link.entity for link in resolution.values()) if entity.mentions[1:]
    ]


class Reader:
    def __init__(
        self,
        mentions: Sequence[Mention],
        given: Mapping[Mention, Hashable] | None,
        seem_people: Mapping[Mention, float],
    ) -> None:
        self.links: Resolution = {}
        self._has_chains, self._seem_people = given is not None, seem_people
        self._known = group_names(mentions) if given is None else _entities_of(given)
        self._by_sentence: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions:
            self._by_sentence[mention.sentence].append(mention)
        self._focus = Focus(self._known)

    def read(self, mention: Mention, link: Link | None = None) -> None:
        link = self.links[mention] = link or self.settled(mention) or self._likeliest(mention)
        entity = link.entity
        if mention not in self._known:
            entity.learn(mention, link.certainty)
        if not entity.mentions and not mention.is_nominal and (odds := self._seem_people.get(mention)):
            entity.weigh(Clue("the translation", odds))
        entity.mentions.append(mention)
        self._focus.add(mention, entity)

    def settled(self, mention: Mention) -> Link | None:
        """None for a mention that takes ranking: a pronoun, or `la actriz`, which may be someone named before."""
        if mention in self._known:
            return Link(self._known[mention])
        if mention.kind == "relative":
            entity = self._focus.governing(mention)
            return Link(entity, _RELATIVE, ((None, 1 - _RELATIVE),)) if entity else Link(Referent())
        if not mention.is_nominal:
            return None
        if self._has_chains:
            return Link(Referent())
        if same := self._focus.with_same_noun(mention):
            return Link(same)
        is_someone = not mention.plural and any(clue.person > 3 for clue in mention.clues[:1])
        is_definite = mention.traits & {"definite", "possessed", "kin"} == {"definite"}
        return None if is_someone and is_definite else Link(Referent())

    def _likeliest(self, mention: Mention) -> Link:
        odds = self._seem_people.get(mention, 0.0)
        liked = {one.entity: math.exp(preferences.preference(one.features)) for one in self.options(mention)}
        weights: dict[Referent | None, float] = defaultdict(float)
        for entity, weight in liked.items():
            for meant, share in self._meant_by(entity, mention):
                weights[meant] += share * weight
        fits = {entity: preferences.agreement(mention, entity, odds) if entity else 1.0 for entity in weights}
        if not (best := max(liked, key=lambda entity: liked[entity] * fits[entity])):
            return Link(Referent())
        total = sum(weights[entity] * fits[entity] for entity in weights)
        chances = {entity: weights[entity] * fits[entity] / total for entity in weights}
        certainty = chances.pop(best)
        return Link(best, certainty, tuple(sorted(chances.items(), key=lambda pair: -pair[1])[:_RIVALS]))

    def _meant_by(self, entity: Referent | None, mention: Mention) -> list[tuple[Referent | None, float]]:
        """An entity that is in focus through a doubtful pronoun passes that doubt on: in part, to later sentences."""
        last = entity.mentions[-1] if entity and entity.mentions else None
        if not last or last.is_nominal or (link := self.links[last]).certainty > 0.999:
            return [(entity, 1.0)]
        certainty = link.certainty if last.sentence == mention.sentence else math.sqrt(link.certainty)
        scale = (1 - certainty) / (1 - link.certainty)
        return [(entity, certainty), *((rival, chance * scale) for rival, chance in link.rivals)]

    def options(self, mention: Mention) -> list[Option]:
        nearest: dict[Referent, tuple[Mention, int]] = {}
        for entity, other, between in (
            *self._focus.recent(mention),
            *self._ahead(mention),
            *self._focus.people(),
        ):
            nearest.setdefault(entity, (other, between))
        subject_of = defaultdict(set)
        for other in self._by_sentence[mention.sentence]:
            if other.role == "subject":
                subject_of[self.links[other].entity if other in self.links else self._known.get(other)].add(
                    other.clause
                )
        options = [Option(None, preferences.of_new_entity(mention, self._seem_people.get(mention, 0.0)))]
        # The `su` of `su socia Ana` is not Ana.
        for other in self._by_sentence[mention.sentence]:
            if mention.kind == "possessive" and other.head == mention.governor and other in self._known:
                nearest.pop(self._known[other], None)
        for entity, place in nearest.items():
            # The `la` of `Ana la vio` is not Ana.
            is_bound = (mention.kind, mention.role) == ("pronoun", "object") and mention.clause in subject_of[
                entity
            ]
            if not is_bound and (mention.kind != "noun" or (entity.is_named and entity.person > 0)):
                options.append(
                    Option(entity, preferences.of_antecedent(mention, entity, *place, subject_of[entity]))
                )
        return options

    def _ahead(self, mention: Mention) -> Iterator[Antecedent]:
        """In `Tras su boda, la actriz…` the subject is yet to come. It gets its entity here."""
        for other in self._by_sentence[mention.sentence]:
            is_subject = other.role == "subject" and other.clause in (mention.clause, mention.outer_clause)
            if not is_subject or other.place <= mention.place or other.head == mention.governor:
                continue
            if other not in self._known and other.is_nominal and not self._has_chains:
                self._known[other] = self._focus.with_same_noun(other) or Referent()
                self._known[other].learn(other)
            if other in self._known and other.kind != "relative":
                yield self._known[other], other, 0


def _entities_of(given: Mapping[Mention, Hashable]) -> dict[Mention, Referent]:
    entities: dict[Hashable, Referent] = defaultdict(Referent)
    for mention, chain in given.items():
        entities[chain].learn(mention)
    return {mention: entities[chain] for mention, chain in given.items()}
