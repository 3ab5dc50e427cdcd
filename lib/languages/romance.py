"""What French and Spanish share: an article that has a gender, and merges with a preposition."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar, NamedTuple

from entaug.lib.entries import LOC, PER, TERM, WORK
from entaug.lib.languages.language import Language
from entaug.lib.languages.nouns import Nouns
from entaug.lib.languages.slots import MIXED, Edit, Habit, Name, Pass, Slot
from entaug.lib.languages.tokenizing import APOSTROPHE, opens_sentence
from entaug.lib.text.words import word_set

_AFTER = re.compile(r" ?,? ?(\w+)")
_NUMBERED = re.compile(r"\bn\.?[º°o]\.? ?\d")  # Such a title is a description: la Symphonie nº 25.
_APOSTROPHE = re.compile(APOSTROPHE + " ?")


class Lead(NamedTuple):
    """The words before a name, taken apart: "du" is de and le."""

    start: int
    word: str  # The preposition, or whatever else stands there. Empty after punctuation.
    article: str


class Romance(Language):
    quotes = "«", "»"
    inflects_for_gender = True
    has_noun_genders = True
    article_like: ClassVar[Mapping[str, str]] = {}  # The article that goes with each determiner.
    prepositions = word_set("")
    other_determiners = word_set("")
    merges_articles_of_names = False  # Du Caire, but de El Cairo.
    determiners: ClassVar[tuple[frozenset[str], ...]] = ()  # Each in its genders.
    relatives = word_set("")
    merged: ClassVar[Mapping[str, tuple[str, str]]] = {}
    variants: ClassVar[Mapping[str, str]] = {}  # Forms that a word takes before certain sounds.

    @cached_property
    def _lead_pattern(self) -> re.Pattern[str]:
        articles = "|".join(
            article if article[-1] == "'" else f"{article} " for article in sorted(self.articles)
        )
        return re.compile(
            rf"(?<![\w-])(?:(\w+(?: |{APOSTROPHE} ?)))??((?:{articles}) ?)?$".replace("l'", f"l{APOSTROPHE}"),
            re.IGNORECASE,
        )

    def lead(self, text: str, start: int) -> Lead:
        found = self._lead_pattern.search(text, max(start - 24, 0), start)
        if not found:
            return Lead(start, "", "")
        word, article = (_APOSTROPHE.sub("'", part).strip().lower() for part in found.groups(""))
        if word in self.merged and not article:
            return Lead(found.start(), *self.merged[word])
        return Lead(found.start(), self.variants.get(word, word), article)

    def is_article(self, word: str) -> bool:
        return word.lower() in self.articles or word.lower() in self.merged

    def other_leads(self, before: str, name: str, article: str = "") -> list[str]:
        lead, leads = self.lead(before, len(before)), [before]
        if kin := next((own for own in self.determiners if lead.word in own and not lead.article), None):
            return [before, *(f"{before[: lead.start]}{one} " for one in sorted(kin))]
        is_governed = lead.word in self.prepositions or lead.word in self.variants.values()
        kept = (
            before[: lead.start]
            if is_governed or not lead.word
            else before[: lead.start] + before[lead.start :].split(" ")[0] + " "
        )
        if kept.endswith(("' ", "’ ")):
            return leads
        own, leads = Name(name, TERM, Habit()), [] if article else leads
        for one in [article.lower()] if article else ("none", *self.articles_before(name)):
            if isinstance(words := self.join(lead.word if is_governed else "", one, own), str):
                leads.append(kept + words.replace("' ", "'"))
        if name.lower().startswith(tuple(f"{article} " for article in self.articles)) and is_governed:
            leads.append(f"{kept}{lead.word} ")
        return leads

    def contracted(self, before: str, name: str) -> str:
        (article, _, rest), lead = name.partition(" "), self.lead(before, len(before))
        forms = (form for form, parts in self.merged.items() if parts == (lead.word, article.lower()))
        if lead.article or not (self.merges_articles_of_names and (form := next(forms, ""))):
            return before + name
        return f"{before[: lead.start]}{form.capitalize() if before[lead.start].isupper() else form} {rest}"

    def articles_before(self, name: str) -> list[str]:
        return sorted(self.articles)

    def cues(self, text: str, start: int, end: int) -> str:
        lead = self.lead(text, start)
        cues = f"lead:{lead.article or (lead.word if lead.word in self.other_determiners else 'bare')}"
        if lead.article or self.shows_no_article(lead.word):
            cues += f" article:{lead.article or 'none'}"
        return cues + self.gender_cue(text, "".join(text[:start].lower().split()[-1:]).rstrip("."), end)

    @cached_property
    def _noun_pattern(self) -> re.Pattern[str]:
        determiners = "|".join(word if word[-1] == "'" else f"{word} " for word in self.article_like)
        return re.compile(rf"\b({determiners})(\w{{3,}})".replace("'", APOSTROPHE), re.IGNORECASE)

    def nouns_in(self, text: str) -> Iterator[tuple[str, str]]:
        for determiner, noun in self._noun_pattern.findall(text):
            if noun.islower() and (
                article := self.article_like.get(_APOSTROPHE.sub("'", determiner.lower().strip()))
            ):
                yield noun, article

    def guessed_cues(self, name: str, translation: str, kind: str, nouns: Nouns) -> str:
        """A name that starts with a common noun takes that noun's article. A title in capitals takes none."""
        head, _, rest = name.partition(" ")
        noun = head.lower().partition("-")[0]
        if kind == PER or not noun.isalpha() or noun in self.function_words:
            return ""
        is_translated_noun = kind != WORK and rest and noun in nouns and head not in translation
        is_common = head.partition("-")[0].islower() or is_translated_noun or _NUMBERED.search(rest)
        return self.cues_of_noun(noun, nouns) if is_common else ""

    def described_cues(self, name: str, nouns: Nouns) -> str | None:
        noun = name.lower().split()[0].partition("-")[0]
        is_known = noun not in self.function_words and nouns.articles(noun) and noun[-1] not in "sx"
        return self.cues_of_noun(noun, nouns) if is_known else None

    def cues_of_noun(self, noun: str, nouns: Nouns) -> str:
        articles = dict.fromkeys(self.article_like.values())
        # An article that ends in s is a plural's, and an elided one hides the gender.
        fitting = [one for one in articles if one[-1] != "'" and (one[-1] != "s" or noun[-1] in "sx")]
        return f"article:{nouns.likeliest(noun, fitting)}"

    def shows_no_article(self, word: str) -> bool:
        """Whether a name that takes an article would have it after this word."""
        return not word or word in self.prepositions

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        lead, is_object = self.lead(text, start), False
        if reason := self.longer_name(text, start, end):
            return reason
        if lead.article and text[start - 3 : start].strip().istitle() and not opens_sentence(text, start - 3):
            return Pass.LONGER_NAME  # The article is part of the name.
        if lead.word in self.prepositions or lead.word in self.variants.values():
            if lead.word in self.connectors and self.longer_name(text, lead.start, end):
                return Pass.LONGER_NAME
        elif lead.word and (lead.article or old.tag == PER):
            # A verb or a title. It stays, and only the article is ours.
            lead = Lead(
                text.index(" ", lead.start) + 1 if " " in text[lead.start : start] else start,
                "",
                lead.article,
            )
        elif lead.word and old.tag == LOC and self.is_verb(lead.word):
            lead, is_object = Lead(start, "", ""), True
        elif lead.word:
            return Pass.MODIFIER  # "Le groupe Renault", "un Paris".
        following = _AFTER.match(text, end)
        after = following[1] if following else ""
        free = not after or (after in self.function_words and after not in self.relatives)
        return Slot(
            lead.start,
            end,
            kind=f"{lead.word}|{lead.article}",
            lead=text[lead.start : start],
            opens=opens_sentence(text, lead.start),
            agrees=not (is_object or lead.word in self.prepositions) or not free,
            tokenized=bool(re.search(rf"\w{APOSTROPHE} \w| \.$", text)),
        )

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        word, article = slot.kind.split("|")
        if new.is_borrower and new.tag != PER and old.tag == PER and not (word or slot.opens):
            return Pass.MODIFIER  # After a title or a comma, only a person can stand: "le maire, Obama".
        if new.tag == PER:
            words = Pass.ARTICLE if article else self.join(word, "none", new)
        elif new.tag == TERM:
            # With no parser, a noun's gender and number are known by its article alone.
            same = (
                old.habit.article == new.habit.article not in ("", MIXED)
                and (article or "bare") in new.habit.leads
            )
            words = self.join(word, article or "none", new) if same else Pass.AGREEMENT
        elif MIXED in (old.habit.article, new.habit.article):
            words = Pass.ARTICLE
        elif slot.agrees and self.agreement(old) != self.agreement(new):
            words = Pass.AGREEMENT
        else:
            words = self.repair(word, article or "none", old, new)
        if isinstance(words, Pass):
            return words
        return Edit(slot.start, slot.end, _as_written(words, slot) + new.text)

    def is_verb(self, word: str) -> bool:
        """By an ending that few nouns have. A place after it is its object."""
        return False

    def agreement(self, name: Name) -> str:
        """Names of one class take the same participles, adjectives and verbs."""
        return article_of(name)

    def repair(self, word: str, article: str, old: Name, new: Name) -> str | Pass:
        """The words before the new name, given those before the old one."""
        return self.join(word, article_of(new), new) if article == article_of(old) else Pass.ARTICLE

    def join(self, word: str, article: str, name: Name) -> str | Pass:
        """A word and an article as they are written before a name, with the space after them."""
        for form, parts in self.merged.items():
            if parts == (word, article):
                return f"{form} "
        return "".join(f"{part} " for part in (word, article) if part not in ("", "none"))


def article_of(name: Name) -> str:
    return name.habit.article or "none"


def _as_written(words: str, slot: Slot) -> str:
    """Keep the host's capital, its kind of apostrophe, and its tokenization."""
    own = re.search(APOSTROPHE, slot.lead)
    words = words.replace("' ", (own[0] if own else "'") + (" " if slot.tokenized else ""))
    return (
        words[:1].upper() + words[1:] if slot.lead[:1].isupper() or (slot.opens and not slot.lead) else words
    )
