"""Spanish names and noun phrases as mentions."""

from dataclasses import replace
from typing import Any

from entaug.lib.coref.mentions.mention import Clue, Kind, Mention, Role, name_clue, phrase, signed, traits
from entaug.lib.coref.mentions.spanish_agreement import (
    adjective_gender,
    article_gender,
    finite_verb,
    may_be_of_a_thing,
    noun_clue,
    subject_clues,
)
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.languages import people
from entaug.lib.text.words import word_set

_ROLES: dict[str, Role] = {"nsubj": "subject", "obj": "object", "iobj": "object", "nmod": "genitive"}
_DEFINITE = word_set(
    "el la los las al del este esta estos estas ese esa esos esas aquel aquella dicho dicha tal su sus mi mis tu tus "
    "nuestro nuestra qué cuál"
)
TIMES = word_set(
    "año mes semana día hora minuto momento vez siglo década noche tarde mañana enero febrero marzo abril mayo junio "
    "julio agosto septiembre octubre noviembre diciembre"
)
_OUTSIDE = ("case", "cc", "mark", "cop", "nsubj")


def mention_at(sentence: Parse, number: int, at: int, kind: Kind, **known: Any) -> Mention:
    """A mention of one word, unless `known` says otherwise."""
    clauses = [
        up for up in sentence.upwards(at) if finite_verb(sentence, up) is not None or sentence[up].head == up
    ]
    fields: dict[str, Any] = {
        "start": at,
        "end": at + 1,
        "text": sentence[at].text,
        "role": _ROLES.get(sentence[at].dep, "other"),
    }
    fields |= {"clause": clauses[0], "outer_clause": next(iter(clauses[1:]), None), **known}
    own = sentence[known.get("governor", at) if kind == "possessive" else at]
    fields["host"] = own.head if own.dep == "nmod" else None
    fields["traits"] = known.get("traits", frozenset()) | traits(
        quoted=sentence.quoted[at],
        reported=sentence[clauses[0]].dep == "ccomp",
        reporting=sentence[at].dep == "nsubj" and sentence.children(clauses[0], "ccomp"),
        introduced=sentence[at].dep == "nsubj"
        and (sentence.children(clauses[0], "cop") or sentence[clauses[0]].lemma == "nacer"),
    )
    mention = Mention(number, head=at, kind=kind, **fields)
    if mention.role != "subject":
        return mention
    gender, clues = subject_clues(sentence, at if kind == "dropped" else sentence[at].head)
    if kind == "dropped":
        clues = tuple(clue for clue in clues if not may_be_of_a_thing(sentence, at, clue))
    return replace(mention, gender=mention.gender or gender, clues=mention.clues + clues)


def refers(sentence: Parse, at: int) -> bool:
    word = sentence[at]
    is_predicate = word.pos == "NOUN" and sentence.children(at, "cop") and not sentence.children(at, "case")
    is_set_phrase = word.dep in ("fixed", "compound", "case", "mark") or sentence.children(at, "fixed")
    return not (is_predicate or is_set_phrase or word.lemma in TIMES or not word.text[0].isalpha())


def nominal(sentence: Parse, number: int, head: int, taken: set[int]) -> Mention:
    """The noun phrase with its appositions. The words of its name and title are added to `taken`."""
    word = sentence[head]
    beside = [at for at in sentence.children(head, "appos") if not sentence.children(at, "case")]
    parts = [at for part in (head, *beside) for at in sentence.subtree(part, "flat")]
    nouns = [at for at in (head, *beside) if sentence[at].pos == "NOUN" or noun_clue(sentence, at)]
    nouns = [at for at in nouns if at == head or word.pos == "PROPN"]
    name = _name(sentence, head, [at for at in parts if at not in nouns and sentence[at].pos != "NOUN"])
    taken.update(
        name, nouns[:1], (at for at in sentence.subtree(head, "flat") if not sentence.children(at, "case"))
    )
    determiners = sentence.child_words(head, "det") | (sentence.child_words(head, "case") & {"al", "del"})
    modifiers = sentence.children(head, "amod", "nmod", "nummod", "flat")
    start, end = phrase(sentence, head, *_OUTSIDE, "conj")
    return mention_at(
        sentence,
        number,
        head,
        "name" if name else "noun",
        start=start,
        end=end,
        text=sentence.excerpt(*((name[0], name[-1] + 1) if name else (start, head + 1))),
        plural=word.plural or bool(determiners & {"los", "las"}),
        gender=article_gender(sentence, head) or (word.gender if word.pos == "NOUN" else ""),
        clues=_clues(sentence, head, next(iter(nouns), None), name, bool(determiners)),
        name=tuple(sentence[at].lower for at in name),
        noun=sentence[nouns[0]].lower if nouns else "",
        modifiers=frozenset(sentence[at].lemma for at in modifiers if at not in name),
        traits=traits(
            bare=not (determiners or name or word.plural),
            definite=determiners & _DEFINITE,
            possessed=determiners & {"su", "sus"},
            kin=people.KIN.fullmatch(word.lower),
        ),
    )


def with_group(sentence: Parse, mention: Mention, taken: set[int]) -> list[Mention]:
    """In `Ana y Luis llegaron` the subject is the group, and Ana is a mention beside it."""
    others = [
        at for at in sentence.children(mention.head, "conj") if sentence[at].pos in ("NOUN", "PROPN", "PRON")
    ]
    if not others or mention.role != "subject":
        return [mention]
    verb = finite_verb(sentence, sentence[mention.head].head)
    if verb is not None and not sentence[verb].plural:  # `La actriz y cantante llegó`
        taken.update(others)
        return [mention]
    start, end = phrase(sentence, mention.head, *_OUTSIDE)
    text = sentence.excerpt(start, max(others) + 1)
    group = mention_at(
        sentence,
        mention.sentence,
        mention.head,
        "noun",
        start=start,
        end=end,
        text=text,
        plural=True,
        traits=traits(group=True),
    )
    return [group, replace(mention, role="other")]


def _name(sentence: Parse, head: int, parts: list[int]) -> list[int]:
    """The first name among a phrase's parts, up to the punctuation after it."""
    first = next((at for at in parts if sentence[at].pos == "PROPN"), None)
    if first is None or (first != head and sentence.children(first, "case")):  # `Ministra de Defensa`
        return []
    breaks = (at for at in range(first, max(parts)) if sentence[at].text in (",", "(", ":", ";"))
    stop = next(breaks, len(sentence.words))
    return sorted(at for at in parts if first <= at < stop and sentence[at].pos != "PUNCT")


def _clues(
    sentence: Parse, head: int, noun: int | None, name: list[int], has_article: bool
) -> tuple[Clue, ...]:
    word, title = sentence[head], None if noun is None else noun_clue(sentence, noun)
    if not name:
        title = title if noun == head else None
        return () if word.lower in people.ALSO_THINGS else (title or Clue(word.text, -4.0),)
    own = name_clue(sentence, name, bool(title), has_article and name[0] == head)
    if noun == head and not title:  # An unlisted trade, or a thing that is named after someone.
        is_trade = (
            own.person > 2 and name[0] == head + 1 and word.lower.endswith(("nte", "or", "ora", "ero", "era"))
        )
        own = own if is_trade else own._replace(person=own.person - 3)
    adjectives = [
        at for at in sentence.children(name[0], "amod", "acl") if not sentence.children(at, "aux", "cop")
    ]
    agreeing = [
        Clue(sentence[at].text, 0.0, signed(adjective_gender(sentence, at), 2.5)) for at in adjectives[:1]
    ]
    return (own, *([title] if title else []), *agreeing)
