"""The terms in which a language says whether a name fits a place in a sentence."""

from collections import defaultdict
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from entaug.lib.text.view import folded

MIXED = "mixed"
# Votes for a name of common words whose use the corpus does not show: the Magic Wand. See swaps/guesses.py.
DESCRIBED, TITLE = "described:yes", "described:title"


class Pass(StrEnum):
    """Why a host was passed over."""

    ALREADY_THERE = "already_holds_the_name"
    REPEATED = "name_repeated"
    LONGER_NAME = "inside_a_longer_name"
    EXPLAINED = "name_explained_in_brackets"
    MODIFIER = "name_used_as_a_modifier"
    ARTICLE = "article_or_preposition"
    AGREEMENT = "number_or_gender_agreement"
    FORM = "case_or_form_not_sure"
    PRONOUN = "he_or_she"
    PUNCTUATION = "capital_or_full_stop"
    MARKUP = "markup_inside_the_name"
    EXCLUDED = "matches_an_excluded_file"
    DUPLICATE = "duplicate_pair"
    OVERUSED = "host_used_too_often"


class Inflection(NamedTuple):
    """A name's forms in a language that has several."""

    forms: Mapping[str, str] = {}  # Those that are sure, by the case or the use that calls for them.
    cases: Mapping[str, frozenset[str]] = {}  # The cases that each form may be in, by its `form_key`.
    agreement: str = ""  # Its gender or "pl", in the language's own terms. Empty if it is not sure.


class Habit(NamedTuple):
    """How the corpus uses a name in one language. An empty value is unknown."""

    article: str = ""  # "none", or the definite article that it takes.
    number: str = ""
    gender: str = ""  # Of a person.
    vowel: str = ""  # "yes" if it takes "an", or elides.
    locative: str = ""  # The words for "in" before it.
    leads: frozenset[str] = frozenset()  # The kinds of word that were seen before it.
    cuts: str = ""  # In tokenized text: after how many of its characters each token ends, as "2,3,6".
    inflection: Inflection = Inflection()


class Name(NamedTuple):
    text: str
    tag: str
    habit: Habit
    is_borrower: bool = False  # It may be of another kind than the name that it replaces.


class Slot(NamedTuple):
    """The characters that a swap may rewrite: the name, and the words around it that depend on it."""

    start: int
    end: int
    kind: str = ""  # In the language's own terms.
    lead: str = ""  # What stands between `start` and the name.
    trail: str = ""  # What stands between the name and `end`.
    opens: bool = False  # It starts a sentence.
    agrees: bool = False  # Other words may agree with it.
    tokenized: bool = False
    cases: frozenset[str] = frozenset()  # Those that the old name may be in.
    role: str = ""  # Of the name on the pair's other side. See Language.role.


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    def apply(self, sentence: str) -> str:
        return sentence[: self.start] + self.text + sentence[self.end :]


def values_of(votes: Mapping[str, int], trait: str) -> dict[str, int]:
    return {vote[len(trait) + 1 :]: n for vote, n in votes.items() if vote.startswith(f"{trait}:")}


def majority(values: Mapping[str, int], share: float, least: int = 1) -> str:
    total = sum(values.values())
    if total < least:
        return ""
    value = max(sorted(values), key=values.__getitem__)
    return value if values[value] >= share * total else MIXED


def habit_from(votes: Mapping[str, int]) -> Habit:
    if not votes:
        return Habit()
    traits: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for vote, n in votes.items():
        trait, _, value = vote.partition(":")
        traits[trait][value] = n
    gender = majority(traits["gender"], 0.8, least=2)  # One pronoun may be someone else's.
    return Habit(
        article=majority(traits["article"], 0.5),
        number=majority(traits["number"], 0.6),
        gender="" if gender == MIXED else gender,
        vowel=majority(traits["vowel"], 0.6),
        locative=majority(traits["locative"], 0.5),
        leads=frozenset(traits["lead"]),
        cuts=majority(traits["cuts"], 0),
    )


Sightings = Mapping[tuple[str, str], int]  # How often each form of a name had each use.
_SPACE = "\u2423"  # Votes have spaces between them, so none inside.


def form_vote(form: str, use: str) -> str:
    return f" form:{_SPACE.join(form.split())}|{use}"


def sightings_in(votes: Mapping[str, int]) -> Sightings:
    parts = ((vote.rpartition("|"), n) for vote, n in values_of(votes, "form").items())
    return {(form.replace(_SPACE, " "), use): n for (form, _, use), n in parts}


def form_key(form: str) -> str:
    """The same for a form however a tokenizer has cut it."""
    return folded(form).replace(" ", "")
