"""Names that the corpus translates in another way than the glossary, as after a term was renamed."""

import re
from collections import Counter
from collections.abc import Sequence

from entaug.lib.glossary.matching import TermMatcher
from entaug.lib.languages.language import Language
from entaug.lib.text.view import plain

LEAST_PAIRS = 3
# A name has pronouns, adjectives and short forms beside it, so a rival must be far ahead of the given translation.
LEAD = 3
# How much commoner a rival's words are beside the name than elsewhere. A few pairs share many words by chance.
_LIFT, _LIFT_FOR_ONE_PAIR = 10, 3000
_SHORTEST_STEM = 5


def lacks_translation(matcher: TermMatcher, name: str, source: str, target: str) -> bool:
    """In any form, letter case or punctuation, and inside a compound too."""
    uses = [use for use in matcher.uses(source) if use.name == name]
    is_near = any(holds(entry.target, target) for use in uses for entry in use.entries)
    return bool(uses) and not (is_near or any(matcher.translations(uses, target)))


def holds(name: str, target: str) -> bool:
    """Its words may have other endings."""
    text, words = plain(target).lower(), re.findall(r"\w+", plain(name).lower())
    return all(word[: max(_SHORTEST_STEM, len(word) - 2)] in text for word in words)


def rival_of(
    given: Sequence[str], targets: Sequence[str], others: Sequence[str], least: float, language: Language
) -> str:
    """The words that stand in over `least` of the `targets`, and seldom in `others`. Empty if there are none."""
    own = " ".join(given).lower()
    words = [[word for word in language.words(plain(target)) if word.isalnum()] for target in targets]
    counts = Counter(word for sentence in words for word in dict.fromkeys(sentence))
    shares = {
        word: sum(holds(word, target) for target in targets) / len(targets)
        for word, _ in counts.most_common(20)
        if not language.is_function_word(word)
    }
    lift = max(_LIFT, _LIFT_FOR_ONE_PAIR / len(targets) ** 2)
    frequent = [
        word
        for word, share in shares.items()
        if share > least and share * len(others) >= lift * sum(holds(word, other) for other in others)
    ]
    # A part of the given translation is a short form of it: Mao for Mao Zedong.
    if not (
        best := max(
            (word for word in frequent if word.lower() not in own), key=shares.__getitem__, default=""
        )
    ):
        return ""
    sentence = next(sentence for sentence in words if best in sentence)
    start = end = sentence.index(best)
    while start and shares[best] == shares.get(sentence[start - 1]) and sentence[start - 1] in frequent:
        start -= 1
    while (
        end + 1 < len(sentence)
        and shares[best] == shares.get(sentence[end + 1])
        and sentence[end + 1] in frequent
    ):
        end += 1
    return " ".join(sentence[start : end + 1])
