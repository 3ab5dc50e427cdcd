"""Whether the source allows the system's own reading of a pronoun, which is then no error to repair."""

from collections.abc import Collection, Sequence

from entaug.lib.coref.chains.referents import Referent
from entaug.lib.coref.chains.resolver import Resolution
from entaug.lib.coref.mentions.mention import Mention, by_sentence
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.coref.repair.slots import PronounSlot

_SENTENCES = 2  # How far back a reader looks for an antecedent.
_POSSIBLE = 0.3  # The chance of a reading from which an entity can have it.
_RIVAL = 0.1  # The chance from which a thing is a serious antecedent of a subject.
_OWN = 2.0  # The log-odds from which a mention's own words show its sex.
_BOUND = (("por", "su", "parte"), ("a", "su", "vez"))  # Their `su` is always the subject's.


class Allowance:
    def __init__(
        self,
        links: Resolution,
        sentences: Sequence[Parse],
        slots: Sequence[PronounSlot],
        given: Collection[Mention],
        main: Referent | None,
    ) -> None:
        self._given, self._main = given, main
        self._words = {slot.mention: slot.old for slot in slots}
        self._links, self._sentences = links, sentences
        self._mentions = by_sentence(links, len(sentences))

    def in_sentence(self, slot: PronounSlot, entity: Referent) -> bool:
        """The system saw someone or something that its word suits: `habló con el juez de su sentencia`."""
        if self._is_settled(slot):
            return False
        mention, verb = slot.mention, slot.sentence[slot.sentence[slot.at].head]
        if slot.old == "it" and slot.case == "subject" and verb.lemma == "be":
            return True  # `Es inútil` need not be about anyone.
        if slot.old == "they" and entity.person > 0:
            return True  # `Su` is also `their`, and English says `they` of one person too.
        near = self._mentions[mention.sentence]
        if slot.case == "subject":
            near = [
                m
                for m in near
                if m.head < mention.start and m.clause != mention.clause and self._is_prominent(m)
            ]
        return self.has_recipient(slot, entity) or any(self._suits(m, slot, entity) for m in near)

    def before(self, slot: PronounSlot, entity: Referent, goes_on: bool) -> bool:
        """After `Elena habló de su padre`, a `he` may well mean him."""
        if self._is_settled(slot):
            return False
        number = slot.mention.sentence
        if slot.case == "subject":
            earlier: list[Mention] = []  # Back to the last sentence that has the entity.
            for own in reversed(self._mentions[max(0, number - _SENTENCES) : number]):
                earlier += filter(self._is_prominent, own)
                if any(
                    self._links[m].entity is entity and (m.is_nominal or self._words.get(m) in ("he", "she"))
                    for m in own
                ):
                    break
        else:
            earlier = [m for own in self._mentions[max(0, number - _SENTENCES) : number] for m in own]
        return goes_on or any(self._suits(m, slot, entity) for m in earlier)

    def has_recipient(self, slot: PronounSlot, entity: Referent) -> bool:
        """In `le devolvió su dinero` the money may be the subject's or the other's, whatever the chain says."""
        mention, sentence = slot.mention, self._sentences[slot.mention.sentence]
        if mention.kind != "possessive" or self._is_settled(slot):
            return False
        for other in self._mentions[mention.sentence]:
            own = self._links[other].entity
            if (
                other.clause != mention.clause
                or own is entity
                or other.plural
                or other.head == mention.governor
            ):
                continue
            if other.kind == "pronoun" and sentence[other.head].lower == "le":
                return True
            if sentence.child_words(other.head, "case") & {"a", "al"} and self._suits(other, slot, entity):
                return True
        return False

    def _suits(self, other: Mention, slot: PronounSlot, entity: Referent) -> bool:
        mention, own = slot.mention, self._links[other].entity
        is_possessed = (other.sentence, other.head) == (mention.sentence, mention.governor)
        if own is entity or is_possessed or slot.old not in own.readings:
            return False
        if slot.old in ("he", "she") and self._words.get(other) == slot.old:
            return other.kind == "pronoun" or other.sentence < mention.sentence or own is self._main
        if not (own.is_described or abs(other.female) >= _OWN) or own.readings[slot.old] < _POSSIBLE:
            return False
        if slot.old in ("he", "she"):
            # The tagger takes many a capitalized word for a name. `Trabajó de camarero` brings in no one.
            markers = self._sentences[other.sentence].child_words(other.head, "case")
            takes_part = other.role in ("subject", "object") or bool(markers & {"a", "con", "de", "por"})
            return own.person > (0 if takes_part else _OWN) and "bare" not in other.traits
        # Things are everywhere, so one must also stand where an antecedent does.
        if slot.case == "subject":
            return other.role == "subject" or dict(slot.link.rivals).get(own, 0.0) >= _RIVAL
        return other.place < mention.place or other.role == "subject"

    def _is_prominent(self, mention: Mention) -> bool:
        """A subject may take up the painter of `escribió la vida de Goya`, but hardly of `vive en la casa de Goya`."""
        if mention.role != "genitive" or "possessed" in mention.traits or mention.host is None:
            return True
        return self._sentences[mention.sentence][mention.host].dep in ("nsubj", "obj")

    def _is_settled(self, slot: PronounSlot) -> bool:
        return slot.mention in self._given or is_ruled_out(slot) or self.is_bound(slot)

    def is_bound(self, slot: PronounSlot) -> bool:
        """The pronoun stands for the subject of its clause, or of its noun: `la labor de Ruiz en su cargo`."""
        mention, words = slot.mention, self._sentences[slot.mention.sentence].words
        around = tuple(word.lower for word in words[max(0, mention.head - 1) : mention.head + 2])
        if mention.kind != "possessive":
            return slot.case == "reflexive"
        # Where that name shows its sex, the system has seen it and chosen the other.
        return around in _BOUND or any(
            other.name
            and other.host is not None
            and (other.host, self._links[other].entity) == (mention.host, slot.link.entity)
            and 0 < mention.head - other.head - len(other.name[1:]) <= 2
            and abs(other.female) < _OWN
            for other in self._mentions[mention.sentence]
        )


def is_ruled_out(slot: PronounSlot) -> bool:
    """The mention's own words contradict the system's: `fue elegida` is no `he`, and `están` no `it`."""
    mention = slot.mention
    if mention.plural:
        return slot.old in ("he", "she")
    return {"he": mention.female >= _OWN, "she": mention.female <= -_OWN, "it": mention.person > _OWN}.get(
        slot.old, False
    )
