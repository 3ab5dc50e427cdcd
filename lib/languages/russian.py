"""Russian: six cases. pymorphy3 declines the words that it knows, and a table of endings the rest."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from os.path import commonprefix
from typing import Any

from entaug.lib.entries import LOC, PER
from entaug.lib.forms import ACC, DAT, GEN, INS, LOCATIVE
from entaug.lib.languages.declension import governing
from entaug.lib.languages.slavic import NOUN, PERSON, DeclinedWord, Slavic, declensions
from entaug.lib.text.words import word_set

_TABLE = """
[бвгдзклмнпрстфх](?<![ое]в) - а у а ом е m person 0.9
[ое]в|[иы]н - а у а ым е m person 1
[ое]в - а у а ом е m person 0.05
[жшчщц] - а у а ем е m person 0.8
[жшчщц] - а у а ом е m person 0.2
[аеоуэя] й я ю я ем е m person 1
[^к]и й я ю я ем и m person 1
[кгх] ий ого ому ого им ом m person 1
[а-я] ый ого ому ого ым ом m person 1
[а-я] ь я ю я ем е m person 1
[ое]в|[иы]н а ой ой у ой ой f person 0.9
[бвдзлмнпрстфц] а ы е у ой е f person,noun 0.9
[бвдзлмнпрстфц] а ы е у ой е m person 0.3
[гкх] а и е у ой е f person,noun 0.9
[гкх] а и е у ой е m person 0.3
[жшчщ] а и е у ей е f person,noun 0.9
и я и и ю ей и f person,noun 1
[бвдзлмнпрстфьеоуэ] я и е ю ей е f person,noun 0.7
[бвдзлмнпрстфьеоуэ] я и е ю ей е m person 0.2
[кнв] ая ой ой ую ой ой f person 1
[бвгджзйклмнпрстфхцчшщь] - - - - - - f person 0.9
[еиоуюэ]|[аиоуэ]а - - - - - - m,f person 0.8
[еиоуюэ]|[аиоуэ]а - - - - - - m,f,n noun 0.25
[^а-яё] - - - - - - m,f person 1
[^а-яё] - - - - - - m,f,n,pl noun 0.3
[бвгдзклмнпрстфх] - а у - ом е m noun 0.9
[жшчщц] - а у - ем е m noun 0.6
[жшчщц] - а у - ом е m noun 0.3
[аеоуэя] й я ю й ем е m noun 0.9
[а-я] ь я ю ь ем е m noun 0.6
[а-я] ь и и ь ью и f noun 0.3
[бвгджзйклмнпрстфхцчшщь] - - - - - - m,f noun 0.03
[а-я] ый ого ому ый ым ом m adjective 1
[кгх] ий ого ому ий им ом m adjective 1
[кгхшж] ой ого ому ой им ом m adjective 0.5
[^кгхшж] ой ого ому ой ым ом m adjective 0.5
[нжшчщ] ий его ему ий им ем m adjective 1
[^жшчщ] ая ой ой ую ой ой f adjective 1
[жшчщ] ая ей ей ую ей ей f adjective 1
н яя ей ей юю ей ей f adjective 1
[кгх] ое ого ому ое им ом n adjective 1
[^кгх] ое ого ому ое ым ом n adjective 1
[а-я] ые ых ым ые ыми ых pl adjective 1
[кгхжшчщ] ие их им ие ими их pl adjective 1
"""
_GOVERNS = {
    (GEN,): "из от до для без у около возле против после кроме вокруг среди из-за вместо вблизи близ внутри "
    "вне ради мимо вдоль относительно напротив помимо",
    (DAT,): "к благодаря согласно вопреки",
    (DAT, LOCATIVE): "по",
    (ACC,): "через про сквозь",
    (ACC, LOCATIVE): "в на",
    (LOCATIVE,): "о при",
    (INS,): "над перед между",
    (ACC, INS): "за под",
    (GEN, INS): "с",
}
_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
_GENDERS = {"masc": "m", "femn": "f", "neut": "n"}
_CONSONANT = "[бвгджзклмнпрстфхцчшщ]"


@cache
def _morphology() -> Any:
    import pymorphy3  # Loads its dictionary, which other languages need not wait for.

    return pymorphy3.MorphAnalyzer()


@lru_cache(1 << 16)
def _parses(word: str) -> list[Any]:
    """Only from the dictionary. Its guesses at other words are worse than the table's."""
    return list(_morphology().parse(word)) if _morphology().word_is_known(word) else []


