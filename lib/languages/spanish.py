"""Spanish: names that take an article, del and al, and the conjunctions e and u."""

import re
from typing import ClassVar

from entaug.lib.languages.language import Language
from entaug.lib.languages.people import USUAL_SPANISH
from entaug.lib.languages.romance import Romance, article_of
from entaug.lib.languages.slots import Name, Pass
from entaug.lib.text.words import word_set


class Spanish(Romance):
    articles = word_set("el la los las")
    prepositions = word_set(
        "a de en con sin por para sobre contra entre desde hasta hacia según ante tras bajo"
    )
    other_determiners = word_set("un una unos unas este esta ese esa su sus")
    determiners: ClassVar = tuple(map(word_set, ("un una", "unos unas", "este esta", "ese esa")))
    relatives = word_set("que quien cual")
    function_words = (articles | prepositions | other_determiners | relatives) | word_set(
        "y e o u ni pero si como cuando donde aunque porque mientras al del se no lo le es ha fue durante así"
    )
    merged: ClassVar = {"al": ("a", "el"), "del": ("de", "el")}
    variants: ClassVar = {"e": "y", "u": "o", "que": "que"}
    article_like: ClassVar = {
        **dict.fromkeys(("el", "del", "al", "un"), "el"),
        **dict.fromkeys(("la", "una"), "la"),
        "los": "los",
        "las": "las",
    }
    titles = word_set(
        "sr sra srta señor señora don doña dr dra presidente presidenta ministro ministra canciller rey reina "
        "príncipe princesa papa senador senadora alcalde alcaldesa profesor profesora director directora"
    )
    connectors = Language.connectors | word_set("la los las")
    feminine = USUAL_SPANISH["f"] | {"ella"}
    masculine = USUAL_SPANISH["m"] | {"él"}
    pronouns = word_set("ella él")
    place_words = word_set("mar océano golfo isla islas república reino estados norte sur ciudad")
    organization_words = word_set("agencia banco comité comisión consejo fondo partido unión universidad")
    locatives = word_set("en")
    speech_verbs = word_set("dijo afirmó explicó añadió declaró")

    def agreement(self, name: Name) -> str:
        # With no article to show it, the ending gives the gender: España está unida, Japón está unido.
        article = article_of(name)
        return article + name.text[-1] if article == "none" and name.text[-1] in "as" else article

    def join(self, word: str, article: str, name: Name) -> str | Pass:
        if article == "none" and word == "y" and re.match(r"(?i)h?[ií](?![aeou])", name.text):
            word = "e"
        elif article == "none" and word == "o" and re.match(r"(?i)h?[oó]", name.text):
            word = "u"
        return super().join(word, article, name)
