"""Whether a model gets each entry right in sentences, bare as it is served, and what it writes in its place.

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
from entaug.lib.hashing import hash64
from entaug.lib.languages import language
from entaug.lib.matching.terms import TermMatcher
from entaug.lib.method.difficulty import in_context
from entaug.lib.method.missed import written_for
from entaug.lib.models.decoding import Decoded, Decoder, Request
from entaug.lib.rows import table_of
from entaug.lib.text.sentences import sentences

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
PAIRS_SAMPLED, _PAIRS_USED, _LENDERS = 4, 2, 3
_LIKELY = 0.4  # A name that has this probability in its place is not worth translating.


class _Example(NamedTuple):
    entry: Entry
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
    by_entry = {entry: own for entry, own in sorted(by_entry.items()) if own}
    # A name's last example is the one that the model cannot have seen. A term's first is its shortest.
    chances = dict(
        zip(
            by_entry,
            _chances([own[0 if entry.tag == TERM else -1] for entry, own in by_entry.items()], decoder),
            strict=True,
        )
    )
    outputs: dict[str, Decoded] = {}

    def translate(texts: Iterable[str]) -> None:
        new = sorted(set(texts) - outputs.keys())
        outputs.update(
            zip(new, (own[0] for own in decoder.translate(list(map(Request, new)), 1)), strict=True)
        )

    def is_wrong(one: _Example) -> bool:
        return not matcher.renders(one.entry.source, one.sentence, outputs[one.sentence].text)

    doubtful = [entry for entry, chance in chances.items() if chance < _LIKELY]
    translate(by_entry[entry][0].sentence for entry in doubtful)
    # A term has no borrowed sentence, and one that is right once is not worth more.
    again = [entry for entry in doubtful if entry.tag != TERM or is_wrong(by_entry[entry][0])]
    translate(by_entry[entry][-1].sentence for entry in again)
    wrong = {entry: [one.sentence for one in by_entry[entry] if is_wrong(one)] for entry in again}
    translate(
        entry.source for entry, own in wrong.items() if own and entry.source not in outputs[own[0]].text
    )
    found: list[tuple[object, ...]] = []
    for entry, own in by_entry.items():
        # What a server refuses or cuts off says nothing about the name, which then counts as not tried.
        if not (
            decoder.can_score or all(outputs[one.sentence].is_whole for one in own if one.sentence in outputs)
        ):
            continue
        accuracy = 1 - len(wrong.get(entry, ())) / len(own) if chances[entry] < _LIKELY else None
        shown = ("",) * 5
        if wrong.get(entry):
            output, alone = outputs[wrong[entry][0]].text, outputs.get(entry.source, Decoded("", True)).text
            alone *= (
                len(alone.split()) <= 2 * len(entry.source.split()) + 1
            )  # Given one word, a model may ramble.
            written = written_for(entry.source, alone, output) or alone
            shown = written, wrong[entry][0], output, own[0].source, own[0].target
        difficulty = in_context(chances[entry] if decoder.can_score else accuracy or 0, accuracy)
        found.append((entity_id(*entry[:2]), *entry[:2], difficulty, accuracy, *shown))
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
            others = list(
                islice((one for one in lenders[entry.tag] if entry.source not in one.source), _LENDERS)
            )
            others.sort(key=lambda one: hash64(one.source + entry.source))
            texts = [(one.source.replace(one.entry.source, entry.source), one.before) for one in others]
            borrowed = (
                _example(entry, source, before + entry.target, matcher)
                for source, before in (*texts, (entry.source, ""))
            )
            found[entry] = [own[0], *islice(filter(None, borrowed), 1)]
    return found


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
    return _Example(entry, sentence, source, before, name, target)


def _chances(examples: Sequence[_Example], decoder: Decoder) -> list[float]:
    """Of the name's tokens, after the real translation's earlier words. That is far cheaper than translating."""
    if not (examples and decoder.can_score):
        return [0.0] * len(examples)
    scores = decoder.score([Request(one.source, target=one.before + one.name) for one in examples])
    starts = decoder.target_tokens([one.before.rstrip() for one in examples])
    writes = cache(decoder.writes)  # It would give a name a high probability, with the unknown token in it.
    return [
        math.exp(sum(own.logs[len(commonprefix([list(own.tokens), list(start)])) : -1]))
        * all(map(writes, filter(str.isalpha, one.name)))
        for one, own, start in zip(examples, scores, starts, strict=True)
    ]
