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
_NUMBER = re.compile(r"^\d+\. | Nr\. \d.*")  # 15. Klavierkonzert, Violinsonate Nr. 5.
_TOWN_OR_COUNTRY = re.compile(r"(?:[^-](?:land|burg|berg|dorf|furt|hafen|heim|reich)|[Ss]tadt)$")
_SHORTEST_HEAD, _LONGEST_PREFIX, _SURELY_A_COMPOUND = 4, 4, 12  # In letters. A prefix is Neu or Groß.


class German(Language):
    has_noun_genders = True

    def nouns_in(self, text: str) -> Iterator[tuple[str, str]]:
        return ((noun.lower(), _ARTICLE_LIKE[determiner]) for determiner, noun in _NOUN.findall(text))

    def guessed_cues(self, name: str, translation: str, kind: str, nouns: Nouns) -> str:
        """A name that is built on a common noun takes its article: das Optina-Kloster, die Abtei Roth."""
        first, *rest = _NUMBER.sub("", name).split() or [name]
        if kind == PER or " " not in translation or _TOWN_OR_COUNTRY.search(first):
            return ""
        if kind == WORK:
            is_numbered = bool(_NUMBER.search(name))
            is_description = not rest or rest[0] in ("der", "des")
            return _article_cue(first, translation, nouns, is_numbered and not rest) if is_description else ""
        if len(rest) == 1 and (cue := _article_cue(rest[0], translation, nouns, by_ending=False)):
            if first in translation:
                return cue
            if first.endswith("e"):  # An adjective, which has this form only in the nominative.
                return f"{cue} lead:nominative"
        is_noun = len(first) > _LONGEST_PREFIX if rest else "-" in first or len(first) >= _SURELY_A_COMPOUND
        return _article_cue(first, translation, nouns, by_ending=is_noun and first != "Sankt")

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
        if not slot.kind or (articles and slot.kind not in (new.habit.leads or articles)):
            return Pass.ARTICLE
        if not articles:
            return super().fit(slot, old, new)
        words = slot.lead.lower() + articles[slot.kind]
        words = _MERGED.get(words, words)
        words = words.capitalize() if slot.opens or slot.lead[:1].isupper() else words
        return Edit(slot.start - len(slot.lead), slot.end, f"{words} {new.text}")


def _article_cue(word: str, translation: str, nouns: Nouns, by_ending: bool) -> str:
    """A compound has the gender of its last noun. `by_ending` allows a guess where the corpus lacks that noun."""
    last = word.lower().rpartition("-")[2]
    if word in translation or not word[0].isupper():  # What is not translated is no common noun.
        return ""
    endings = (last[at:] for at in range(len(last)) if not at or len(last) - at >= _SHORTEST_HEAD)
    guessed = last if by_ending and last not in translation.lower() else ""
    head = next((ending for ending in endings if nouns.articles(ending)), guessed)
    return f"article:{nouns.likeliest(head, _ARTICLES)}" if head else ""
