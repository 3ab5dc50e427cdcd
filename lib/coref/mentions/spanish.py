"""Finding Spanish mentions of the third person, on a parse in Universal Dependencies."""

import re

from entaug.lib.coref.mentions.mention import Clue, Mention, signed, traits
from entaug.lib.coref.mentions.spanish_agreement import finite_verb
from entaug.lib.coref.mentions.spanish_phrases import TIMES, mention_at, nominal, refers, with_group
from entaug.lib.coref.parsing.syntax import Parse

_PRONOUNS = dict.fromkeys(("él", "ellos", "lo", "los"), "m") | dict.fromkeys(
    ("ella", "ellas", "la", "las"), "f"
)
_PRONOUNS |= {"le": "", "les": ""}
_ENCLITIC = re.compile(r"(?:[aeiáéí]r|ndo)(?:se|me|te|nos)?(l[oae]s?)$")
_RELATIVES = frozenset(("que", "quien", "quienes", "cual", "cuales", "cuyo", "cuya", "cuyos", "cuyas"))
_IMPERSONAL = frozenset(("haber", "llover", "nevar"))


def find_mentions(sentence: Parse, number: int) -> list[Mention]:
    found: list[Mention] = []
    taken: set[int] = set()  # Words that are part of another's name or title.
    for at in sorted(range(len(sentence.words)), key=lambda at: len(list(sentence.upwards(at)))):
        word = sentence[at]
        if _lacks_subject(sentence, at):
            found.append(dropped_subject(sentence, number, at))
        if word.pos in ("NOUN", "PROPN") and at not in taken and refers(sentence, at):
            found += with_group(sentence, nominal(sentence, number, at, taken), taken)
        elif word.lower in ("su", "sus"):
            found.append(mention_at(sentence, number, at, "possessive", governor=word.head))
        elif word.pos == "PRON" and word.lower in _PRONOUNS and word.dep not in ("det", "fixed"):
            found += with_group(sentence, _pronoun(sentence, number, at, word.lower), taken)
        elif word.pos in ("VERB", "AUX") and (clitic := _ENCLITIC.search(word.lower)):
            found.append(_pronoun(sentence, number, at, clitic[1]))
        elif word.pos == "PRON" and word.lower in _RELATIVES:
            clause = next((up for up in sentence.upwards(at) if sentence[up].dep == "acl"), None)
            if clause is not None:
                found.append(mention_at(sentence, number, at, "relative", governor=sentence[clause].head))
    return sorted(found, key=lambda mention: mention.place)


def dropped_subject(sentence: Parse, number: int, clause: int) -> Mention:
    verb = finite_verb(sentence, clause)
    start = verb = clause if verb is None else verb
    while start and sentence[start - 1].lower in ("no", "se", "me", "te", "nos", *_PRONOUNS):
        start -= 1
    own = traits(
        joined=sentence[clause].dep == "conj",
        impersonal=sentence.children(clause, "expl:pass", "expl:impers")
        or sentence[clause].lower.endswith("rse"),
    )
    text, plural = f"∅ {sentence.excerpt(start, verb + 1)}", sentence[verb].plural
    return mention_at(
        sentence,
        number,
        clause,
        "dropped",
        start=start,
        end=start,
        text=text,
        role="subject",
        plural=plural,
        traits=own,
    )


def _lacks_subject(sentence: Parse, at: int) -> bool:
    verb = finite_verb(sentence, at)
    if (
        verb is None
        or sentence.children(at, "nsubj", "csubj")
        or sentence[at].dep in ("flat", "fixed", "case")
    ):
        return False
    # The tagger may take the ending that the first and third persons share for either.
    is_third = "Person=3" in sentence[verb].morph or sentence[verb].lower.endswith(("aba", "ía", "ó"))
    lemma = sentence[at].lemma
    is_impersonal = (
        lemma in _IMPERSONAL
        or sentence[verb].lower == "hay"
        or (lemma == "tratar" and "se" in sentence.child_words(at))
        or (lemma == "hacer" and any(sentence[child].lemma in TIMES for child in sentence.children(at)))
    )
    has_relative = any(
        sentence[child].lower in ("que", "quien") for child in sentence.children(at, "obj", "mark")
    )
    return (
        is_third
        and not is_impersonal
        and not (has_relative and sentence[at].dep == "acl" and not sentence.children(at, "obj"))
    )


def _pronoun(sentence: Parse, number: int, at: int, form: str) -> Mention:
    gender, plural = _PRONOUNS[form], form.endswith("s")
    # After a preposition, or as an object, a pronoun stands for a thing as readily.
    is_clitic = form.startswith("l")  # Never a subject, whatever the parser says.
    person = 3.0 if sentence[at].dep == "nsubj" and not is_clitic else 1.0 if form in ("le", "les") else 0.0
    clue = Clue(sentence[at].text, person, signed(gender, 1.0 if form == "lo" else 4.0))
    role = {"role": "object"} if is_clitic else {}
    return mention_at(sentence, number, at, "pronoun", gender=gender, plural=plural, clues=(clue,), **role)
