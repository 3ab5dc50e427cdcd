"""Whether a model gets each entry right in sentences, and what it writes in its place.

The model may have been trained on an entry's own sentences. So a name is also tried in one that it borrows.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from os.path import commonprefix
from typing import NamedTuple

import pyarrow as pa

from entaug.lib.entries import TERM, Entry, entity_id
from entaug.lib.formats.sources import SourceLine
from entaug.lib.glossary.matching import TermMatcher, Use
from entaug.lib.hashing import hash64
from entaug.lib.languages import language
from entaug.lib.method.difficulty import in_context
from entaug.lib.method.missed import written_for
from entaug.lib.models.decoding import Decoder, Request
from entaug.lib.rows import table_of
from entaug.lib.text.sentences import sentences
from entaug.lib.translating.lines import LineTranslator

VERDICTS = pa.schema(
    [
        ("entity", pa.int64()),
        ("source", pa.string()),
        ("target", pa.string()),
        ("difficulty", pa.float64()),
        ("model_accuracy", pa.float64()),
        ("model_writes", pa.string()),
        ("example", pa.string()),
        ("example_output", pa.string()),
        ("pair_source", pa.string()),
        ("pair_target", pa.string()),
    ]
)
PAIRS_SAMPLED, _PAIRS_USED, _LENDERS = 4, 2, 20
_LIKELY = 0.4  # A name that has this probability in its place is not worth translating.


class _Example(NamedTuple):
    entry: Entry
    use: Use
    sentence: str  # Of the source, the one that has the name.
    source: str
    before: str  # The target, up to the name.
    name: str  # As the target has it.
    target: str

    @property
    def is_label(self) -> bool:
        return self.sentence.strip() == self.entry.source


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
    by_entry |= _with_borrowed(by_entry, matcher)
    unwritable = _unwritable([own[0] for own in by_entry.values() if own], decoder, matcher)
    examples = [one for entry, own in by_entry.items() if entry not in unwritable for one in own]
    chances: dict[Entry, list[float]] = defaultdict(list)
    for one, chance in zip(examples, _chances(examples, decoder), strict=True):
        chances[one.entry].append(chance)
    doubtful = [entry for entry, own in chances.items() if min(own) < _LIKELY]
    translator, outputs, declined = LineTranslator(decoder, langs, 1), dict[str, str](), set[str]()

    def translate(texts: Iterable[str]) -> None:
        new = sorted(set(texts) - outputs.keys())
        for text, one in zip(new, translator.translate(list(map(SourceLine, new))), strict=True):
            outputs[text] = one.text
            if not decoder.can_score and one.text == text and one.faults:  # A server may refuse a sentence.
                declined.add(text)

    def is_wrong(one: _Example) -> bool:
        output = outputs[one.sentence]
        return one.sentence not in declined and not (
            matcher.places(one.use, output) or (" " in one.name and one.name.lower() in output.lower())
        )

    missed: set[Entry] = set()
    for turn in range(_PAIRS_USED):
        asked = [by_entry[one][turn] for one in doubtful if one not in missed and turn < len(by_entry[one])]
        # A term has no borrowed sentence, and one that is right once is not worth more.
        asked = [
            one for one in asked if not turn or (one.entry.tag != TERM and chances[one.entry][turn] < _LIKELY)
        ]
        translate(one.sentence for one in asked)
        missed.update(one.entry for one in filter(is_wrong, asked))
    translate(text for entry in missed for text in (entry.source, *(one.sentence for one in by_entry[entry])))

    def pair(entry: Entry) -> tuple[str, str]:
        return by_entry[entry][0].source, by_entry[entry][0].target

    found: list[tuple[object, ...]] = [
        (entity_id(*entry[:2]), *entry[:2], in_context([0], 0), 0.0, *shown, *pair(entry))
        for entry, shown in sorted(unwritable.items())
    ]
    for entry in sorted(chances):
        own, shown = by_entry[entry], ("", "", "")
        accuracy = 1.0 if min(chances[entry]) < _LIKELY else None
        if entry in missed:
            wrong = [one.sentence for one in own if is_wrong(one)]
            accuracy, output = 1 - len(wrong) / len(own), outputs[wrong[0]]
            alone = outputs[entry.source]
            shown = written_for(entry.source, alone, output) or alone, wrong[0], output
        difficulty = in_context(chances[entry] if decoder.can_score else [accuracy or 0], accuracy)
        found.append(
            (
                entity_id(*entry[:2]),
                *entry[:2],
                difficulty,
                accuracy,
                *shown,
                *(pair(entry) if entry in missed else ("", "")),
            )
        )
    return table_of(found, VERDICTS)


def _with_borrowed(
    by_entry: dict[Entry, list[_Example]], matcher: TermMatcher
) -> dict[Entry, list[_Example]]:
    """Each name's first example, and then the name in a short sentence of another with its tag, or else alone."""
    lenders: dict[str, list[_Example]] = defaultdict(list)
    for one in sorted((own[0] for own in by_entry.values() if own), key=lambda one: len(one.source)):
        if not one.is_label and one.source.count(one.entry.source) == 1 and one.sentence == one.source:
            lenders[one.entry.tag].append(one)
    found = {}
    for entry, own in by_entry.items():
        if own and entry.tag != TERM:
            others = [one for one in lenders[entry.tag][:_LENDERS] if entry.source not in one.source]
            others.sort(key=lambda one: hash64(one.source + entry.source))
            texts = [(one.source.replace(one.entry.source, entry.source), one.before) for one in others]
            borrowed = (
                _example(entry, source, before + entry.target, matcher)
                for source, before in (*texts, (entry.source, ""))
            )
            found[entry] = [own[0], *islice(filter(None, borrowed), 1)]
    return found


def _unwritable(
    examples: Sequence[_Example], decoder: Decoder, matcher: TermMatcher
) -> dict[Entry, tuple[str, str, str]]:
    """The entries with a letter that the vocabulary lacks: what the model writes instead, and in which sentence.

    It would give such a name a high probability, with the unknown token in it, and `LineTranslator` would mend that.
    """
    writes = cache(decoder.writes)
    some = [one for one in examples if not all(map(writes, filter(str.isalpha, one.entry.target)))]
    if not some:
        return {}
    spelt = map(decoder.text_of, decoder.target_tokens([one.entry.target for one in some]))
    drafts = (own[0].text for own in decoder.translate([Request(one.sentence) for one in some], 1))
    return {
        one.entry: (written_for(one.entry.source, name, draft) or name.strip(), one.sentence, draft)
        for one, name, draft in zip(some, spelt, drafts, strict=True)
        if not matcher.places(one.use, draft)
    }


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
    before, name = target[: place.start], target[place.start : place.end]
    return _Example(entry, uses[0], sentence, source, before, name, target)


def _chances(examples: Sequence[_Example], decoder: Decoder) -> list[float]:
    """Of the name's tokens, after the real translation's earlier words. That is far cheaper than translating."""
    if not (examples and decoder.can_score):
        return [0.0] * len(examples)
    scores = decoder.score([Request(one.source, target=one.before + one.name) for one in examples])
    starts = decoder.target_tokens([one.before.rstrip() for one in examples])
    return [
        math.exp(sum(own.logs[len(commonprefix([list(own.tokens), list(start)])) : -1]))
        for own, start in zip(scores, starts, strict=True)
    ]
