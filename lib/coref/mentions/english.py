"""Finding English mentions of the third person, on a parse in spaCy's English labels."""

from typing import Any

from entaug.lib.coref.mentions.mention import Clue, Kind, Mention, Role, name_clue, phrase, signed, traits
from entaug.lib.coref.parsing.english_forms import THIRD_PERSON, is_expletive
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.languages import people

_ROLES: dict[str, Role] = {
    "nsubj": "subject",
    "nsubjpass": "subject",
    "dobj": "object",
    "dative": "object",
    "poss": "genitive",
}
_DEFINITE = frozenset(("the", "this", "that", "these", "those", "which", "what", "such"))
_CLUES = {"he": (5.0, -6.0), "she": (5.0, 6.0), "it": (-5.0, 0.0), "they": (0.0, 0.0)}
_NO_ENTITIES = ("DATE", "TIME", "PERCENT", "MONEY", "QUANTITY")


def find_mentions(sentence: Parse, number: int) -> list[Mention]:
    found = []
    for at, word in enumerate(sentence.words):
        if word.lower in THIRD_PERSON and word.pos == "PRON":
            if not word.lower.endswith(("self", "selves")) and not is_expletive(sentence, at):
                found.append(_pronoun(sentence, number, at))
        elif word.tag in ("WP", "WDT", "WP$"):
            clause = next((up for up in sentence.upwards(at) if sentence[up].dep == "relcl"), None)
            if clause is not None:
                found.append(_mention(sentence, number, at, "relative", governor=sentence[clause].head))
        elif word.pos in ("NOUN", "PROPN") and word.entity not in _NO_ENTITIES:
            is_predicate = word.dep == "attr" and word.pos == "NOUN"
            is_apposition = word.dep == "appos" and sentence[word.head].pos in ("NOUN", "PROPN")
            if not (is_predicate or is_apposition or word.dep in ("compound", "nmod", "amod")):
                found.append(_nominal(sentence, number, at))
    return found


def _mention(sentence: Parse, number: int, at: int, kind: Kind, **known: Any) -> Mention:
    word = sentence[at]
    clauses = [
        up
        for up in sentence.upwards(at)
        if sentence.children(up, "nsubj", "nsubjpass") or sentence[up].head == up
    ]
    role = (
        "genitive"
        if word.dep == "pobj" and sentence[word.head].lower == "of"
        else _ROLES.get(word.dep, "other")
    )
    fields = {"start": at, "end": at + 1, "text": word.text, "role": role, **known}
    fields["traits"] = known.get("traits", frozenset()) | traits(quoted=sentence.quoted[at])
    return Mention(
        number, head=at, kind=kind, clause=clauses[0], outer_clause=next(iter(clauses[1:]), None), **fields
    )


def _pronoun(sentence: Parse, number: int, at: int) -> Mention:
    word, reading = sentence[at], THIRD_PERSON[sentence[at].lower]
    known = {"plural": reading == "they", "clues": (Clue(word.lower, *_CLUES[reading]),)}
    if word.dep == "poss":
        return _mention(sentence, number, at, "possessive", role="other", governor=word.head, **known)
    return _mention(sentence, number, at, "pronoun", **known)


def _nominal(sentence: Parse, number: int, head: int) -> Mention:
    word, beside = sentence[head], sentence.children(head, "appos")[:1]
    parts = [at for part in (head, *beside) for at in sentence.subtree(part, "compound")]
    titles = [at for at in parts if sentence[at].lower in people.ENGLISH and sentence[at].entity != "PERSON"]
    named = next((at for at in (head, *beside) if sentence[at].pos == "PROPN" and at not in titles), None)
    name = [] if named is None else sentence.subtree(named, "compound")
    name = [at for at in name if at > max((title for title in titles if title in name), default=-1)]
    determiners, possessors = sentence.child_words(head, "det"), sentence.children(head, "poss")
    clues = [
        Clue(sentence[at].text, 3.5, signed(people.ENGLISH[sentence[at].lower], 4.0))
        for at in titles[-1:]
        if name or at == head
    ]
    if name:
        clues.append(name_clue(sentence, name, bool(clues), bool(determiners) and named == head))
    start, end = phrase(sentence, head, "conj", "cc")
    noun = next((at for at in (*titles[-1:], head) if at not in name and (name or at == head)), None)
    return _mention(
        sentence,
        number,
        head,
        "name" if name else "noun",
        start=start,
        end=end,
        text=sentence.excerpt(*((name[0], name[-1] + 1) if name else (start, head + 1))),
        plural=word.plural
        or (word.dep.startswith("nsubj") and not name and bool(sentence.children(head, "conj"))),
        clues=tuple(clues or [Clue(word.text, -4.0)]),
        name=tuple(sentence[at].lower for at in name),
        noun="" if noun is None else sentence[noun].lower,
        modifiers=frozenset(
            sentence[at].lemma
            for at in sentence.children(head, "amod", "compound", "nummod")
            if at not in name
        ),
        traits=traits(definite=determiners & _DEFINITE or possessors, possessed=possessors),
    )
