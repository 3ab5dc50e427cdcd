"""German: where a guest can stand, and the article of one that is built on a common noun.

Any other name replaces its host's as it is.
"""

import re
from collections.abc import Iterator

from entaug.lib.entries import PER, WORK
from entaug.lib.languages.language import Language, opens_sentence
from entaug.lib.languages.nouns import Nouns
from entaug.lib.languages.slots import Edit, Name, Pass, Slot
from entaug.lib.text.words import word_set

_UNKNOWN = "unknown"  # The name is a whole phrase, in a case that cannot be told.
_CASE_AFTER = {
    **dict.fromkeys(word_set("aus bei mit seit von zu gegenüber außer in"), "dative"),
    **dict.fromkeys(word_set("für gegen ohne um durch über"), "accusative"),
    **dict.fromkeys(
        word_set("dass wenn weil ob obwohl nachdem bevor sagte erklärte sagt teilte"), "nominative"
    ),
    **dict.fromkeys(
        word_set("nach an auf unter vor hinter neben zwischen und oder wie als hat hatte ist war wird"),
        _UNKNOWN,
    ),
}
_ARTICLES = {
    "der": {"nominative": "der", "accusative": "den", "dative": "dem"},
    "die": {"nominative": "die", "accusative": "die", "dative": "der"},
    "das": {"nominative": "das", "accusative": "das", "dative": "dem"},
}
_MERGED = {"in dem": "im", "von dem": "vom", "bei dem": "beim", "zu dem": "zum", "zu der": "zur"}
# Only determiners that no plural has. "Der" counts where it starts a sentence, since it is then a nominative.
_ARTICLE_LIKE = {
    **dict.fromkeys(("Der", "einen", "Einen"), "der"),
    **dict.fromkeys(("eine", "Eine", "einer", "zur"), "die"),
    **dict.fromkeys(("das", "Das", "ins"), "das"),
}
_NOUN = re.compile(rf"\b({'|'.join(_ARTICLE_LIKE)}) ([A-ZÄÖÜ][a-zäöüß]{{2,}})\b(?!-)")
_WORD_BEFORE = re.compile(r"(\w+) $")
_REFERS_BACK = re.compile(r" ?, (?:\w+ )?(?:der|die|das|dessen|deren|dem|den)\b")
_HEAD = re.compile(r"(?:\d+\. )?(\S+)(.*)")
# What may follow the noun of a title that is also a description: Violinsonate Nr. 5, Karte des Rumtreibers.
_DESCRIBES = re.compile(r"(?: (?:Nr\. )?\d.*| de[rs] .*)?")
_TOWN_OR_COUNTRY = re.compile(r"(?:[^-](?:land|burg|berg|dorf|furt|hafen|heim|reich)|[Ss]tadt)$")
_SHORTEST_HEAD, _SURELY_A_COMPOUND = 4, 12  # In letters.


class German(Language):
    has_noun_genders = True

    def nouns_in(self, text: str) -> Iterator[tuple[str, str]]:
        return ((noun.lower(), _ARTICLE_LIKE[determiner]) for determiner, noun in _NOUN.findall(text))

    def guessed_cues(self, name: str, translation: str, kind: str, nouns: Nouns) -> str:
        """A compound has the gender of its last noun: das Optina-Kloster, die Prophetenmoschee."""
        word, rest = found.groups() if (found := _HEAD.match(name)) else ("", "")
        is_title = kind == WORK and not _DESCRIBES.fullmatch(rest)
        if (
            kind == PER
            or is_title
            or word in translation
            or " " not in translation
            or _TOWN_OR_COUNTRY.search(word)
        ):
            return ""
        last = word.lower().rpartition("-")[2]
        endings = (last[at:] for at in range(len(last)) if not at or len(last) - at >= _SHORTEST_HEAD)
        head = next((ending for ending in endings if nouns.articles(ending)), "")
        is_compound = "-" in word or len(word) >= _SURELY_A_COMPOUND
        if not head and is_compound and not rest and kind != WORK and last not in translation.lower():
            head = last  # The corpus lacks the noun, so its ending must tell.
        return f"article:{nouns.likeliest(head, _ARTICLES)}" if head else ""

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        """Its kind is the case of a name that is a whole phrase, and empty after an article or a title."""
        slot = super().slot(text, start, end, old)
        if isinstance(slot, Pass) or _REFERS_BACK.match(text, end):
            return slot
        if before := _WORD_BEFORE.search(text, max(0, start - 20), start):
            return slot._replace(kind=_CASE_AFTER.get(before[1].lower(), ""), lead=before[0])
        return slot._replace(kind="nominative" if opens_sentence(text, start) else "")

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        if not new.is_guest or new.tag == old.tag == PER:
            return super().fit(slot, old, new)
        articles = _ARTICLES.get(new.habit.article)
        if not slot.kind or (articles and slot.kind == _UNKNOWN):
            return Pass.ARTICLE
        if not articles:
            return super().fit(slot, old, new)
        words = slot.lead.lower() + articles[slot.kind]
        words = _MERGED.get(words, words)
        words = words.capitalize() if slot.opens or slot.lead[:1].isupper() else words
        return Edit(slot.start - len(slot.lead), slot.end, f"{words} {new.text}")
