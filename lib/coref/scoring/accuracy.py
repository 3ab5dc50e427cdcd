"""APT and ANT: whether a source pronoun or noun has the translation that it has in the reference."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum

from entaug.lib.coref.analysis.projection import Pair
from entaug.lib.coref.mentions.mention import Mention
from entaug.lib.coref.parsing.english_forms import PRONOUNS

OTHER = "OTHER"  # No word in lower case equals it.
# Two words that both translate one mention may differ in case alone: `le gusta`, `he likes`, `it pleases him`.
_EQUIVALENT = [{"he", "him"}, {"she", "her"}, {"they", "them"}, {"we", "us"}, {"i", "me"}]


class Case(IntEnum):
    SAME = 1
    EQUIVALENT = 2
    DIFFERENT = 3
    NONE_IN_CANDIDATE = 4
    NONE_IN_REFERENCE = 5
    NONE_IN_EITHER = 6


_WEIGHTS = {Case.SAME: 1.0, Case.EQUIVALENT: 0.5}


def case(
    reference: Iterable[str],
    candidate: Iterable[str],
    listed: Collection[str] | None = None,
    equivalent: Sequence[set[str]] = (),
    other_equals_other: bool = False,
) -> Case:
    """From the words aligned with one source word. With `listed`, a side that has none of those is OTHER."""
    wanted, given = ({word.lower() for word in side} for side in (reference, candidate))
    if not wanted or not given:
        return Case.NONE_IN_CANDIDATE if wanted else Case.NONE_IN_REFERENCE if given else Case.NONE_IN_EITHER
    if listed is not None:
        wanted, given = ({word for word in side if word in listed} or {OTHER} for side in (wanted, given))
    if (wanted & given) - (set() if other_equals_other else {OTHER}):
        return Case.SAME
    return Case.EQUIVALENT if any(wanted & own and given & own for own in equivalent) else Case.DIFFERENT


def tally(cases: Iterable[Case]) -> tuple[float, int]:
    """The score's numerator and divisor."""
    weights = [_WEIGHTS.get(one, 0.0) for one in cases]
    return sum(weights), len(weights)


def pronoun_cases(mentions: Sequence[Mention], reference: Pair, candidate: Pair) -> Iterator[Case]:
    """Of one sentence. A verb joined to another shares its subject, and English needs no pronoun there."""
    sides = [(pair, pair.slots(mentions)) for pair in (reference, candidate)]
    for mention in mentions:
        if mention.kind in ("pronoun", "possessive", "dropped") and "joined" not in mention.traits:
            wanted, given = (
                [pair.target[slots[mention].at].lower]
                if mention in slots and not slots[mention].is_missing
                else []
                for pair, slots in sides
            )
            yield case(wanted, given, PRONOUNS, _EQUIVALENT)


def noun_cases(reference: Pair, candidate: Pair) -> Iterator[Case]:
    """Of each common noun of the source that the reference translates with a noun. Lemmas are compared."""
    for at, word in enumerate(reference.source.words):
        wanted = [
            reference.target[j].lemma
            for j in reference.aligned(at)
            if reference.target[j].pos in ("NOUN", "PROPN")
        ]
        if word.pos == "NOUN" and wanted:
            yield case(wanted, (candidate.target[j].lemma for j in candidate.aligned(at)))
