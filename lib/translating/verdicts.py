"""Whether a model gets each entry right in its own sentences, and what it writes in its place."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from os.path import commonprefix
from typing import NamedTuple

import pyarrow as pa
from rapidfuzz.fuzz import partial_ratio_alignment

from entaug.lib.entries import Entry, entity_id
from entaug.lib.formats.sources import SourceLine
from entaug.lib.glossary.matching import TermMatcher, Use
from entaug.lib.languages import language
from entaug.lib.models.decoding import Decoder, Request
from entaug.lib.rows import table_of
from entaug.lib.text.sentences import sentences
from entaug.lib.translating.lines import LineTranslator

VERDICTS = pa.schema(
    [
        ("entity", pa.int64()),
        ("model_accuracy", pa.float64()),
        ("model_writes", pa.string()),
        ("example", pa.string()),
        ("example_output", pa.string()),
    ]
)
PAIRS_SAMPLED, _PAIRS_USED = 5, 2
_LIKELY = 0.4  # A name that has this probability in its place is not worth translating.
_ALIKE = 60  # Of 100.
_WORD = re.compile(r"\w")


class _Example(NamedTuple):
    entry: Entry
    use: Use
    sentence: str  # Of the source, the one that has the name.
    source: str
    before: str  # The target, up to the name.
    name: str  # As the target has it.


def verdicts(
    rows: Sequence[tuple[Entry, str, str]], entries: Sequence[Entry], decoder: Decoder, langs: tuple[str, str]
) -> pa.Table:
    """`rows` has pairs of some entries. Any translation that `entries` has for a name is right."""
    matcher = TermMatcher(entries, language(langs[0]), language(langs[1]))
    by_entry: dict[Entry, list[_Example]] = defaultdict(list)
    # A short sentence costs less, and a label is no test of a name that also has sentences.
    for entry, source, target in sorted(
        rows, key=lambda row: (row[1].strip() == row[0].source, len(row[1]), row)
    ):
        if len(by_entry[entry]) < _PAIRS_USED and (one := _example(entry, source, target, matcher)):
            by_entry[entry] += [one] * decoder.takes(source)
    examples = [one for own in by_entry.values() for one in own]
    doubtful = {
        one.entry
        for one, chance in zip(examples, _chances(examples, decoder), strict=True)
        if chance < _LIKELY
    }
    translator, outputs = LineTranslator(decoder, langs, 1), dict[str, str]()

    def translate(texts: Iterable[str]) -> None:
        new = sorted(set(texts) - outputs.keys())
        outputs.update(
            zip(new, (one.text for one in translator.translate(list(map(SourceLine, new)))), strict=True)
        )

    def is_wrong(one: _Example) -> bool:
        output = outputs[one.sentence]
        return not (
            matcher.places(one.use, output) or (" " in one.name and one.name.lower() in output.lower())
        )

    # Only an entry that its first sentence misses is worth more.
    translate(by_entry[entry][0].sentence for entry in doubtful)
    missed = [entry for entry in doubtful if is_wrong(by_entry[entry][0])]
    translate(text for entry in missed for text in (entry.source, *(one.sentence for one in by_entry[entry])))
    found = [(entity_id(*entry[:2]), 1.0, "", "", "") for entry in sorted(doubtful.difference(missed))]
    for entry in sorted(missed):
        own = by_entry[entry]
        output = outputs[own[0].sentence]
        accuracy, written = (
            1 - sum(map(is_wrong, own)) / len(own),
            _written(entry.source, outputs[entry.source], output),
        )
        found.append((entity_id(*entry[:2]), accuracy, written, own[0].sentence, output))
    return table_of(found, VERDICTS)


def _example(entry: Entry, source: str, target: str, matcher: TermMatcher) -> _Example | None:
    uses = [use for use in matcher.uses(source) if entry in use.entries]
    if not uses or not (place := matcher.translations(uses[:1], target)[0]):
        return None
    spans = [
        span
        for span in sentences(source, matcher.source.code)
        if span[0] < uses[0].end and uses[0].start < span[1]
    ]
    sentence = source[spans[0][0] : spans[-1][1]] if spans else source
    return _Example(entry, uses[0], sentence, source, target[: place.start], target[place.start : place.end])


def _chances(examples: Sequence[_Example], decoder: Decoder) -> list[float]:
    """Of the name's tokens, after the real translation's earlier words. That is far cheaper than translating."""
    if not examples:
        return []
    scores = decoder.score([Request(one.source, target=one.before + one.name) for one in examples])
    starts = decoder.target_tokens([one.before.rstrip() for one in examples])
    return [
        math.exp(sum(own.logs[len(commonprefix([list(own.tokens), list(start)])) : -1]))
        for own, start in zip(scores, starts, strict=True)
    ]


def _written(name: str, alone: str, output: str) -> str:
    """The name itself, or the words of the output that are most like its translation alone. Else that translation."""
    if name in output:
        return name
    found = partial_ratio_alignment(alone.lower(), output.lower(), score_cutoff=_ALIKE)
    if not found:
        return alone
    start, end = found.dest_start, min(found.dest_end, len(output))
    while start and _WORD.match(output, start) and _WORD.match(output, start - 1):
        start -= 1
    while end and _WORD.match(output, end - 1) and _WORD.match(output, end):
        end += 1
    return output[start:end].strip(" ,.?!")
