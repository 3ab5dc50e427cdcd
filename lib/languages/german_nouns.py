"""The article of a German name that the corpus lacks, from the common noun that it is built on."""

import re
from collections.abc import Iterator

from entaug.lib.entries import PER, WORK
from entaug.lib.languages.morphology import Morphology
from entaug.lib.languages.nouns import Nouns

_NOMINATIVES = ("der", "die", "das")
# What only one gender's singular can follow. "Der" counts where it starts a sentence, since it is then a nominative.
_ANY_ADJECTIVE, _NO_PLURAL = "(?: [a-zäöüß]{3,}en?)?", r"(?! \w+[ns]\b)"
_LEADS = {
    "der": rf"(?:Der|[Ee]inen){_ANY_ADJECTIVE}|[Dd](?:en|iesen){_ANY_ADJECTIVE}(?= [A-ZÄÖÜ]){_NO_PLURAL}|[Ee]in \w+er",
    "die": rf"(?:[Ee]iner?|zur|(?:mit|von|aus|bei|nach|in) der){_ANY_ADJECTIVE}",
    "das": rf"(?<!, )(?:[Dd]as|ins){_ANY_ADJECTIVE}|[Ee]in \w+es",
}
_NOUN = re.compile(
    rf"\b(?:{'|'.join(f'({lead})' for lead in _LEADS.values())}) (?=([A-ZÄÖÜ][a-zäöüß]{{2,}})\b(?!-))"
)
_ADJECTIVE = re.compile("(?:isch|lich|ig|al)e[rs]?$")
_ARTICLE_OF_ENDING = {"r": "der", "e": "die", "s": "das"}
_NUMBER = re.compile(r"^\d+\. | Nr\. \d.*")  # 15. Klavierkonzert, Violinsonate Nr. 5.
_TOWN_OR_COUNTRY = re.compile(r"(?:[^-](?:land|burg|berg|dorf|furt|hafen|heim|reich)|[Ss]tadt)$")
_SHORTEST_HEAD, _LONGEST_PREFIX, _SURELY_A_COMPOUND = 4, 4, 12  # In letters. A prefix is Neu or Groß.


def nouns_in(text: str) -> Iterator[tuple[str, str]]:
    return ((noun.lower(), _NOMINATIVES[leads.index(max(leads))]) for *leads, noun in _NOUN.findall(text))


def guessed_article(name: str, translation: str, kind: str, nouns: Nouns) -> str:
    """A name that is built on a common noun takes its article: das Optina-Kloster, die Abtei Roth."""
    first, *rest = _NUMBER.sub("", name).split() or [name]
    if kind == PER or " " not in translation or _TOWN_OR_COUNTRY.search(first):
        return ""
    if kind == WORK:
        is_numbered = bool(_NUMBER.search(name))
        is_description = not rest or rest[0] in ("der", "des")
        return _article_cue(first, translation, nouns, is_numbered and not rest) if is_description else ""
    if len(rest) == 1 and _ADJECTIVE.search(first) and first not in translation:
        return f"article:{_ARTICLE_OF_ENDING[first[-1]]} adjective:yes"  # Its ending shows the gender.
    if len(rest) == 1 and (cue := _article_cue(rest[0], translation, nouns, by_ending=False)):
        if first in translation:
            return cue
        if first.endswith("e"):  # An adjective.
            return f"{cue} adjective:yes"
    is_noun = len(first) > _LONGEST_PREFIX if rest else "-" in first or len(first) >= _SURELY_A_COMPOUND
    return _article_cue(first, translation, nouns, by_ending=is_noun and first != "Sankt")


def described_article(name: str, nouns: Nouns, lexicon: Morphology) -> str | None:
    """By its adjective's ending, or by the uses of its noun: Blauer Trank, Zauberstab, Stab des Feuers."""
    phrase = re.split(" (?:de[rs]|von) ", name)[0]
    *adjectives, head = phrase.split()
    ends = (head.lower().rpartition("-")[2][at:] for at in range(len(head)))
    noun = next((end for end in ends if len(end) >= _SHORTEST_HEAD and lexicon.lemmas(end)), "")
    if not (noun and head[0].isupper() and noun in lexicon.lemmas(noun)):
        return None
    if adjectives:
        endings = {
            word[-1] if re.search("e[rs]?$", word) and _is_adjective(word, lexicon) else ""
            for word in adjectives
        }
        article = _ARTICLE_OF_ENDING.get(endings.pop()) if len(endings) == 1 else None
    else:
        # By its ending alone, der Schütze would be taken for a feminine.
        article = nouns.surest(noun) if nouns.articles(noun) or noun[-1] != "e" else ""
    # With no -s in the genitive, a masculine changes in every case: der Schütze, dem Schützen.
    has_s = any(noun in lexicon.lemmas(noun + ending) for ending in ("s", "es"))
    if not article or has_s == (article == "die"):
        return None
    return f"article:{article}" + " adjective:yes" * bool(adjectives)


def _is_adjective(word: str, lexicon: Morphology) -> bool:
    return lexicon.is_common(word) and not lexicon.language.is_function_word(word)


def _article_cue(word: str, translation: str, nouns: Nouns, by_ending: bool) -> str:
    """A compound has the gender of its last noun. `by_ending` allows a guess where the corpus lacks that noun."""
    last = word.lower().rpartition("-")[2]
    if word in translation or not word[0].isupper():  # What is not translated is no common noun.
        return ""
    endings = (last[at:] for at in range(len(last)) if not at or len(last) - at >= _SHORTEST_HEAD)
    guessed = last if by_ending and last not in translation.lower() else ""
    head = next((ending for ending in endings if nouns.articles(ending)), guessed)
    return f"article:{nouns.likeliest(head, _NOMINATIVES)}" if head else ""
