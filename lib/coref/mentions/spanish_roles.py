"""What a sentence says that someone is, found by word order alone: the parser often loses a predicate."""

import re
from collections.abc import Iterator

from entaug.lib.coref.mentions.mention import Clue, signed
from entaug.lib.coref.mentions.spanish_agreement import (
    adjective_gender,
    follows_its_noun,
    is_cleft,
    noun_clue,
)
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.languages import people
from entaug.lib.text.words import word_set

_BEING = word_set("es era fue será sería ser sido siendo está estaba estuvo estar estado estando")
_ARTICLES = {"un": "m", "el": "m", "una": "f", "la": "f"}
_ONE_OF = {"uno": "m", "una": "f"}
_REACH = 8  # Words.
_AGREEING = 3.0  # In log-odds: less than where the parse bears it out.


def roles(sentence: Parse) -> Iterator[tuple[int, Clue]]:
    """`fue Profesora`, `como socióloga`, `Nacida en…`, each with the place of the word that leads to it."""
    for at, word in enumerate(sentence.words):
        if sentence.quoted[at] or _lists_others(sentence, at):
            continue
        is_becoming = word.lower == "en" and at > 0 and sentence[at - 1].lemma.startswith("convertir")
        is_as = word.lower == "como" and at > 0 and sentence[at - 1].lower not in ("así", "tal", "tanto")
        if (word.lower in _BEING and not is_cleft(sentence, at)) or is_becoming or is_as:
            yield from ((at, clue) for clue in _predicate(sentence, at + 1, has_article=not is_as))
        elif at == 0 and _is_fronted(sentence):
            yield from ((at, clue) for clue in _predicate(sentence, at, has_article=False))
        elif _is_reflexive(sentence, at) or _adds_a_role(sentence, at):
            yield from ((at, clue) for clue in _predicate(sentence, at + 1, has_article=False))


def _lists_others(sentence: Parse, at: int) -> bool:
    """`materias como química` and `tuvo como maestra a Rosa` say nothing of the subject."""
    if sentence[at].lower != "como" or not at:
        return False
    before = sentence[at - 1]
    return (bool(before.plural) and before.pos == "NOUN") or before.lemma == "tener"


def _is_reflexive(sentence: Parse, at: int) -> bool:
    """`se declaró culpable`, `se ha proclamado campeona`."""
    before = [word.lower for word in sentence.words[max(0, at - 2) : at] if word.pos != "AUX"]
    return sentence[at].pos == "VERB" and before[-1:] == ["se"]


def _adds_a_role(sentence: Parse, at: int) -> bool:
    """`es miembro del consejo y tesorera de la fundación`."""
    after = sentence.words[at + 1 : at + 3]
    if sentence[at].lower not in ("y", "e") or len(after) < 2 or after[1].pos != "ADP":
        return False
    verb = next((word for word in reversed(sentence.words[:at]) if word.pos in ("VERB", "AUX")), None)
    return bool(verb and verb.lower in _BEING and noun_clue(sentence, at + 1, is_predicate=True))


def _is_fronted(sentence: Parse) -> bool:
    """`Hija de un médico, estudió…`"""
    return len(sentence.words) > 2 and sentence[1].pos == "ADP" and sentence[0].dep != "nsubj"


def _predicate(sentence: Parse, start: int, has_article: bool) -> Iterator[Clue]:
    article, is_first = "", True
    for at in range(start, min(start + _REACH, len(sentence.words))):
        word, after = sentence[at], sentence.words[at + 1 : at + 3]
        if word.pos == "ADV" or (word.lower in ("y", "e", ",") and not is_first):
            continue
        is_next = is_first or sentence[at - 1].lower in ("y", ",")
        if word.plural or (word.lower in _ARTICLES and not (has_article and is_next)):
            return
        if word.lower in _ONE_OF and [one.lower for one in after[:1]] == ["de"]:
            group = sentence.words[at + 2 : at + 5]
            if any(people.spanish(one.lemma) is not None for one in group if one.plural):
                yield Clue(word.text, 1.0, signed(_ONE_OF[word.lower], _AGREEING))
            return
        if word.lower in _ARTICLES:
            article = _ARTICLES[word.lower]
            continue
        if word.lower in people.EPICENE:
            article = article or "either"  # Its adjectives agree with the word, not with the person.
        elif word.pos != "NOUN" and follows_its_noun(sentence, at):
            continue
        elif clue := noun_clue(sentence, at, is_predicate=True):
            if after and after[0].female and after[0].entity == "PER":  # A title before someone's name.
                return
            if not is_first and sentence[at - 1].lower in people.SURELY_SPANISH:  # `redactora jefe`
                continue
            yield clue._replace(female=clue.female or signed(article, _AGREEING))
        elif re.search(r"[aií]d[oa]$", word.lower) and word.pos in ("VERB", "ADJ") and not article:
            if word.lower not in _BEING:
                yield Clue(word.text, 0.0, signed("f" if word.lower.endswith("a") else "m", _AGREEING))
        elif word.pos != "ADJ":
            return
        elif after and after[0].pos == "NOUN":
            pass  # It is that noun's adjective.
        elif is_first and not article and (gender := adjective_gender(sentence, at)):
            yield Clue(word.text, 0.0, signed(gender, _AGREEING))
        is_first = False
