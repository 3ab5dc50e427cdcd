"""French: elision, the gender of places, and their prepositions (en France, au Japon, d'Italie)."""

import re
import unicodedata
from collections.abc import Mapping
from typing import ClassVar

from entaug.lib.entries import LOC
from entaug.lib.languages.language import Language
from entaug.lib.languages.nouns import Nouns
from entaug.lib.languages.romance import Romance, article_of
from entaug.lib.languages.slots import MIXED, Habit, Name, Pass, habit_from
from entaug.lib.text.words import word_set

_ELIDED = {"d'": "de", "qu'": "que", "lorsqu'": "lorsque", "puisqu'": "puisque", "quoiqu'": "quoique"}
# Where the corpus has not shown a place after "in", its article tells.
_USUAL_LOCATIVE = {"none": "à", "le": "à+le", "les": "à+les", "la": "en", "l'": "en"}
_VERB = re.compile(r"(?:[^ie]er|(?<!m)(?<!contin)ent|[^t]é|ait|ir|ndre|era|ront|ant|[^i]té)$")


class French(Romance):
    quotes = "«\u00a0", "\u00a0»"
    articles = word_set("le la les l'")
    prepositions = word_set(
        "à de en dans par pour sur sous avec sans contre vers chez entre selon depuis après avant devant "
        "derrière envers malgré parmi via dont"
    )
    other_determiners = word_set("un une ce cet cette ces son sa ses leur leurs")
    merges_articles_of_names = True
    determiners: ClassVar = tuple(
        map(word_set, ("un une", "ce cet cette", "son sa", "mon ma", "quel quelle"))
    )
    relatives = word_set("qui que qu dont lequel laquelle")
    function_words = (articles | prepositions | other_determiners | relatives) | word_set(
        "et ou mais si comme quand lorsque car où au aux du des d l il elle ils elles on nous je ne n se s y "
        "a est ont sont avait était lors afin alors ainsi aussi pendant même"
    )
    merged: ClassVar = {"au": ("à", "le"), "aux": ("à", "les"), "du": ("de", "le"), "des": ("de", "les")}
    variants: ClassVar = _ELIDED
    article_like: ClassVar = {
        **dict.fromkeys(("le", "du", "au", "un", "ce", "cet"), "le"),
        **dict.fromkeys(("la", "une", "cette"), "la"),
        **dict.fromkeys(("les", "des", "aux", "ces"), "les"),
        "l'": "l'",
    }
    titles = word_set(
        "m mme mlle monsieur madame dr me président présidente ministre chancelier chancelière roi reine "
        "prince princesse pape sénateur sénatrice maire professeur général directeur directrice"
    )
    connectors = Language.connectors | word_set("du des la")
    feminine = word_set(
        "elle mme mlle madame présidente chancelière reine princesse sénatrice directrice femme épouse mère "
        "fille sœur actrice chanteuse née"
    )
    masculine = word_set(
        "m monsieur président chancelier roi prince pape sénateur directeur homme mari père fils frère acteur "
        "chanteur né"
    )
    pronouns = word_set("elle")  # "Il" is as often impersonal.
    place_words = word_set("mer océan golfe île îles république royaume états nord sud est ouest")
    organization_words = word_set("agence banque comité commission conseil cour fonds parti union université")
    locatives = word_set("en")
    speech_verbs = word_set("déclaré dit affirmé expliqué ajouté")

    def cues(self, text: str, start: int, end: int) -> str:
        cues = super().cues(text, start, end)
        lead = self.lead(text, start)
        written = text[lead.start : start].lower().rstrip()
        if lead.word in ("en", "dans") or (lead.word == "à" and lead.article in ("", "le", "les")):
            cues += f" locative:{lead.word}+{lead.article}".rstrip("+")
        elif lead.word == "à":
            cues += " dative:yes"
        if lead.article == "l'" or (not lead.article and lead.word in _ELIDED.values()):
            cues += " vowel:no" if written[-1].isalpha() else " vowel:yes"
        elif lead.article in ("le", "la"):
            cues += " vowel:no"
        return cues

    def cues_of_noun(self, noun: str, nouns: Nouns) -> str:
        article = super().cues_of_noun(noun, nouns).removeprefix("article:")
        if article != "les" and (
            _elides(Name(noun, LOC, Habit())) or (noun[0] == "h" and nouns.articles(noun)["l'"])
        ):
            article = "l'"
        return f"article:{article} locative:à+{article}"  # À la mosquée, where a country has en.

    def shows_no_article(self, word: str) -> bool:
        return word not in ("en", "de") and super().shows_no_article(word)  # En France, d'Italie.

    def habit(self, name: str, votes: Mapping[str, int]) -> Habit:
        habit = habit_from(votes)
        if habit.article in ("", "none") and habit.locative == "en":
            return habit._replace(article="l'" if _elides(Name(name, LOC, habit)) else "la")
        if not habit.locative and "dative:yes" in votes:
            return habit._replace(locative=MIXED)  # À la Réunion, à la Havane.
        return habit

    def agreement(self, name: Name) -> str:
        article = article_of(name)
        if article not in ("l'", "les"):
            return article
        # These articles hide the gender. A place in -e is nearly always feminine; others match no name.
        if name.tag == LOC and article == "l'" and name.text.endswith("e") and " " not in name.text:
            return "la"
        return name.text

    def articles_before(self, name: str) -> list[str]:
        elides = _elides(Name(name, LOC, Habit()))
        return ["les", *(("le", "la") if not elides else ()), *(("l'",) if elides is not False else ())]

    def is_verb(self, word: str) -> bool:
        return bool(_VERB.search(word))

    def repair(self, word: str, article: str, old: Name, new: Name) -> str | Pass:
        theirs = article_of(new)
        locative = new.habit.locative or _USUAL_LOCATIVE[theirs]
        if new.tag == LOC and word in ("en", "dans", "à"):
            surely_in = word == "en" or (word == "dans" and old.habit.locative.startswith("dans"))
            if surely_in and locative != MIXED:
                preposition, _, its_article = locative.partition("+")
                return self.join(preposition, its_article or "none", new)
            # "Au Japon" is "in" or "to". A name fits if it has one form for both.
            surely_to = word == "à" and article in ("la", "l'")
            if not surely_to and locative != f"{word}+{theirs}".removesuffix("+none"):
                return Pass.ARTICLE
        elif new.tag == LOC and word == "de" and article == "none" and locative == "en":
            return self.join("de", "none", new)
        elif word == "en":
            return Pass.ARTICLE
        elif new.tag == LOC and word == "de" and article == "none":
            article = article_of(old)  # "D'Italie" is "de l'Italie" for the new name's purposes.
        return super().repair(word, article, old, new)

    def join(self, word: str, article: str, name: Name) -> str | Pass:
        if article == "none" and word in ("à", "de") and name.text.lower().startswith(("le ", "les ")):
            return Pass.ARTICLE  # Le Caire would have to become au Caire.
        if article == "none" and word in _ELIDED.values():
            elides = _elides(name)
            if elides is None:
                return Pass.ARTICLE
            word = f"{word[:-1]}'" if elides else word
        return super().join(word, article, name)


def _elides(name: Name) -> bool | None:
    first = unicodedata.normalize("NFD", name.text)[0].lower()
    if first in "hy" or not first.isalpha():  # D'Hélène but de Hollande.
        return {"yes": True, "no": False}.get(name.habit.vowel)
    return first in "aeiouœ"
