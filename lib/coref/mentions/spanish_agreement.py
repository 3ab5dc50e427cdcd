"""What Spanish agreement tells about a noun phrase, or about the subject of a clause."""

from collections.abc import Iterator
from itertools import takewhile

from entaug.lib.coref.mentions.mention import Clue, signed
from entaug.lib.coref.parsing.first_names import is_listed
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.languages import people
from entaug.lib.text.words import word_set

_LINKING = word_set(
    "acabar considerar continuar declarar encontrar hallar mantener mostrar parecer permanecer proclamar "
    "quedar resultar seguir sentir terminar ver volver"
)
_BECOMING = frozenset(("convertir", "transformar"))
# Verbs and adjectives that want a person as their subject. Those of the second list do so only without `se`.
_OF_PEOPLE = word_set(
    "alegrar arrepentir casar divorciar doctorar enamorar fallecer graduar jubilar licenciar morir mudar nacer "
    "abrumado agotado cansado capaz casado consciente contento convencido culpable dispuesto enamorado enfermo "
    "feliz incapaz inocente orgulloso preocupado satisfecho soltero triste"
)
_AGENTIVE = word_set(
    "amar aprender buscar cantar confesar creer cursar desear dudar encontrar escribir estudiar leer odiar opinar "
    "pensar querer recordar residir saber soñar temer viajar vivir"
)
_HUMAN = 0.35  # How like the listed nouns for people an unlisted one must be.
_SUBJECTS = ("nsubj", "csubj")
# A masculine form is also the unmarked one, and tells less.
_STRENGTH = {"f": 4.5, "m": -4.0, "": 0.0}


def article_gender(sentence: Parse, noun: int) -> str:
    return next(filter(None, (sentence[at].gender for at in sentence.children(noun, "det", "amod"))), "")


def noun_clue(sentence: Parse, noun: int, is_predicate: bool = False) -> Clue | None:
    """None unless the noun denotes a person."""
    word = sentence[noun]
    form = word.lemma if word.plural else word.lower
    is_surname = word.entity == "PER" and not sentence.children(noun, "flat", "appos")  # Rey, Batista
    if (is_surname and not is_predicate) or (word.pos == "PROPN" and is_listed(form) and is_predicate):
        return None
    if (sex := people.spanish(form)) is None:
        # Spanish marks a person as an object by `a`: `llamó al fontanero`.
        is_marked = word.dep == "obj" and sentence.child_words(noun, "case") & {"a", "al"}
        is_human = word.human >= _HUMAN or (is_marked and form.endswith(("ero", "era", "dor", "dora", "nte")))
        if not is_human or not (word.pos == "NOUN" or is_predicate):
            return None
        sex = article_gender(sentence, noun) or people.by_ending(form)
    if word.plural:  # `Los niños` may be girls too, and is no one person.
        return Clue(word.text, 3.5)
    if form in people.EPICENE:
        return Clue(word.text, 1.5)
    return Clue(word.text, 3.5, _STRENGTH[sex or article_gender(sentence, noun)])


def adjective_gender(sentence: Parse, at: int) -> str:
    """Only where the ending shows it: the tagger guesses a gender for `capaz` too."""
    word = sentence[at]
    if word.pos != "ADJ" and "VerbForm=Part" not in word.morph:
        return ""
    if word.lower.endswith(("ada", "ida")) or (word.gender == "f" and word.lower.endswith("a")):
        return "" if word.lower.endswith("ista") else "f"
    return "m" if word.lower.endswith("o") else ""


def subject_clues(sentence: Parse, clause: int) -> tuple[str, tuple[Clue, ...]]:
    """The grammatical gender of a clause's subject, and the clues to who it is."""
    gender, clues = "", []
    predicates = list(_predicates(sentence, clause))
    typical = _OF_PEOPLE if "se" in sentence.child_words(clause) else _OF_PEOPLE | _AGENTIVE
    clues += [Clue(sentence[at].lemma, 2.5) for at in (clause, *predicates) if sentence[at].lemma in typical][
        :1
    ]
    for at in predicates:
        word = sentence[at]
        if (
            at and word.lower in people.SURELY_SPANISH and sentence[at - 1].lower in people.SURELY_SPANISH
        ):  # `redactora jefe`
            continue
        if clue := None if word.plural else noun_clue(sentence, at):
            clues.append(clue)
        elif follows_its_noun(sentence, at):
            continue
        elif own := adjective_gender(sentence, at):
            gender = gender or own
            clues.append(Clue(word.text, 0.0, _STRENGTH[own]))
        elif word.pos == "NOUN" and not word.plural and sentence.children(at, "cop"):
            if sentence.children(at, "det"):
                clues.append(Clue(word.text, -1.5))
            elif word.lower.endswith(("dora", "tora", "sora", "iana", "esa")):  # A trade or a nationality.
                clues.append(Clue(word.text, 1.0, signed("f", 2.5)))
    return gender, tuple(clues)


