"""A mention, and what each language's finder shares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from entaug.lib.coref.parsing.first_names import is_listed
from entaug.lib.coref.parsing.syntax import Parse

Kind = Literal["name", "noun", "pronoun", "possessive", "dropped", "relative"]
Role = Literal["subject", "object", "genitive", "other"]


class Clue(NamedTuple):
    """What some words tell about an entity, in log-odds."""

    words: str
    person: float = 0.0
    female: float = 0.0  # If it is a person.


@dataclass(frozen=True, eq=False)
class Mention:
    sentence: int
    start: int  # In words. A dropped subject has none, and stands before its verb.
    end: int
    head: int  # For a dropped subject, the head of its clause.
    kind: Kind
    text: str
    role: Role = "other"
    clause: int = 0  # The head of the finite clause around it.
    outer_clause: int | None = None  # The head of the clause which that one depends on, or is joined to.
    governor: int | None = None  # The noun that a possessive or a relative pronoun belongs to.
    host: int | None = None  # The noun on which its phrase, or the phrase that it possesses, depends.
    plural: bool | None = None
    gender: str = ""  # Grammatical.
    clues: tuple[Clue, ...] = ()
    name: tuple[str, ...] = ()  # In lower case.
    noun: str = ""  # In lower case.
    modifiers: frozenset[str] = frozenset()
    # Of: definite, bare, possessed, kin, group, quoted, reported, reporting, joined, impersonal, introduced.
    traits: frozenset[str] = frozenset()

    @property
    def is_nominal(self) -> bool:
        return self.kind in ("name", "noun")

    @property
    def person(self) -> float:
        return sum(clue.person for clue in self.clues)

    @property
    def female(self) -> float:
        return sum(clue.female for clue in self.clues)

    @property
    def place(self) -> tuple[int, int, int]:
        """Sorts a document's mentions in reading order."""
        return self.sentence, self.start if self.kind == "dropped" else self.head, self.start - self.end

    def characters(self, sentence: Parse) -> tuple[int, int]:
        """Where `text` stands: the name, or the phrase up to its head. Without words, where the mention would be."""
        start = sentence[self.start].start
        if self.start == self.end:
            return start, start
        start = sentence.text.index(self.text, start)
        return start, start + len(self.text)


def signed(sex: str, strength: float) -> float:
    return {"f": strength, "m": -strength}.get(sex, 0.0)


def traits(**present: object) -> frozenset[str]:
    return frozenset(name for name, value in present.items() if value)


def phrase(sentence: Parse, head: int, *left_out: str) -> tuple[int, int]:
    """The words that depend on `head`, but for some relations and for the punctuation at either end."""
    parts = [child for child in sentence.children(head) if sentence[child].dep not in left_out]
    words = [head, *(at for part in parts for at in sentence.subtree(part) if sentence[at].pos != "PUNCT")]
    return min(words), max(words) + 1


def name_clue(sentence: Parse, name: Sequence[int], has_title: bool, has_article: bool) -> Clue:
    """A name alone is mostly a surname, which tells no sex."""
    first = sentence[name[0]]
    listed, is_person = is_listed(first.text), any(sentence[at].entity in ("PER", "PERSON") for at in name)
    text = sentence.excerpt(name[0], name[-1] + 1)
    is_whole_quote = all(sentence.quoted[at] for at in name) and not sentence.quoted[max(0, name[0] - 2)]
    if has_title:
        person = 2.0
    elif has_article or first.text.isupper() or (is_whole_quote and name[0] > 1):
        person = -1.0 if is_person else -3.0
    elif is_person:
        person = 4.0 if listed else 2.5 if len(name) > 1 else 1.5
    elif listed and len(name) > 1:
        person = 1.0
    else:
        is_place = first.entity in ("LOC", "GPE") and not first.dep.startswith(
            "nsubj"
        )  # Zamora is a surname too.
        person = -3.0 if is_place else -1.0
    return Clue(text, person, first.female * (1 if len(name) > 1 else 0.7 if listed else 0.25))


def by_sentence(mentions: Iterable[Mention], sentences: int) -> list[list[Mention]]:
    grouped: list[list[Mention]] = [[] for _ in range(sentences)]
    for mention in mentions:
        grouped[mention.sentence].append(mention)
    return grouped
