"""Common nouns that a corpus nearly always translates in one way. A model is tried on them, as on names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entaug.lib.languages.language import Language
from entaug.lib.method.mentions import NameFinder

_LEAST_PAIRS, _PAIRS_COMPARED, _MOST_TERMS = 8, 40, 500
_ALWAYS, _BOTH_WAYS = 0.9, 0.6
_AS_A_NOUN = 0.4  # The share of its mentions that end a phrase, and that follow a function word.
_Pair = tuple[str, str]


class SteadyTerm(NamedTuple):
    source: str
    target: str
    seen: int
    pairs: list[_Pair]


def steady_terms(pairs: Sequence[_Pair], source: Language, target: Language) -> list[SteadyTerm]:
    """The commonest first."""
    pairs = sorted(dict(pairs).items())
    found = {}
    for term, rows in _nouns([text for text, _ in pairs], source).items():
        own = [pairs[at] for at in rows[:: len(rows) // _PAIRS_COMPARED + 1]]
        phrases = Counter(phrase for _, text in own for phrase in set(_phrases(text, target)))
        if steady := sorted(phrase for phrase, count in phrases.items() if count >= _ALWAYS * len(own)):
            best = max(steady, key=len)
            found[term] = SteadyTerm(term, best, len(rows), [pair for pair in own if best in pair[1]])
    finder = NameFinder({term.target for term in found.values()}, target)
    texts = [text for _, text in pairs]
    seen = Counter(
        name
        for at, matches in finder.matches_in_views(texts).items()
        for name in {name for name, _, _ in finder.find_in_view(texts[at], matches)}
    )
    # A longer phrase has the word that its shorter one translates, and is no term for that alone.
    kept = [
        term
        for term in found.values()
        if term.seen >= _BOTH_WAYS * seen[term.target] > 0
        and term.target.lower() != term.source
        and not any(word in found and found[word].target == term.target for word in _parts(term.source))
    ]
    return sorted(kept, key=lambda term: (-term.seen, term.source))[:_MOST_TERMS]


def _parts(term: str) -> list[str]:
    return term.split() if " " in term else []


def _nouns(texts: Sequence[str], language: Language) -> dict[str, list[int]]:
    """Phrases of one or two words in lower case that behave as nouns, each with the sentences that have it."""
    rows: dict[str, list[int]] = defaultdict(list)
    ending, led = Counter[str](), Counter[str]()
    for row, text in enumerate(texts):
        words = ["", *language.words(text), ""]
        is_content = [
            word.isalpha() and word.islower() and not language.is_function_word(word) for word in words
        ]
        for first in filter(is_content.__getitem__, range(len(words))):
            for end in range(first + 1, first + 2 + is_content[first + 1]):
                phrase = " ".join(words[first:end])
                if rows[phrase][-1:] != [row] and phrase in text:
                    rows[phrase].append(row)
                    ending[phrase] += not is_content[end] and not words[end][:1].isupper()
                    led[phrase] += language.is_function_word(words[first - 1]) or not language.function_words
    return {
        phrase: own
        for phrase, own in rows.items()
        if len(own) >= _LEAST_PAIRS
        and len(phrase) > 2
        and min(ending[phrase], led[phrase]) >= _AS_A_NOUN * len(own)
    }


def _phrases(text: str, language: Language) -> Iterator[str]:
    """Of up to three words, with no function word at either end."""
    spans = language.spans(text)
    is_content = [
        text[a:b].isalpha() and b - a > language.spaced and not language.is_function_word(text[a:b])
        for a, b in spans
    ]
    for first, (start, _) in enumerate(spans):
        for last in range(first, min(first + 3, len(spans)) if is_content[first] else 0):
            if is_content[last]:
                yield text[start : spans[last][1]]
