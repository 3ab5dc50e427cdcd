"""Which entities a reader has in mind at some point of a document: a bounded number of them."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping

from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.mentions.mention import Mention

_RECENT_MENTIONS, _RECENT_SENTENCES, _NOUN_SENTENCES = 40, 3, 12
_PEOPLE = 3
Antecedent = tuple[Referent, Mention, int]  # With its nearest mention, and how many others lie between.


class Focus:
    def __init__(self, known: Mapping[Mention, Referent]) -> None:
        """`known` has the mentions whose entities are settled beforehand, such as names."""
        self._first: dict[Referent, Mention] = {}
        for mention in sorted(known, key=lambda mention: mention.place):
            self._first.setdefault(known[mention], mention)
        people = [entity for entity in self._first if entity.person > 0 and entity.subjects]
        self._protagonists = sorted(people, key=lambda entity: -entity.subjects)[:_PEOPLE]
        self._last_people: deque[Referent] = deque(maxlen=_PEOPLE)
        self._recent: deque[tuple[Mention, Referent]] = deque(maxlen=_RECENT_MENTIONS)
        self._by_noun: dict[str, deque[tuple[Mention, Referent]]] = defaultdict(lambda: deque(maxlen=8))

    def add(self, mention: Mention, entity: Referent) -> None:
        self._recent.appendleft((mention, entity))
        if mention.noun:
            self._by_noun[mention.noun].appendleft((mention, entity))
        if mention.role == "subject" and entity.person > 0 and entity not in self._last_people:
            self._last_people.append(entity)

    def governing(self, relative: Mention) -> Referent | None:
        return next((entity for other, entity in self._recent if _governs(other, relative)), None)

    def with_same_noun(self, mention: Mention) -> Referent | None:
        """`El partido` takes up `un partido político`, and `el partido de tenis` does not."""
        if "definite" not in mention.traits or "possessed" in mention.traits:
            return None
        for other, entity in self._by_noun[mention.noun]:
            is_recent = mention.sentence - other.sentence <= _NOUN_SENTENCES and not _contains(other, mention)
            if is_recent and mention.modifiers <= other.modifiers and mention.female * entity.female >= 0:
                return entity
        return None

    def recent(self, mention: Mention) -> Iterator[Antecedent]:
        """The nearest first."""
        for between, (other, entity) in enumerate(self._recent):
            # A phrase is not the owner of its own head, nor is `Ana y sus hijos` the owner of the children.
            is_possessed = _governs(other, mention) or ("group" in other.traits and _contains(other, mention))
            if mention.sentence - other.sentence <= _RECENT_SENTENCES and not is_possessed:
                yield entity, other, between

    def people(self) -> Iterator[Antecedent]:
        """The latest and the main people stay in mind, however far away they are."""
        for entity in (*self._last_people, *self._protagonists):
            yield (
                entity,
                entity.mentions[-1] if entity.mentions else self._first[entity],
                _RECENT_MENTIONS // 2,
            )


def _governs(noun: Mention, pronoun: Mention) -> bool:
    return noun.is_nominal and (noun.sentence, noun.head) == (pronoun.sentence, pronoun.governor)


def _contains(outer: Mention, inner: Mention) -> bool:
    return outer.sentence == inner.sentence and outer.start <= inner.head < outer.end
