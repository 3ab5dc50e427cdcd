"""Typing entries: a tagger reads a few of each entry's sentences, and they vote."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.languages.language import Language
from entaug.lib.method.mentions import places_of_forms
from entaug.lib.mining.certainty import as_a_known_place, as_a_person, is_a_name, with_tag
from entaug.lib.mining.sounds import alike
from entaug.lib.models.taggers import Snippet, Tagger
from entaug.lib.rows import rows_of, table_of

MAX_VOTES = 4
_SURE_OF_ONE, _SURE = 0.995, 0.9  # Past these, no more sentences are read.
_WORDS_AROUND = 4
_SURNAME = re.compile("(?:[^AEIOUa-z]{0,3}[AEIOU]){2,}[A-Z]?")  # It has syllables, as few acronyms do.

# Some sentence pairs of each entry.
EVIDENCE = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("certainty", pa.float64()),
        ("source_sentence", pa.string()),
        ("target_sentence", pa.string()),
        ("forms", pa.string()),
        ("seen", pa.int64()),  # How often the corpus has its name.
    ]
)
# The tag is empty for what is no whole name.
TYPED = pa.schema(
    [
        ("source", pa.string()),
        ("target", pa.string()),
        ("tag", pa.string()),
        ("certainty", pa.float64()),
        ("forms", pa.string()),
    ]
)


def type_entries(
    evidence: pa.Table, languages: tuple[Language, Language], side: int, tagger: Tagger
) -> pa.Table:
    snippets: dict[tuple[str, str, float], list[Snippet]] = defaultdict(list)
    forms: dict[tuple[str, str], str] = {}
    for source, target, certainty, *sentences, cell, _ in sorted(rows_of(evidence, *EVIDENCE.names)):
        forms[source, target] = cell
        name, translation = (target, source) if side else (source, target)
        snippets[source, target, certainty] += _snippets(name, translation, sentences[side], languages[side])
    for found in snippets.values():
        # Where a name stands alone comes first: "Korea" is judged there, not inside "South Korea".
        found[:] = sorted(dict.fromkeys(found), key=lambda s: languages[side].longer_name(*s[:3]) is not None)

    votes: dict[tuple[str, str, float], list[dict[str, float]]] = {entry: [] for entry in snippets}
    for first, last in ((0, 1), (1, 2), (2, MAX_VOTES)):
        asked = [
            (entry, s)
            for entry, found in snippets.items()
            if not _decided(votes[entry])
            for s in found[first:last]
        ]
        for (entry, _), chances in zip(asked, tagger([snippet for _, snippet in asked]), strict=True):
            votes[entry].append(chances)

    rows = []
    for (source, target, certainty), cast in votes.items():
        mean = _mean(cast)
        if certainty < 1 and _takes_an_article(snippets[source, target, certainty], languages[side]):
            mean[PER] = 0
        tag = max((PER, LOC, ORG), key=mean.__getitem__)
        (name, translation), other = (target, source) if side else (source, target), languages[1 - side]
        if tag == PER and not other.spaced:
            certainty = as_a_person(certainty, alike(name, translation, other))
        elif tag == LOC and list(other.tagged_names(translation)) == [(translation, LOC)]:
            certainty = as_a_known_place(certainty)
        rows.append(
            (
                source,
                target,
                tag if is_a_name(certainty, sum(mean.values())) else "",
                with_tag(certainty, mean[tag], sum(mean.values())),
                forms[source, target],
            )
        )
    return table_of(rows, TYPED)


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