def follows_its_noun(sentence: Parse, at: int) -> bool:
    """`una persona muy reservada`"""
    before = next((word for word in reversed(sentence.words[:at]) if word.pos != "ADV"), None)
    return bool(before and before.lower in people.EPICENE and before.dep != "nsubj")


def may_be_of_a_thing(sentence: Parse, at: int, clue: Clue) -> bool:
    """In `su tesis, de 2014, fue premiada` the parser may lose the subject, and the ending tells of no woman."""
    return not clue.person and any(
        word.pos == "NOUN"
        and not word.plural
        and signed(word.gender, clue.female) > 0
        and word.dep not in ("obj", "appos", "conj", "nmod", "obl", "flat", "compound")
        and not sentence.children(noun, "case")
        and not noun_clue(sentence, noun)
        for noun, word in enumerate(sentence.words[:at])
    )


def is_cleft(sentence: Parse, at: int) -> bool:
    """In `fue la reina quien lo nombró` the queen is no one's predicate."""
    following = takewhile(lambda word: word.pos not in ("PUNCT", "ADP"), sentence.words[at + 1 : at + 5])
    return any(word.lower == "quien" for word in following)


def _predicates(sentence: Parse, head: int, depth: int = 0) -> Iterator[int]:
    """The words that agree with the subject: `fue elegida`, `tras ser madre`, `debutó como actriz`."""
    word, lemma = sentence[head], sentence[head].lemma.split(" ")[0]
    helpers = {sentence[at].lemma for at in sentence.children(head, "cop", "aux", "aux:pass")}
    agrees = bool(helpers & {"ser", "estar"}) and not sentence.children(head, "case")
    agrees = agrees and not is_cleft(sentence, head)
    if agrees or (depth and not helpers and word.pos == "ADJ"):
        yield head
    children = sentence.children(head)
    has_other_person = any(
        sentence[at].dep in ("obj", "iobj")
        and (sentence[at].pos == "PRON" or sentence.child_words(at, "case") & {"a", "al"})
        and "Reflex" not in sentence[at].morph
        for at in children
    )
    has_object = any(sentence[at].pos == "NOUN" for at in sentence.children(head, "obj"))
    # In `tiene novia` or `busca abogado` the bare noun is someone else.
    is_linking = lemma in _LINKING or "se" in sentence.child_words(head)
    for at in children:
        child, markers = sentence[at], sentence.child_words(at, "case", "mark")
        if sentence.children(at, *_SUBJECTS) or finite_verb(sentence, at) is not None or has_other_person:
            continue
        if child.pos in ("NOUN", "PROPN") and not sentence.children(at, "cop"):
            is_role = (
                (markers == {"como"} and child.dep != "nsubj")
                or (markers == {"en"} and lemma in _BECOMING)
                or (not markers and child.dep in ("conj", "appos") and agrees)
                or (
                    not markers
                    and child.dep in ("obj", "xcomp")
                    and (agrees or (is_linking and not sentence.children(at, "det")))
                )
            )
            if is_role and not any(
                sentence[name].entity == "PER" for name in sentence.children(at, "appos", "flat")
            ):
                yield at
            continue
        is_complement = child.dep in ("xcomp", "advcl") or (child.dep == "conj" and agrees)
        if child.pos == "ADJ" and not sentence.children(at, "cop"):
            # In `tiene previsto` or `dejó claro`, the adjective is about the object.
            is_complement = (
                (is_complement and (agrees or at < head))
                or (lemma in _LINKING and child.dep in ("obj", "xcomp") and not has_object)
                or (at == 0 and child.dep in ("acl", "amod", "obj"))
            )
        if is_complement and depth < 3:
            yield from _predicates(sentence, at, depth + 1)


def finite_verb(sentence: Parse, head: int) -> int | None:
    """The word that shows the person and number of the clause that `head` heads, if it heads one."""
    if sentence[head].dep in ("aux", "aux:pass", "cop"):
        return None
    verbs = [*sentence.children(head, "aux", "aux:pass", "cop"), head]
    return next((at for at in verbs if "VerbForm=Fin" in sentence[at].morph), None)