def _spelt_like(form: str, word: str) -> str:
    """The dictionary has lower case, and ё where most writers have е."""
    form = form if "ё" in word.lower() else form.replace("ё", "е")
    parts = form.split("-"), word.split("-")
    if len(parts[0]) == len(parts[1]) > 1:
        return "-".join(map(_spelt_like, *parts))
    same = len(commonprefix([form, word.lower()]))
    return word[:same] + form[same:]


class Russian(Slavic):
    table = declensions(_TABLE)
    governs = governing(_GOVERNS)
    short = {"во": "в", "со": "с", "ко": "к", "об": "о", "обо": "о"}  # noqa: RUF012
    inside, on = "в", "на"
    spatial = word_set("в на из с")
    conjunctions = word_set("что чтобы когда если как хотя но а однако пока поскольку где")
    clitics = word_set("не уже также тоже же бы ранее сам сама")
    function_words = frozenset({*governs, *short, *conjunctions, *word_set("и или это тогда затем сейчас")})
    connectors = word_set("де дель да ван фон бен бин аль дер")
    titles = word_set("г-н г-жа господин госпожа мистер миссис президент премьер-министр")
    feminine = word_set("она")
    masculine = word_set("он")
    refers_back = re.compile(r"\b(?:он[аои]?|н?его|н?е[её]|н?ему|н?ей|н?их|н?ими?|н[её]м|сам[аои]?)\b")

    def known_words(self, word: str) -> Iterator[DeclinedWord]:
        if word.isupper():
            parses = [parse for parse in _parses(word.lower()) if {"Fixd", "nomn"} in parse.tag]
        else:
            parses = [parse for parse in _parses(word.lower()) if {"NOUN", "nomn"} in parse.tag]
        for parse in parses:
            tag = parse.tag
            gender = "pl" if tag.number == "plur" else _GENDERS.get(str(tag.gender), "")
            is_person = any(kind in tag for kind in ("Name", "Surn", "Patr"))
            if gender == "pl" and (is_person or ("Pltm" not in tag and len(parses) > 1)):
                continue
            inflected = [parse.inflect({case}) for case in _CASES[1:]]
            if gender and all(inflected) and (is_person or tag.animacy == "inan"):
                forms = (word, *(_spelt_like(one.word, word) for one in inflected))
                prior = 10 if "Name" in tag or "Geox" in tag else 0.3 if gender == "pl" else 2
                yield DeclinedWord(
                    forms, gender, PERSON if is_person else NOUN, 1 if "Surn" in tag else prior
                )

    def word_bases(self, word: str) -> Iterable[str]:
        nouns = (parse.inflect({"nomn"}) for parse in _parses(word.lower()) if "NOUN" in parse.tag)
        return [*(_spelt_like(one.word, word) for one in nouns if one), *super().word_bases(word)]

    def tag_of_name(self, name: str) -> str:
        tags = [parse.tag for parse in _parses(name.rpartition(" ")[2].lower())]
        kinds = {PER for tag in tags if "Name" in tag or "Surn" in tag} | {
            LOC for tag in tags if "Geox" in tag
        }
        return kinds.pop() if len(kinds) == 1 else ""

    def is_derived(self, form: str, translation: str) -> bool:
        """An adjective with no noun, such as Российской, or one that was cut from it."""
        parses = _parses(form.rpartition(" ")[2].lower())
        return bool(parses) and " " not in form and all(parse.tag.POS == "ADJF" for parse in parses)

    def tense_gender(self, word: str) -> str:
        if not re.search("л[аои]?(?:с[яь])?$", word) or not (parses := _parses(word)):
            return ""
        tag = parses[0].tag
        return "" if {"VERB", "past"} not in tag else _GENDERS.get(str(tag.gender), "pl")

    def may_agree(self, word: str) -> bool:
        parses = _parses(word.lower())
        return not parses or any(parse.tag.POS in ("ADJF", "PRTF") for parse in parses[:2])

    def voiced(self, preposition: str, name: str) -> str:
        first = name.lower()
        is_spelt_out = name[:2].isupper() or name[0].isascii()
        if preposition == "о":
            return "об" if first[0] in "аиоуэы" else "" if is_spelt_out else "о"
        clusters = {"в": f"[вф]ь?{_CONSONANT}", "с": f"[сзшж]{_CONSONANT}|щ"}.get(preposition)
        return preposition + "о" * bool(clusters and not is_spelt_out and re.match(clusters, first))
