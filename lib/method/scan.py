"""The one pass over the text: every occurrence of a name, with its context and its usage."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, starmap
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from entaug.lib.entries import entity_id
from entaug.lib.hashing import hash64, pair_hash
from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import form_vote
from entaug.lib.method import faults
from entaug.lib.method.mentions import MentionFinder, Occurrence
from entaug.lib.method.swaps.writing import cuts_cue
from entaug.lib.text.style import Style, packed, style_of
from entaug.lib.text.view import View, folded, unusual

# In characters. A longer line is no sentence: it is copied through, but never searched.
MAX_LINE_LENGTH = 10_000
_REACH = 300  # Characters on each side of a name. No cue and no usual context lies farther away.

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
_Name = tuple[str, int, int]  # A text, and a name's span in it.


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

    def survey(self, sources: Sequence[str], targets: Sequence[str]) -> Survey:
        lengths = _lengths(sources, targets)
        styles = style_of(sources, self.source.shows_tokens), style_of(targets, self.target.shows_tokens)
        return Survey(lengths, faults.usual_ratio(lengths, self.source, self.target), styles)

    def scan(self, pairs: Iterable[Pair]) -> pa.Table:
        lines, sources, targets = list(zip(*pairs, strict=True)) or [(), (), ()]
        return self.scan_sides(np.array(lines, np.int64), sources, targets, self.survey(sources, targets))

    def scan_sides(
        self, lines: NDArray[np.int64], raw_sources: Sequence[str], raw_targets: Sequence[str], survey: Survey
    ) -> pa.Table:
        """`survey` is that of the block, of which these lines may be only some."""
        # One step at a time over all the rows. The matcher's tables and jieba's would otherwise push
        # each other out of the processor's cache.
        sources = _Viewed([source if len(source) <= MAX_LINE_LENGTH else "" for source in raw_sources])
        matches = self.finder.matches_in_views(sources.texts)
        named = [at for at in matches if len(raw_targets[at]) <= MAX_LINE_LENGTH]
        sources, targets = sources.only(named), _Viewed([raw_targets[at] for at in named])
        by_pair = list(map(self.finder.find_in_views, sources.texts, targets.texts, map(matches.get, named)))
        rows = np.repeat(np.arange(len(named)), list(map(len, by_pair)))
        if not len(rows):
            return SCHEMA.empty_table()
        names, starts, ends, translations, target_starts, target_ends = zip(
            *chain.from_iterable(by_pair), strict=True
        )
        is_mention = list(map(bool, translations))

        def of_mentions(values: Iterable[Any], otherwise: object) -> list[Any]:
            own = iter(values)
            return [next(own) if translated else otherwise for translated in is_mention]

        reach = max(_REACH, 30 * self.window)
        here = sources.near(compress(zip(rows.tolist(), starts, ends, strict=True), is_mention), reach)
        there = targets.near(
            compress(zip(rows.tolist(), target_starts, target_ends, strict=True), is_mention), reach
        )
        contexts = [hash64(self.source.context(text, start, end, self.window)) for text, start, end in here]
        columns = [
            lines[named][rows],
            np.array(list(map(pair_hash, sources.readable, targets.readable)))[rows] * is_mention,
            list(map(entity_id, names, translations)),
            *sources.raw_spans(rows, starts, ends),
            *targets.raw_spans(rows, target_starts, target_ends),
            of_mentions(contexts, 0),
            of_mentions(
                _cues(self.source, survey.styles[0], compress(names, is_mention), here, self.target, there),
                "",
            ),
            of_mentions(
                _cues(self.target, survey.styles[1], filter(None, translations), there, self.source, here), ""
            ),
            pc.if_else(
                is_mention, _faults(sources.texts, targets.texts, by_pair, survey.ratio).take(rows), ""
            ),
            pa.repeat(packed(survey.styles), len(rows)),
        ]
        return pa.table(columns, schema=SCHEMA)


class _Viewed:
    """Many sentences as their folded views. Most are their own, and cost nothing."""

    def __init__(self, raw: list[str]) -> None:
        self.readable, self.texts = raw, list(raw)
        self._views = {at: View(raw[at]) for at in unusual(raw)}
        for at, view in self._views.items():
            self.readable[at], self.texts[at] = view.text, folded(view.text)

    def only(self, rows: list[int]) -> "_Viewed":
        self.readable, self.texts = [self.readable[at] for at in rows], [self.texts[at] for at in rows]
        self._views = {row: self._views[at] for row, at in enumerate(rows) if at in self._views}
        return self

    def near(self, spans: Iterable[tuple[int, int, int]], reach: int) -> list[_Name]:
        """Each name in its surroundings alone, so that the work for one mention does not grow with its line."""
        found = [(self.texts[row], start, end) for row, start, end in spans]
        for at, (text, start, end) in enumerate(found):
            if len(text) > 2 * reach:
                first = max(start - reach, 0)
                found[at] = text[first : end + reach], start - first, end - first
        return found

    def raw_spans(
        self, rows: NDArray[np.int64], starts: Sequence[int], ends: Sequence[int]
    ) -> list[list[int]]:
        spans = [list(starts), list(ends)]
        for at in np.flatnonzero(np.isin(rows, list(self._views))).tolist():
            if ends[at]:
                spans[0][at], spans[1][at] = self._views[rows[at]].raw_span(starts[at], ends[at])
        return spans


def _cues(
    language: Language,
    style: Style,
    names: Iterable[str],
    places: list[_Name],
    other: Language,
    across: list[_Name],
) -> list[str]:
    cues = list(starmap(language.cues, places))
    if language.inflects:
        for at, ((text, start, end), role) in enumerate(
            zip(places, starmap(other.role, across), strict=True)
        ):
            cues[at] += form_vote(text[start:end], language.use(text, start, end, role))
    if not language.inflects or language.has_noun_genders:  # Elsewhere a label shows the nominative.
        cues = ["" if is_alone(*place) else own for own, place in zip(cues, places, strict=True)]
    if style.some_tokenized:
        for at, (name, (text, start, end)) in enumerate(zip(names, places, strict=True)):
            cues[at] += cuts_cue(name, text[start:end]) if language.shows_tokens(text) else ""
    return cues


def is_alone(text: str, start: int, end: int) -> bool:
    """A label or a heading, which shows nothing of the name's use, and is no sentence to lend."""
    return start < 3 and len(text) - end < 4 and not any(map(str.isalnum, text[:start] + text[end:]))


def _faults(sources: list[str], targets: list[str], found: list[list[Occurrence]], ratio: float) -> pa.Array:
    own = np.where(faults.is_far_off(_lengths(sources, targets), ratio), faults.LENGTH, "").tolist()
    for at, (source, target, names) in enumerate(zip(sources, targets, found, strict=True)):
        # A copy has the source's names, which spares most pairs the comparison.
        if names and source[names[0].start : names[0].end] in target and faults.is_copy(source, target):
            own[at] = faults.COPY
        if len(names) == 1 and is_alone(source, names[0].start, names[0].end):
            own[at] = faults.ALONE
    return pa.array(own, pa.string())


def _lengths(sources: Sequence[str], targets: Sequence[str]) -> faults.Lengths:
    return np.fromiter(map(len, sources), np.int64), np.fromiter(map(len, targets), np.int64)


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
