"""English pronouns, and the verbs that agree with them."""

import re
from collections.abc import Iterator

from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.text.words import word_set

CASES = ("subject", "object", "possessive", "independent", "reflexive", "relative")
# A chain has one reading, which fixes the form of each of its pronouns.
FORMS = {
    "he": ("he", "him", "his", "his", "himself", "who"),
    "she": ("she", "her", "her", "hers", "herself", "who"),
    "it": ("it", "it", "its", "its", "itself", "which"),
    "they": ("they", "them", "their", "theirs", "themselves", ""),
}
THIRD_PERSON = {form: reading for reading, forms in FORMS.items() for form in forms[:-1]}
PRONOUNS = word_set("i me my we us our you your") | THIRD_PERSON.keys()
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do", "'s": "'re"}
_SINGULAR = {plural: singular for singular, plural in _PLURAL.items()} | {"'ve": "'s"}


def case_of(sentence: Parse, at: int) -> str:
    word = sentence[at]
    if word.lower in ("who", "which"):
        return "relative"
    cases = [
        case for case, form in zip(CASES, FORMS[THIRD_PERSON[word.lower]], strict=True) if form == word.lower
    ]
    if word.lower == "it":
        return "subject" if word.dep in SUBJECTS else "object"
    if word.lower == "her":
        return "possessive" if word.tag == "PRP$" else "object"
    if (
        word.lower == "his"
        and word.dep != "poss"
        and not any(w.text[0].isalnum() for w in sentence.words[at + 1 : at + 3])
    ):
        return "independent"
    return cases[0]


def is_expletive(sentence: Parse, at: int) -> bool:
    """The `it` of `it seems that` or `it is hard to`, which stands for nothing."""
    word, verb = sentence[at], sentence[at].head
    if word.lower != "it" or word.dep not in SUBJECTS:
        return False
    later = {sentence[child].dep for child in sentence.children(verb) if child > verb}
    if sentence[verb].lemma == "be":
        return bool(later & {"ccomp", "xcomp"})
    is_raising = word.dep == "nsubjpass" or sentence[verb].lemma in ("seem", "appear", "turn", "happen")
    return (is_raising and "ccomp" in later) or sentence[verb].lemma in ("rain", "snow")


def finite_verb(sentence: Parse, clause: int) -> int | None:
    first = min([clause, *sentence.children(clause, "aux", "auxpass")])
    return first if sentence[first].tag in ("VBZ", "VBP", "VBD", "MD") else None


def agreeing_verbs(sentence: Parse, clause: int, plural: bool) -> Iterator[tuple[int, str]]:
    """The verbs that must change with the number of the clause's subject, and their new forms."""
    clauses = [clause]
    for head in clauses:  # It grows meanwhile.
        clauses += [at for at in sentence.children(head, "conj") if not sentence.children(at, *SUBJECTS)]
        if (at := finite_verb(sentence, head)) is None:
            continue
        word = sentence[at]
        # The parser takes the `'s` of `he's won a prize` for a passive's, which has no object.
        is_perfect = sentence[head].tag in ("VBN", "VBD") and (
            word.dep == "aux" or sentence[head].lower == "been" or sentence.children(head, "dobj")
        )
        if plural and word.lower == "'s" and is_perfect:
            new = "'ve"
        elif plural:
            new = _PLURAL.get(word.lower, word.lemma if word.tag == "VBZ" else word.lower)
        else:
            new = _SINGULAR.get(word.lower, _with_s(word.lower) if word.tag == "VBP" else word.lower)
        if new != word.lower:
            yield at, new.replace("'", "’") if "’" in word.text else new


def _with_s(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(s|x|z|ch|sh|[^o]o)$", verb) else "s")


def cased_like(new: str, old: str) -> str:
    if old.isupper() and len(old) > 1:
        return new.upper()
    return new[:1].upper() + new[1:] if old[:1].isupper() else new
