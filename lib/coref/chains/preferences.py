"""How well an entity suits a pronoun as its antecedent: a log-linear model."""

import math

from entaug.lib.coref import fitted
from entaug.lib.coref.chains.referents import Referent, chance
from entaug.lib.coref.mentions.mention import Mention

Features = dict[str, float]

# From `benchmarks.coref_resolver --fit`. One with a kind of mention before it adds to the plain one.
WEIGHTS: Features = fitted.table("chains", "weights")
_MISMATCH = 0.02


def of_new_entity(mention: Mention, seems_person: float) -> Features:
    """A dropped subject often stands for nothing in particular, but seldom if it is someone."""
    found = {
        "new": 1.0,
        "new and impersonal": "impersonal" in mention.traits,
        "new and plural": bool(mention.plural),
        "new and personal": not mention.is_nominal and max(0, 2 * _person(mention, seems_person) - 1),
        "new and feminine": not mention.is_nominal and mention.gender == "f",
    }
    return _by_kind(mention, found)


def _person(mention: Mention, seems_person: float) -> float:
    return chance(mention.person + seems_person)


def of_antecedent(
    mention: Mention, entity: Referent, nearest: Mention, between: int, subject_of: set[int]
) -> Features:
    """`subject_of` has the clauses of the mention's sentence whose subject the entity is."""
    is_ahead, is_near = nearest.place > mention.place, nearest.sentence == mention.sentence
    human = chance(entity.person)
    is_just_before = (
        is_near and nearest.is_nominal and 0 < mention.start - nearest.head - len(nearest.name[1:]) <= 2
    )
    is_outer = mention.outer_clause in subject_of
    found = {
        "ahead": is_ahead and not is_near,
        "same sentence": is_near,
        "sentences": 0 if is_ahead else math.log1p(mention.sentence - nearest.sentence),
        "recency": math.log1p(between),
        "size": math.log1p(len(entity.mentions)),
        "subjects": math.log1p(entity.subjects),
        "subject": nearest.role == "subject",
        "main subject": nearest.role == "subject" and nearest.outer_clause is None,
        "object": nearest.role == "object",
        "genitive": nearest.role == "genitive",
        "pronoun": not nearest.is_nominal and nearest.kind != "relative",
        "possessed": "possessed" in nearest.traits,
        "bare": "bare" in nearest.traits,
        "named": entity.is_named,
        "person": human,
        "own subject": mention.clause in subject_of,
        "outer subject": is_outer,
        "joined subject": is_outer and "joined" in mention.traits,
        "across quotes": is_near and ("quoted" in mention.traits) != ("quoted" in nearest.traits),
        # Whoever is quoted says `I` of themselves.
        "speaker": is_outer and "quoted" in mention.traits - nearest.traits,
        # In `A dice que…, y B cree que…`, B speaks of the same matter, not of A.
        "other speaker": is_near
        and not is_outer
        and "reported" in mention.traits
        and "reporting" in nearest.traits,
        "just before": is_just_before,
        # In `la labor de Ana en su cargo`, Ana is to the noun what a subject is to a verb.
        "subject of the host": is_just_before
        and mention.host is not None
        and mention.host == nearest.host
        and human,
        "impersonal": "impersonal" in nearest.traits and not entity.is_described,
        "never a subject": not entity.subjects,
        # Spanish writes out a subject pronoun where the subject changes.
        "pronoun after dropped": is_near
        and nearest.kind == "dropped"
        and (mention.kind, mention.role) == ("pronoun", "subject"),
        "anonymous": not entity.is_described and entity.person <= 0,
        "dropped before": is_near and nearest.kind == "dropped" and entity.is_described,
    }
    return _by_kind(mention, found)


def _by_kind(mention: Mention, features: Features) -> Features:
    prefixes = ("", f"{mention.kind}: ")
    return {prefix + name: float(value) for name, value in features.items() if value for prefix in prefixes}


def preference(features: Features) -> float:
    return sum(WEIGHTS.get(name, 0.0) * value for name, value in features.items())


def agreement(mention: Mention, entity: Referent, seems_person: float) -> float:
    """How well they agree in number, gender and being a person: 1 if nothing is known. It is not fitted."""
    person = _person(mention, seems_person)
    female = chance(mention.female)
    human, woman = chance(entity.person), chance(entity.female)
    as_person = 2 * (female * woman + (1 - female) * (1 - woman))
    as_person *= min(1.0, 4 * as_person)  # A plain contradiction outweighs any position.
    as_thing = _MISMATCH if mention.gender and entity.gender and mention.gender != entity.gender else 1.0
    fit = 2 * (person * human * as_person + (1 - person) * (1 - human) * as_thing)
    if None not in (mention.plural, entity.plural) and mention.plural != entity.plural:
        fit *= _MISMATCH
    return fit + 1e-6
