"""The one pass over the text: every occurrence of a name, with its context and its usage."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.entries import entity_id
from entaug.lib.hashing import hash64, pair_hash
from entaug.lib.languages.language import Language
from entaug.lib.method import faults
from entaug.lib.method.mentions import MentionFinder, Occurrence, Searched, in_raw_text
from entaug.lib.method.swaps.writing import cuts_cue
from entaug.lib.rows import table_of
from entaug.lib.text.style import Style, packed, style_of

# In characters. A longer line is no sentence: it is copied through, but never searched.
MAX_LINE_LENGTH = 10_000
_REACH = 300  # Characters on each side of a name. No cue and no usual context lies farther away.
_PAIRS_PER_STEP = 2000

SCHEMA = pa.schema(
    [
        ("line", pa.int32()),  # In the block, from 0.
        ("pair", pa.int64()),  # A hash of the pair's text; 0 where the name has no translation.
        ("entity", pa.int64()),
        ("start", pa.int32()),
        ("end", pa.int32()),
        ("target_start", pa.int32()),
        ("target_end", pa.int32()),
        ("context", pa.int64()),
        ("source_cues", pa.string()),
        ("target_cues", pa.string()),
        ("fault", pa.string()),  # Why the pair is no host. Mostly empty.
        ("styles", pa.string()),  # Of the block's two sides.
    ]
)
Pair = tuple[int, str, str]


def is_overlong(source: str, target: str) -> bool:
    return len(source) > MAX_LINE_LENGTH or len(target) > MAX_LINE_LENGTH


class Survey(NamedTuple):
    """What a whole block shows, whatever the dictionary."""

    lengths: faults.Lengths
    ratio: float
    styles: tuple[Style, Style]


@dataclass(frozen=True)
class Scanner:
    finder: MentionFinder
    source: Language
    target: Language
    window: int

    def survey(self, pairs: Sequence[Pair]) -> Survey:
        sources, targets = ([pair[side] for pair in pairs] for side in (1, 2))
        lengths = np.fromiter(map(len, sources), np.int64), np.fromiter(map(len, targets), np.int64)
        styles = style_of(sources, self.source.shows_tokens), style_of(targets, self.target.shows_tokens)
        return Survey(lengths, faults.usual_ratio(lengths, self.source, self.target), styles)

    def scan(self, pairs: Iterable[Pair], survey: Survey | None = None) -> pa.Table:
        """`survey` is that of the block, where these pairs are only some of it."""
        pairs = list(pairs)
        survey = survey or self.survey(pairs)
        # One step at a time over many rows. The matcher's tables and jieba's would otherwise push
        # each other out of the processor's cache.
        named = [pair for pair in pairs if self.finder.touches(pair[1]) and not is_overlong(pair[1], pair[2])]
        rows: list[tuple[object, ...]] = []
        for at in range(0, len(named), _PAIRS_PER_STEP):
            sides = [
                (line, Searched(source, self.source), Searched(target, self.target))
                for line, source, target in named[at : at + _PAIRS_PER_STEP]
            ]
            for pair, found in zip(sides, [self.finder.find_in(*pair[1:]) for pair in sides], strict=True):
                if found:
                    rows += self._rows(*pair, found, survey)
        table = table_of(rows, SCHEMA.remove(len(SCHEMA) - 1))
        return table.append_column("styles", pa.repeat(packed(survey.styles), len(table)))

    def _rows(
        self, line: int, source: Searched, target: Searched, found: list[Occurrence], survey: Survey
    ) -> Iterable[tuple[object, ...]]:
        pair, fault = pair_hash(source.view.text, target.view.text), ""
        if faults.is_far_off(len(source.text), len(target.text), survey.ratio):
            fault = faults.LENGTH
        first = found[0]
        if source.text[first.start : first.end] in target.text and faults.is_copy(source.text, target.text):
            fault = faults.COPY
        reach = max(_REACH, 30 * self.window)
        for one in found:
            name, start, end, translation, target_start, target_end = in_raw_text(one, source, target)
            place = entity_id(name, translation), start, end, target_start, target_end
            if not translation:
                yield line, 0, *place, hash64(""), "", "", ""
                continue
            here = _near(source.text, one.start, one.end, reach)
            there = _near(target.text, one.target_start, one.target_end, reach)
            cues = (
                _cues(self.source, survey.styles[0], name, *here),
                _cues(self.target, survey.styles[1], translation, *there),
            )
            yield line, pair, *place, hash64(self.source.context(*here, self.window)), *cues, fault


def _near(text: str, start: int, end: int, reach: int) -> tuple[str, int, int]:
    """A name's surroundings, so that the work for one mention does not grow with its line."""
    if len(text) <= 2 * reach:
        return text, start, end
    first = max(start - reach, 0)
    return text[first : end + reach], start - first, end - first


def _cues(language: Language, style: Style, name: str, text: str, start: int, end: int) -> str:
    cues = language.cues(text, start, end)
    if style.some_tokenized and language.shows_tokens(text):
        cues += cuts_cue(name, text[start:end])
    return cues


def with_slips(mentions: pa.Table, survey: Survey) -> tuple[pa.Table, list[faults.Stretch]]:
    """A whole block's mentions with the fault of those where its sides have slipped, and those stretches."""
    lines, found = mentions["line"].to_numpy(), mentions["pair"].to_numpy() != 0
    stretches = faults.slipped_stretches(survey.lengths, survey.ratio, lines, found)
    slipped = np.zeros(len(survey.lengths[0]), bool)
    for start, end in stretches:
        slipped[max(start - faults.MARGIN, 0) : end + faults.MARGIN] = True
    # Another dictionary may have shown other stretches.
    fault = pc.if_else(pc.equal(mentions["fault"], faults.SLIPPED), "", mentions["fault"])
    fault = pc.if_else(pc.and_(slipped[lines] & found, pc.equal(fault, "")), faults.SLIPPED, fault)
    return mentions.set_column(SCHEMA.get_field_index("fault"), "fault", fault), stretches


def possible_hosts(mentions: pa.Table) -> pa.Table:
    """The mentions in pairs that have no fault. Of an entity's copies of one pair, only the first."""
    mentions = mentions.filter(pc.and_(pc.equal(mentions["fault"], ""), pc.not_equal(mentions["pair"], 0)))
    keys = mentions["pair"].to_numpy() ^ mentions["entity"].to_numpy()
    return mentions.take(np.sort(np.unique(keys, return_index=True)[1]))
