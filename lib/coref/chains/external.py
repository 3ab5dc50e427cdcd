"""Between our mentions and chains that come from elsewhere, with tokens and spans of their own."""

import bisect
import difflib
import itertools
from collections.abc import Sequence

from entaug.lib.coref.chains.resolver import Resolution, chains_of
from entaug.lib.coref.files.annotations import Annotation, Span
from entaug.lib.coref.mentions import spanish
from entaug.lib.coref.mentions.mention import Mention, by_sentence
from entaug.lib.coref.mentions.spanish_agreement import finite_verb
from entaug.lib.coref.mentions.spanish_phrases import mention_at
from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.errors import EntaugError

_SAME_TEXT = 0.8  # CorefUD writes `de el` for `del`, and a tokenizer may change the quotes.


def annotation_of(id: str, sentences: Sequence[Parse], resolution: Resolution) -> Annotation:
    document = Annotation(id, [sentence.tokens for sentence in sentences])
    starts = document.starts
    for number, entity in enumerate(chains_of(resolution), 1):
        document.chains[f"e{number}"] = [
            Span(starts[m.sentence] + m.start, starts[m.sentence] + m.end) for m in entity.mentions
        ]
    return document


def place_chains(
    document: Annotation, sentences: Sequence[Parse], found: Sequence[Mention]
) -> dict[Mention, str]:
    """The chain of each given mention: one that was `found` with the same head, or else a new one."""
    if len(own := [tokens for tokens in document.sentences if tokens]) != len(sentences):
        raise EntaugError(
            f"--chains: document {document.id} has {len(own)} sentences, and the source has {len(sentences)}."
        )
    starts = [0, *itertools.accumulate(map(len, own))]
    words = [
        _words_of(tokens, sentence, document.id) for tokens, sentence in zip(own, sentences, strict=True)
    ]
    ours = by_sentence(found, len(sentences))
    placed: dict[Mention, str] = {}
    for chain, spans in document.chains.items():
        for start, end in spans:
            number = min(bisect.bisect_right(starts, start), len(own)) - 1
            covered = words[number][start - starts[number] : max(end, start + 1) - starts[number]]
            if inside := sorted({at for token in covered for at in token}):
                choose = _overt if end > start else _dropped
                if chosen := choose(sentences[number], number, inside, ours[number]):
                    placed.setdefault(chosen, chain)
    return placed


def _words_of(tokens: Sequence[str], sentence: Parse, id: str) -> list[list[int]]:
    """For each given token, our words that share a character with it."""
    theirs, ours = (
        [
            (character, at)
            for at, token in enumerate(side)
            for character in token.lower()
            if character not in "_ "
        ]
        for side in (tokens, sentence.tokens)
    )
    matcher = difflib.SequenceMatcher(None, [c for c, _ in theirs], [c for c, _ in ours], autojunk=False)
    if matcher.ratio() < _SAME_TEXT:
        raise EntaugError(
            f"--chains: document {id} has {' '.join(tokens)[:60]!r} where the source has {sentence.text[:60]!r}."
        )
    words: list[set[int]] = [set() for _ in tokens]
    for first, second, size in matcher.get_matching_blocks():
        for step in range(size):
            words[theirs[first + step][1]].add(ours[second + step][1])
    return [sorted(own) for own in words]


def _overt(sentence: Parse, number: int, inside: list[int], found: list[Mention]) -> Mention | None:
    candidates = [mention for mention in found if mention.kind != "dropped" and mention.head in inside]
    if candidates:
        head = sentence.top([mention.head for mention in candidates])
        return min((m for m in candidates if m.head == head), key=lambda m: abs(m.end - 1 - inside[-1]))
    head = sentence.top(inside)
    # The name in `la actriz Rona Hartner` is part of a mention whose head is outside it.
    whole = next((mention for mention in found if sentence[head].lower in mention.name), None)
    if whole or sentence[head].pos not in ("NOUN", "PROPN"):
        return whole
    return mention_at(sentence, number, head, "noun", noun=sentence[head].lower, plural=sentence[head].plural)


def _dropped(sentence: Parse, number: int, inside: list[int], found: list[Mention]) -> Mention | None:
    """Its clause is headed by the next word. Else its verb is the next finite one, or the one just before."""
    clauses = {
        verb: at for at in range(len(sentence.words)) if (verb := finite_verb(sentence, at)) is not None
    }
    near = [*range(inside[0], inside[0] + 3), inside[0] - 1, *range(inside[0] + 3, inside[0] + 8)]
    nearest = next((clauses[at] for at in near if at in clauses), None)
    clause = inside[0] if inside[0] in clauses.values() else nearest
    if clause is None:
        return None
    known = next((m for m in found if m.kind == "dropped" and m.head == clause), None)
    if known or "Person=3" not in sentence[finite_verb(sentence, clause) or 0].morph:
        return known
    return spanish.dropped_subject(sentence, number, clause)
