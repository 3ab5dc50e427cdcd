"""The built-in resolver: names by their words, noun phrases by their heads, pronouns by ranking.

It reads a document once and weighs a bounded number of antecedents, so its time is linear.
"""

import heapq
import math
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from entaug.lib.coref import preferences
from entaug.lib.coref.entities import Entity, group_names
from entaug.lib.coref.mentions import Clue, Mention
from entaug.lib.coref.preferences import Features

_RECENT_MENTIONS, _RECENT_SENTENCES, _NOUN_SENTENCES = 40, 3, 12
_PROTAGONISTS, _RIVALS = 3, 12


class Option(NamedTuple):
    entity: Entity | None  # None stands for a new one.
    features: Features
    agreement: float


class Link(NamedTuple):
    entity: Entity
    certainty: float = 1.0
    rivals: tuple[tuple[Entity | None, float], ...] = ()  # The other antecedents, with their chances.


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


def chains_of(resolution: Resolution) -> list[Entity]:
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
        self._first: dict[Entity, Mention] = {}
        for mention in mentions:
            self._by_sentence[mention.sentence].append(mention)
            if mention in self._known:
                self._first.setdefault(self._known[mention], mention)
        people = [entity for entity in self._first if entity.person > 0 and entity.subjects]
        self._protagonists = sorted(people, key=lambda entity: -entity.subjects)[:_PROTAGONISTS]
        self._recent: deque[Mention] = deque(maxlen=_RECENT_MENTIONS)
        self._last_people: deque[Entity] = deque(maxlen=_PROTAGONISTS)
        self._by_noun: dict[str, deque[Mention]] = defaultdict(lambda: deque(maxlen=8))

    def read(self, mention: Mention, link: Link | None = None) -> None:
        link = self.links[mention] = link or self._link(mention)
        entity = link.entity
        if mention not in self._known:
            entity.learn(mention, link.certainty)
        if not entity.mentions and not mention.is_nominal and (odds := self._seem_people.get(mention)):
            entity.weigh(Clue("the translation", odds))
        entity.mentions.append(mention)
        self._recent.append(mention)
        if mention.noun:
            self._by_noun[mention.noun].append(mention)
        if mention.role == "subject" and entity.person > 0 and entity not in self._last_people:
            self._last_people.append(entity)

    def _link(self, mention: Mention) -> Link:
        if mention in self._known:
            return Link(self._known[mention])
        if self._has_chains and mention.is_nominal:
            return Link(Entity())
        if mention.kind == "relative":
            heads = (other for other in reversed(self._recent) if other.sentence == mention.sentence)
            found = next(
                (other for other in heads if other.head == mention.governor and other.is_nominal), None
            )
            # The parser often hangs a relative clause on the wrong noun.
            return Link(self.links[found].entity, 0.8, ((None, 0.2),)) if found else Link(Entity())
        if mention.is_nominal and (same := self._same_noun(mention)):
            return Link(same)
        if not is_ranked(mention):
            return Link(Entity())
        return self._likeliest(mention)

    def _likeliest(self, mention: Mention) -> Link:
        options = self.options(mention)
        weights = [math.exp(preferences.preference(one.features) + one.agreement) for one in options]
        best, total = options[weights.index(max(weights))].entity, sum(weights)
        if not best:
            return Link(Entity())
        chances: dict[Entity | None, float] = defaultdict(float)
        for (entity, _, _), weight in zip(options, weights, strict=True):
            # A `su` that follows a doubtful subject in its sentence is as doubtful.
            last = entity.mentions[-1] if entity and entity.mentions else mention
            before = (
                self.links.get(last) if last.sentence == mention.sentence and last.kind == "dropped" else None
            )
            for own, share in ((entity, before.certainty), *before.rivals) if before else ((entity, 1.0),):
                chances[own] += share * weight / total
        return Link(
            best, chances.pop(best), tuple(heapq.nlargest(_RIVALS, chances.items(), lambda item: item[1]))
        )

    def _same_noun(self, mention: Mention) -> Entity | None:
        if "definite" not in mention.traits or "possessed" in mention.traits:
            return None
        for other in reversed(self._by_noun[mention.noun]):
            is_recent = mention.sentence - other.sentence <= _NOUN_SENTENCES
            if is_recent and mention.modifiers <= other.modifiers and not _contains(other, mention):
                entity = self.links[other].entity
                if sum(clue.female for clue in mention.clues) * entity.female >= 0:
                    return entity
        return None

    def options(self, mention: Mention) -> list[Option]:
        subject_of = defaultdict(set)
        for other in self._by_sentence[mention.sentence]:
            if other.role == "subject" and (entity := self._entity_so_far(other)):
                subject_of[entity].add(other.clause)
        odds = self._seem_people.get(mention, 0.0)
        options = [Option(None, preferences.of_new_entity(mention, odds), 0.0)]
        for entity, (nearest, between) in dict(reversed(list(self._antecedents(mention)))).items():
            # The `la` of `Ana la vio` is not Ana.
            is_bound = mention.role == "object" and mention.kind == "pronoun"
            if is_bound and mention.clause in subject_of[entity]:
                continue
            if mention.kind != "noun" or (entity.is_named and entity.person > 0):
                features = preferences.of_antecedent(mention, entity, nearest, between, subject_of[entity])
                options.append(Option(entity, features, preferences.agreement(mention, entity, odds)))
        return options

    def _entity_so_far(self, mention: Mention) -> Entity | None:
        return self.links[mention].entity if mention in self.links else self._known.get(mention)

    def _antecedents(self, mention: Mention) -> Iterator[tuple[Entity, tuple[Mention, int]]]:
        """Each with a mention of it, and how many others lie between. The nearest comes first."""
        for between, other in enumerate(reversed(self._recent)):
            # A phrase is not the owner of its own head, nor is `Ana y sus hijos` the owner of the children.
            is_possessed = (
                other.sentence == mention.sentence
                and other.is_nominal
                and (
                    other.head == mention.governor or (_contains(other, mention) and "group" in other.traits)
                )
            )
            if mention.sentence - other.sentence <= _RECENT_SENTENCES and not is_possessed:
                yield self.links[other].entity, (other, between)
        for other in self._by_sentence[mention.sentence]:
            # `Tras su boda, la actriz…`: the subject is yet to come.
            is_ahead = (
                other.place > mention.place and other.role == "subject" and other.head != mention.governor
            )
            if (
                is_ahead
                and other.clause in (mention.clause, mention.outer_clause)
                and other.kind != "relative"
            ):
                if other not in self._known and not self._has_chains and other.is_nominal:
                    self._known[other] = self._same_noun(other) or Entity()
                    self._known[other].learn(other)
                if other in self._known:
                    yield self._known[other], (other, 0)
        for entity in (*self._last_people, *self._protagonists):
            yield (
                entity,
                (entity.mentions[-1] if entity.mentions else self._first[entity], _RECENT_MENTIONS // 2),
            )


def is_ranked(mention: Mention) -> bool:
    """Pronouns, and `la actriz`, which may be someone named before."""
    if not mention.is_nominal:
        return mention.kind != "relative"
    is_someone = not mention.plural and any(clue.person > 3 for clue in mention.clues[:1])
    return (
        mention.kind == "noun"
        and is_someone
        and mention.traits & {"definite", "possessed", "kin"} == {"definite"}
    )


def _contains(outer: Mention, inner: Mention) -> bool:
    return outer.sentence == inner.sentence and outer.start <= inner.head < outer.end


def _entities_of(given: Mapping[Mention, Hashable]) -> dict[Mention, Entity]:
    entities: dict[Hashable, Entity] = defaultdict(Entity)
    for mention, chain in given.items():
        entities[chain].learn(mention)
    return {mention: entities[chain] for mention, chain in given.items()}
