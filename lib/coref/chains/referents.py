"""An entity: the mentions of a chain, and what they tell about it."""

import math
from collections import defaultdict
from collections.abc import Sequence

from entaug.lib.coref.mentions.mention import Clue, Mention
from entaug.lib.coref.parsing.first_names import is_listed
from entaug.lib.languages.people import EPICENE

_SUREST = 6.0  # In log-odds. The parser errs too often for more.
_COLLECTIVE = 0.15  # How often English says `they` for a firm or a team.


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(-_SUREST, min(_SUREST, log_odds))))


def readings(person: float, female: float, plural: bool | None) -> dict[str, float]:
    """The chance of each English pronoun, from log-odds."""
    if plural:
        return {"he": 0.001, "she": 0.001, "it": 0.038, "they": 0.96}
    human, woman = chance(person), chance(female)
    thing = 1 - human
    return {
        "he": human * (1 - woman),
        "she": human * woman,
        "it": thing * (1 - _COLLECTIVE),
        "they": thing * _COLLECTIVE,
    }


class Referent:
    def __init__(self) -> None:
        self.mentions: list[Mention] = []  # Those read so far.
        self.person = self.female = 0.0
        self.plural: bool | None = None
        self.gender = ""
        self.is_named = self.is_described = self.is_kin = self.is_named_as_subject = False
        self.subjects = (
            0  # How many of its names in the whole document, and of its other mentions so far, are subjects.
        )
        self.described_as_person = 0.0  # In log-odds, by its names and nouns alone.
        self.described_in: dict[int, set[int]] = {}  # The clauses that have those, by sentence.
        self._is_epicene = False
        self._clues: dict[str, Clue] = {}

    def keep(self, mentions: list[Mention]) -> None:
        """Gives up its other mentions, and what they told."""
        self.mentions, self._clues, self.person, self.female = mentions, {}, 0.0, 0.0
        for clue in (clue for mention in mentions for clue in mention.clues):
            self.weigh(clue)

    def learn(self, mention: Mention, certainty: float = 1.0) -> None:
        self.is_named |= bool(mention.name)
        self.is_kin |= "kin" in mention.traits and "possessed" in mention.traits
        self.subjects += mention.role == "subject"
        self.is_named_as_subject |= mention.is_nominal and mention.role == "subject"
        if self.plural is None:
            self.plural = mention.plural
        if mention.is_nominal:
            self.gender, self.is_described = mention.gender or self.gender, True
            self._is_epicene = mention.noun in EPICENE and not self.is_named
            self.described_as_person += mention.person
            self.described_in.setdefault(mention.sentence, set()).add(mention.clause)
        for clue in mention.clues:
            self.weigh(Clue(clue.words, clue.person * certainty, clue.female * certainty))

    def weigh(self, clue: Clue) -> None:
        """The same words count once, where they were surest."""
        if self._is_epicene and clue.person <= 0:  # `La víctima fue operada` may be a man.
            clue = clue._replace(female=0.0)
        old = self._clues.get(clue.words.lower(), Clue(""))
        if clue.person + abs(clue.female) > old.person + abs(old.female) or not old.words:
            self._clues[clue.words.lower()] = clue
            self.person += clue.person - old.person
            self.female += clue.female - old.female

    @property
    def readings(self) -> dict[str, float]:
        return readings(self.person, self.female, self.plural)

    def against(self, reading: str) -> float:
        """The log-odds of the clues that speak for the other sex."""
        sign = 1 if reading == "he" else -1
        return sum(max(0.0, sign * clue.female) for clue in self._clues.values())

    def evidence(self, reading: str) -> list[str]:
        """The words that speak most for a reading."""
        strengths = {
            clue.words: {"she": clue.female, "he": -clue.female, "it": -clue.person}.get(reading, 0.0)
            for clue in self._clues.values()
        }
        return sorted((words for words in strengths if strengths[words] >= 1), key=lambda w: -strengths[w])[
            :3
        ]


def group_names(mentions: Sequence[Mention]) -> dict[Mention, Referent]:
    """Equal names are one entity, and so are a person's full name and its parts, wherever they stand."""
    by_name: dict[tuple[str, ...], list[Mention]] = defaultdict(list)
    for mention in mentions:
        if mention.name:
            by_name[mention.name].append(mention)
    bearers: dict[str, list[tuple[Mention, Referent]]] = defaultdict(list)  # By each word of a full name.
    found = {}
    for name, own in sorted(by_name.items(), key=lambda item: -len(item[0])):
        known = [(full, entity) for full, entity in bearers[name[0]][:20] if _shortens(own, full, entity)]
        entity = max((entity for _, entity in known), key=lambda one: one.subjects, default=Referent())
        for mention in own:
            entity.learn(mention)
            found[mention] = entity
        if (
            len({full.female > 0 for _, full in known}) > 1
        ):  # A couple with one surname: who is meant is open.
            for _, relative in known:
                relative.female /= 4
        if not known and len(name) > 1 and entity.person > 0:
            for word in name:
                bearers[word].append((own[0], entity))
    return found


def _shortens(short: Sequence[Mention], full: Mention, entity: Referent) -> bool:
    name = short[0].name
    if (
        not set(name) <= set(full.name)
        or max((mention.female for mention in short), key=abs) * entity.female < -6
    ):
        return False
    if name[0] == full.name[0]:
        return len(name) > 1 or short[0].person > -2 or is_listed(name[0])
    # The Smith of a text is not `his wife Mary Smith`, who comes up later and in passing.
    comes_first = short[0].place < full.place and not entity.subjects
    return not entity.is_kin and not comes_first
