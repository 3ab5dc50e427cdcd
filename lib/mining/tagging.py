"""Typing entries: a tagger reads a few of each entry's sentences, and they vote."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.languages.language import Language
from entaug.lib.matching.exact import places_of_forms
from entaug.lib.models.taggers import Snippet, Tagger
from entaug.lib.rows import rows_of

MAX_VOTES = 4
_SURE_OF_ONE, _SURE = 0.995, 0.9  # Past these, no more sentences are read.
_LIKELY_A_NAME = 0.3
_WORDS_AROUND = 4
_SURNAME = re.compile("(?:[^AEIOUa-z]{0,3}[AEIOU]){2,}[A-Z]?")  # It has syllables, as few acronyms do.

# Some sentences of each entry.
EVIDENCE = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("certainty", pa.float64()),
        ("sentence", pa.string()),  # Of the side that is tagged.
        ("forms", pa.string()),
        ("seen", pa.int64()),  # How often the corpus has its name.
    ]
)
# The tag is empty for what is no person, place or organization.
TYPED = pa.schema([("source", pa.string()), ("target", pa.string()), ("tag", pa.string())])
Snippets = dict[tuple[str, str], list[Snippet]]  # By an entry's source and target.


def snippets_of(evidence: pa.Table, language: Language, side: int) -> Snippets:
    """Where a name stands alone comes first: "Korea" is judged there, not inside "South Korea"."""
    found: Snippets = defaultdict(list)
    for source, target, sentence in sorted(rows_of(evidence, "source", "target", "sentence")):
        name, translation = (target, source) if side else (source, target)
        found[source, target] += _snippets(name, translation, sentence, language)
    return {
        entry: sorted(dict.fromkeys(own), key=lambda one: language.longer_name(*one[:3]) is not None)
        for entry, own in found.items()
    }


def voted_tags(snippets: Snippets, language: Language, tagger: Tagger) -> list[str]:
    votes: dict[tuple[str, str], list[dict[str, float]]] = {entry: [] for entry in snippets}
    for first, last in ((0, 1), (1, 2), (2, MAX_VOTES)):
        asked = [
            (entry, s)
            for entry, found in snippets.items()
            if not _decided(votes[entry])
            for s in found[first:last]
        ]
        for (entry, _), chances in zip(asked, tagger([snippet for _, snippet in asked]), strict=True):
            votes[entry].append(chances)

    tags = []
    for entry, cast in votes.items():
        mean = _mean(cast)
        if _takes_an_article(snippets[entry], language):
            mean[PER] = 0
        tags.append(max(mean, key=mean.__getitem__) if sum(mean.values()) >= _LIKELY_A_NAME else "")
    return tags


def _snippets(name: str, translation: str, sentence: str, language: Language) -> Iterator[Snippet]:
    """The words around a name decide its type, and the rest of the sentence only costs time."""
    for start, end in places_of_forms(name, sentence, language)[:1]:
        before = " ".join(sentence[:start].split(" ")[-_WORDS_AROUND - 1 :])[-100:]
        after = " ".join(sentence[end:].split(" ")[: _WORDS_AROUND + 1])[:100]
        yield Snippet(
            before + _as_usual(sentence[start:end]) + after,
            len(before),
            len(before) + end - start,
            translation,
        )


def _as_usual(name: str) -> str:
    """A tagger takes a surname in capitals for a company: Hideyoshi TOYOTOMI."""
    if name.isupper() or not name.isascii():
        return name
    return " ".join(word.title() if _SURNAME.fullmatch(word) else word for word in name.split(" "))


def _takes_an_article(snippets: list[Snippet], language: Language) -> bool:
    """Then it is a thing, which the tagger took for a person since it did not know the word."""
    count = sum("article:the" in (cues := language.cues(*one[:3])) or "lead:a" in cues for one in snippets)
    return count >= max(2, len(snippets) / 3)


def _mean(votes: list[dict[str, float]]) -> dict[str, float]:
    return {tag: sum(vote.get(tag, 0.0) for vote in votes) / max(len(votes), 1) for tag in (PER, LOC, ORG)}


def _decided(votes: list[dict[str, float]]) -> bool:
    mean = _mean(votes).values()
    sure = _SURE if len(votes) > 1 else _SURE_OF_ONE
    return bool(votes) and (max(mean) >= sure or sum(mean) <= 1 - sure)
