"""Finding the English word for a Spanish mention, through word alignments and both parses."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from entaug.lib.coref.mentions import spanish
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.mentions.spanish_phrases import mention_at
from entaug.lib.coref.parsing import english_forms
from entaug.lib.coref.parsing.english_forms import PRONOUNS, SUBJECTS, THIRD_PERSON, case_of, is_expletive
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.models.aligners import Links

_POSSESSIVES = frozenset(("his", "her", "its", "their", "your", "my", "our"))
_RELATIVES = frozenset(("who", "whom", "whose", "which", "that"))


class Counterpart(NamedTuple):
    """The English word that translates a mention."""

    at: int
    is_missing: bool = False  # Then `at` is an English verb with no subject.


class Pair:
    """A source sentence, one translation of it, and their links."""

    def __init__(self, source: Parse, target: Parse, links: Links) -> None:
        self.source, self.target, self.links = source, target, links
        self._forward, self._backward = defaultdict(list), defaultdict(list)
        for i, j in links:
            self._forward[i].append(j)
            self._backward[j].append(i)

    def aligned(self, *words: int) -> list[int]:
        return [j for i in words for j in self._forward.get(i, ())]

    def with_target(self, other: Parse) -> "Pair":
        """A similar translation takes these links over, which spares the aligner an n-best list."""
        old, new = ([word.lower for word in sentence.words] for sentence in (self.target, other))
        moved: dict[int, int] = {}
        for _, start, end, new_start, new_end in difflib.SequenceMatcher(
            None, old, new, autojunk=False
        ).get_opcodes():
            moved.update(zip(reversed(range(start, end)), reversed(range(new_start, new_end)), strict=False))
        return Pair(self.source, other, [(i, moved[j]) for i, j in self.links if j in moved])

    def slots(self, mentions: Iterable[Mention]) -> dict[Mention, Counterpart]:
        """No two mentions get the same word."""
        claimed: dict[int, tuple[Mention, Counterpart]] = {}
        for mention in sorted(mentions, key=lambda m: (m.kind == "dropped", "joined" in m.traits)):
            if slot := next((slot for slot in self._candidates(mention) if slot.at not in claimed), None):
                claimed[slot.at] = mention, slot
        return dict(claimed.values())

    def _candidates(self, mention: Mention) -> Iterator[Counterpart]:
        target, own = self.target, self.aligned(mention.head)
        if mention.kind == "dropped":
            yield from self._subjects(mention)
        elif mention.kind == "possessive":
            possessed = self.aligned(mention.governor) if mention.governor is not None else []
            near = [
                at
                for noun in possessed
                for up in list(target.upwards(noun))[:2]
                for at in target.children(up, "poss")
            ]
            yield from (Counterpart(at) for at in (*own, *near) if target[at].lower in _POSSESSIVES)
        elif mention.kind == "pronoun":
            verbs = self.aligned(self.source[mention.head].head) + own
            relations = (
                SUBJECTS
                if mention.role == "subject"
                else ("dobj", "dative")
                if mention.role == "object"
                else ("-",)
            )
            near = [at for verb in verbs for at in target.children(verb, *relations)]
            # `La eligieron` may be `she was elected`, but the `he` of `la ha tocado` is not its `la`.
            word = self.source[mention.head]
            verbs = [word.head, *self.source.children(word.head, "aux")]
            if word.lower in ("lo", "la") and not any(self.source[at].plural for at in verbs):
                own = [at for at in own if target[at].dep != "nsubj"]
            yield from (Counterpart(at) for at in (*own, *near) if target[at].lower in PRONOUNS)
        elif mention.kind == "relative":
            yield from (Counterpart(at) for at in own if target[at].lower in _RELATIVES)
        else:
            words = [i for i in range(mention.start, mention.end) if self.source[i].lower in mention.name]
            if nouns := [at for at in own + self.aligned(*words) if target[at].pos in ("NOUN", "PROPN")]:
                yield Counterpart(target.top(nouns))

    def _subjects(self, mention: Mention) -> Iterator[Counterpart]:
        source, target = self.source, self.target
        verbs = sorted([mention.head, *source.children(mention.head, "aux", "aux:pass", "cop")])
        clauses = []
        for word in self.aligned(*verbs):
            # `Pudo ganar` is `was able to win`: the subject may be that of a verb above.
            for at in target.upwards(word):
                if target.children(at, *SUBJECTS) or (
                    target[at].dep not in ("aux", "auxpass")
                    and english_forms.finite_verb(target, at) is not None
                ):
                    clauses.append(at)
                    break
                if target[at].dep not in ("aux", "auxpass", "xcomp", "acomp", "attr", "oprd", "prt", "dobj"):
                    break
        subjects = [at for clause in clauses for at in target.children(clause, *SUBJECTS)]
        own = [at for at in self.aligned(*range(mention.start, verbs[0] + 1)) if target[at].dep in SUBJECTS]
        yield from (Counterpart(at) for at in (*subjects, *own) if target[at].lower in PRONOUNS)
        for clause in clauses[:1]:
            # The parser takes the `that` of `said that seems` for a subject.
            is_that = [
                target[at].lower == "that"
                and any(source[i].pos == "SCONJ" for i in self._backward.get(at, ()))
                for at in subjects
            ]
            verb = english_forms.finite_verb(target, clause)
            if (
                all(is_that)
                and verb is not None
                and target[clause].dep != "conj"
                and "joined" not in mention.traits
                and _could_take_subject(target, verb)
            ):
                yield Counterpart(verb, is_missing=True)

    def implied(self, number: int, claimed: Iterable[Counterpart]) -> dict[Mention, Counterpart]:
        """Mentions for the pronouns that English adds, as in `con el padre`: `with his father`."""
        found, taken = {}, {slot.at for slot in claimed}
        for at, word in enumerate(self.target.words):
            if (
                THIRD_PERSON.get(word.lower) not in ("he", "she")
                or at in taken
                or is_expletive(self.target, at)
            ):
                continue
            anchors = (
                self._backward[up] for up in list(self.target.upwards(at))[1:4] if self._backward.get(up)
            )
            linked = sorted({i for i, _ in self.links})  # Failing all else, the main clause.
            if not (words := next(anchors, None) or self._backward.get(at) or linked):
                continue
            anchor, case = self.source.top(words), case_of(self.target, at)
            if case == "subject":
                clause = (
                    self.source[anchor].head
                    if self.source[anchor].dep in ("aux", "aux:pass", "cop")
                    else anchor
                )
                mention = replace(spanish.dropped_subject(self.source, number, clause), plural=False)
            else:
                role = "object" if case == "object" else "other"
                mention = mention_at(
                    self.source,
                    number,
                    anchor,
                    "pronoun" if case == "object" else "possessive",
                    role=role,
                    governor=anchor,
                    end=anchor,
                    plural=False,
                    text=f"∅ {self.source[anchor].text}",
                )
            found[mention] = Counterpart(at)
        return found


def _could_take_subject(sentence: Parse, verb: int) -> bool:
    """The parser misses a distant subject. So a conjunction must lead the verb, or no likely subject precede it."""
    before = [word for word in sentence.words[:verb] if word.pos != "ADV" and word.text not in "\"“‘'"]
    if before and (before[-1].pos == "SCONJ" or before[-1].lower == "that"):
        return True
    return not any(
        word.pos in ("PROPN", "PRON", "NOUN")
        and word.dep != "pobj"
        and not word.text.isdigit()
        and word.entity != "DATE"
        for word in before
    )
