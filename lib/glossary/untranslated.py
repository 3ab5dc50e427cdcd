"""Text that is not in the target's language: a copy of the source, or a translation into a third one.

The identifier needs a sentence to be sure. For a shorter text, the languages' word lists give a second opinion.
"""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cache

import langcodes

from entaug.lib.languages import language
from entaug.lib.languages.identifier import SURE, is_in_other_script, name_of, rival
from entaug.lib.languages.morphology import Morphology, morphology
from entaug.lib.text.view import Span

_WORD = re.compile(r"[^\W\d_]+")
_TOKEN = re.compile(r"\w+")
_HYPHENATED = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_RUN = 5  # So many words in lower case are no name.
_LONGEST_ACRONYM = 4
_LONGEST_NAME = 6  # In words or, in a script without spaces, in characters.
_CERTAIN, _LIKELY = 30, 4  # The identifier's leads, with no second opinion and with one.
_FOREIGN = 10  # So many times likelier in the source's language, a text is no loan: "Save", but not "Status".
_RARE = 3e-7  # The frequency of a word that no list has.
_SAME_LANGUAGE = 20  # The most distance between two tags.
_UNKNOWN_SHARE = 0.35  # Of a text's letters, in words that the lexicon lacks.


def copied(source: str, output: str) -> Span | None:
    """Where the output has a run of the source's words, with too many in lower case to be a name."""
    own, words = _TOKEN.findall(source), list(_TOKEN.finditer(output))
    known, theirs = {tuple(own[at : at + _RUN]) for at in range(len(own))}, [one[0] for one in words]
    runs: list[list[int]] = []
    for at in range(len(theirs) - _RUN + 1):
        if tuple(theirs[at : at + _RUN]) in known:
            runs.append([runs.pop()[0] if runs and runs[-1][1] == at + _RUN - 1 else at, at + _RUN])
    small, first, end = max(((sum(map(str.islower, theirs[a:b])), a, b) for a, b in runs), default=(0, 0, 0))
    return (words[first].start(), words[end - 1].end()) if small >= _RUN else None


def copied_sentences(sources: Sequence[str], outputs: Sequence[str], langs: tuple[str, str]) -> list[int]:
    """Which outputs are a sentence of the source, and no name nor a word that the two languages share."""
    source, target = (langcodes.Language.get(code or "und").language for code in langs)
    if not target or source == target:
        return []
    own = {_wording(text) for text in sources}
    same = {text for text in set(outputs) if _wording(text) in own and _needs_translating(text, langs)}
    return [at for at, text in enumerate(outputs) if text in same]


def _wording(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def _needs_translating(text: str, langs: tuple[str, str]) -> bool:
    if is_in_other_script(text, langs[1]):
        return sum(map(str.isalpha, text)) > 1  # A single letter is a symbol: π.
    words = _HYPHENATED.findall(text)
    is_shouted = text.isupper() and len(words) > 1
    words = [
        word for word in words if len(word) > (_LONGEST_ACRONYM if word.isupper() and not is_shouted else 1)
    ]
    source = morphology(language(langs[0] or "und"))  # An unknown language is read as English.
    if not (source.has_lexicon and word_frequencies(source.language.code)):
        length = len(words) if source.language.spaced else sum(map(len, words))
        return length > _LONGEST_NAME or rival(" ".join(words), langs[1]).lead > SURE
    common = list(filter(source.lemmas if source.language.capitalizes_nouns else source.is_common, words))
    if 2 * len(common) <= len(words):
        return sum(map(str.islower, words)) > 1 and rival(text, langs[1]).lead > SURE
    own, theirs = word_frequencies(source.language.code), word_frequencies(langs[1])
    odds = (own.get(word, _RARE) / theirs.get(word, _RARE) for word in map(str.casefold, common))
    return sum(map(math.log, odds)) > math.log(_FOREIGN)


@cache
def word_frequencies(code: str) -> Mapping[str, float]:
    """Of a language's common words, loanwords among them. There are lists for about forty."""
    import wordfreq  # Slow to import, and only a copy needs it.

    listed = langcodes.closest_supported_match(
        code, list(wordfreq.available_languages("small")), _SAME_LANGUAGE
    )
    return wordfreq.get_frequency_dict(listed, "small") if listed else {}


def third_language(source: str, outputs: Sequence[str], lang: str) -> str:
    """The name of the one that these sentences, or one of them, are in. The source's words are no evidence."""
    kept = set(_wording(source))
    new = [[word for word in _WORD.findall(text) if word.casefold() not in kept] for text in outputs]
    words = [word for own in new for word in own]
    if not words:
        return ""
    code, lead = rival(text := f" {' '.join(words)} ", lang)
    is_likely = lead > _LIKELY and _is_unknown(words, morphology(language(lang)), lead)
    if lead > _CERTAIN or is_likely or (len(text.strip()) > 1 and is_in_other_script(text, lang)):
        return name_of(code) if lead > SURE else "another language"
    rivals = (rival(" ".join(own), lang) for own in new if len(own) >= _RUN and len(new) > 1)
    return next((name_of(code) for code, lead in rivals if lead > _CERTAIN), "")


def _is_unknown(words: Sequence[str], rules: Morphology, lead: float) -> bool:
    if not rules.has_lexicon:
        return lead > (SURE + _CERTAIN) / 2
    long = [word for word in words if len(word) > 2]
    unknown = (word for word in long if not (rules.lemmas(word) or rules.is_words(rules.lower(word))))
    return sum(map(len, unknown)) > _UNKNOWN_SHARE * sum(map(len, long))
