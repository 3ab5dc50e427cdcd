"""Names that the corpus translates in another way than the glossary, as after a term was renamed."""

import re
from collections import Counter
from collections.abc import Sequence

from entaug.lib.entries import LOC, ORG, PER, Entry
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.naming import NameRules
from entaug.lib.matching.inflected import holds
from entaug.lib.matching.terms import TermMatcher
from entaug.lib.method.swaps.borrowing import kind_of
from entaug.lib.text.view import plain

LEAST_PAIRS = 3
# How much commoner a rival's words are beside the name than elsewhere. A few pairs share many words by chance.
_LIFT, _LIFT_FOR_ONE_PAIR = 10, 3000
_LONGEST_ACRONYM, _MOSTLY = 4, 0.7


def has_one_sense(entry: Entry, language: NameRules) -> bool:
    """Not so a person or a brand that is named by a word: where May is translated, it is the month."""
    is_a_word = entry.source.isalpha() and bool(morphology(language).lemmas(entry.source))
    return not (is_a_word and (entry.source == entry.target or kind_of(entry.tag) in (PER, ORG)))


def is_a_place(entry: Entry, language: NameRules) -> bool:
    return (kind_of(entry.tag) if entry.tag else language.tag_of_name(entry.source)) == LOC


def pairs_to_beat(occurrences: int, lacking: int) -> float:
    """A rival has most of the name's pairs. Where the given translation has next to none, several may share them."""
    return max(LEAST_PAIRS - 1, occurrences * (0.3 if lacking > 0.9 * occurrences else 0.5))


def lacks_translation(matcher: TermMatcher, name: str, source: str, target: str) -> bool:
    """In any form, letter case or punctuation, and inside a compound too."""
    uses = [use for use in matcher.uses(source) if use.name == name]
    is_near = any(holds(entry.target, target) for use in uses for entry in use.entries)
    return bool(uses) and not (is_near or any(matcher.translations(uses, target)))


def rivals_of(
    given: Sequence[str],
    is_place: bool,
    targets: Sequence[str],
    others: Sequence[str],
    least: float,
    language: NameRules,
) -> list[str]:
    """The runs of words that stand in over `least` of the `targets`, and seldom in `others`."""
    own = " ".join(given).lower()
    targets = list(map(plain, targets))
    words = [[word for word in language.words(target) if word.isalnum()] for target in targets]
    counts = Counter(word for sentence in words for word in dict.fromkeys(sentence))
    shares = {
        word: sum(holds(word, target) for target in targets) / len(targets)
        for word, _ in counts.most_common(20)
        if not language.is_function_word(word)
    }
    distinct = {re.sub(r"\d+", "", target) for target in targets}  # A template's copies are one pair here.
    lift = max(_LIFT, _LIFT_FOR_ONE_PAIR / len(distinct) ** 2)
    frequent = [
        word
        for word, share in shares.items()
        if share > least and share * len(others) >= lift * sum(holds(word, other) for other in others)
    ]
    rivals: list[str] = []
    for word in sorted(frequent, key=lambda word: -shares[word]):
        sentence, target = next(one for one in zip(words, targets, strict=True) if word in one[0])
        if word.lower() in own or any(holds(rival, target) for rival in rivals):
            continue
        start = end = sentence.index(word)
        alike = {one for one in frequent if shares[one] == shares[word]}
        while start and sentence[start - 1] in alike:
            start -= 1
        while end + 1 < len(sentence) and sentence[end + 1] in alike:
            end += 1
        rival = " ".join(sentence[start : end + 1])
        if not (_stands_for(word, given, language) or (is_place and _describes(rival, targets, language))):
            rivals.append(rival)
    return rivals


def _stands_for(word: str, given: Sequence[str], language: NameRules) -> bool:
    """Whether it may be a name's acronym or adjective, which is no other translation: US, Italian."""
    is_acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM and all(" " in one for one in given)
    is_adjective = word.islower() or language.is_no_name(word, 0, len(word))
    return is_acronym or (is_adjective and all(one[0].isupper() for one in given))


def _describes(rival: str, targets: Sequence[str], language: NameRules) -> bool:
    """For a place, one word that mostly stands before a noun is its adjective, whatever its ending: Dutch."""
    found = [(target, target.find(rival)) for target in targets if rival in target and " " not in rival]
    modifiers = sum(language.is_modifier(target, at, at + len(rival)) for target, at in found)
    return modifiers > _MOSTLY * len(found)
