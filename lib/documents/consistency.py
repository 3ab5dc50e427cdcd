"""How steadily a translation renders each name or noun phrase that recurs in a document. It needs no reference."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from entaug.lib.coref.parsing.syntax import Parse
from entaug.lib.documents.reading import Phrase
from entaug.lib.documents.wording import base_form, has_word
from entaug.lib.languages.language import Language
from entaug.lib.models.aligners import Aligner

COLUMNS = ("source", "target", "count", "differing", "others", "line")
_MOST_GAP = 2  # Words between two that translate one phrase.


def consistency(
    sentences: Sequence[Parse],
    outputs: Sequence[str],
    recurring: Sequence[Sequence[Phrase]],
    align: Aligner,
    languages: tuple[Language, Language],
) -> dict[str, Any]:
    """`recurring` has each phrase's mentions in one document, numbered by line. An unaligned one is left out."""
    lines = sorted({phrase.sentence for own in recurring for phrase in own})
    spans = {line: languages[1].spans(outputs[line]) for line in lines}
    pairs = [
        (sentences[line].tokens, [outputs[line][start:end] for start, end in spans[line]]) for line in lines
    ]
    links = dict(zip(lines, align(pairs), strict=True))

    def rendering(phrase: Phrase) -> str:
        line, text = phrase.sentence, outputs[phrase.sentence]
        linked = {to for at, to in links[line] if phrase.start <= sentences[line][at].start < phrase.end}
        words = [
            to
            for to in sorted(linked)
            if re.search(r"\w", own := text[slice(*spans[line][to])])
            if not languages[1].is_function_word(own)
        ]
        run = max(_runs(words), key=len, default=[])
        return base_form(text[spans[line][run[0]][0] : spans[line][run[-1]][1]], languages[1]) if run else ""

    later, wavering = 0, defaultdict(list)
    for own in recurring:
        found = [(phrase, word) for phrase in own if (word := rendering(phrase))]
        if len(found) < 2:
            continue
        (_, first), rest = found[0], found[1:]
        later += len(rest)
        differing = [
            phrase
            for phrase, word in rest
            if not (
                has_word(phrase, first, outputs[phrase.sentence], languages)
                or has_word(phrase, word, first, languages)
            )
        ]
        if differing:
            wavering[own[0].base].append(([word for _, word in found], differing))
    rows = sorted((_row(source, own) for source, own in wavering.items()), key=lambda row: -row["differing"])
    differ = sum(row["differing"] for row in rows)
    share = 100 * (1 - differ / later) if later else None
    return {"consistency": share, "later_mentions": later, "differing": differ, "wavering": rows}


def _runs(numbers: Sequence[int]) -> Iterator[Sequence[int]]:
    start = 0
    for at in range(1, len(numbers) + 1):
        if at == len(numbers) or numbers[at] - numbers[at - 1] > _MOST_GAP + 1:
            yield numbers[start:at]
            start = at


def _row(source: str, documents: list[tuple[list[str], list[Phrase]]]) -> dict[str, Any]:
    """A row of a glossary, with the commonest rendering as its target."""
    words = Counter(word for own, _ in documents for word in own)
    target, *others = (word for word, _ in words.most_common())
    differing = [phrase for _, own in documents for phrase in own]
    cells = source, target, words.total(), len(differing), " | ".join(others), differing[0].sentence + 1
    return dict(zip(COLUMNS, cells, strict=True))
