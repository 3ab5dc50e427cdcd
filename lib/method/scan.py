"""The one pass over the text: every occurrence of a name, with its context and its usage."""

from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.entries import entity_id
from entaug.lib.hashing import pair_hash
from entaug.lib.languages.language import Language
from entaug.lib.languages.slots import form_vote
from entaug.lib.matching.columns import ColumnFinder
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method import faults
from entaug.lib.method.contexts import REACH, context_hashes
from entaug.lib.method.swaps.writing import cuts_cue
from entaug.lib.text.access_keys import may_have_keys, unmarked
from entaug.lib.text.column import Column, Ints, Mask, Strings
from entaug.lib.text.style import Style, packed, style_of
from entaug.lib.text.view import View, folded, unusual

# In characters. A longer line is no sentence: it is copied through, but never searched.
MAX_LINE_LENGTH = 10_000
_CHARACTERS_AT_ONCE = 1 << 20  # Of the sources. A step may hold some hundred bytes for each.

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
        ("contested", pa.bool_()),  # See Occurrences.
    ]
)
Pair = tuple[int, str, str]


def is_overlong(source: str, target: str) -> bool:
    return len(source) > MAX_LINE_LENGTH or len(target) > MAX_LINE_LENGTH


class Survey(NamedTuple):
    """What a whole block shows, whatever the dictionary."""

    ratio: float
    styles: tuple[Style, Style]


class Scanner:
    def __init__(self, finder: MentionFinder, window: int) -> None:
        self.source, self.target = finder.languages
        self._search, self._window = ColumnFinder(finder), window

    def survey(self, sources: Sequence[str], targets: Sequence[str]) -> Survey:
        lengths = faults.lengths_of(sources, targets)
        styles = style_of(sources, self.source.shows_tokens), style_of(targets, self.target.shows_tokens)
        return Survey(faults.usual_ratio(lengths, self.source, self.target), styles)

    def scan(self, pairs: Iterable[Pair]) -> pa.Table:
        lines, sources, targets = list(zip(*pairs, strict=True)) or [(), (), ()]
        return self.scan_sides(np.array(lines, np.int64), sources, targets, self.survey(sources, targets))

    def scan_sides(
        self, lines: Ints, sources: Sequence[str], targets: Sequence[str], survey: Survey
    ) -> pa.Table:
        """`survey` is that of the block, of which these lines may be only some."""
        lengths, sides = faults.lengths_of(sources, targets), np.array([sources, targets], object)
        keyed = []  # They are searched without the marks, so their offsets serve no swap.
        for at in {*may_have_keys(sources), *may_have_keys(targets)}:
            sides[:, at] = unmarked(sources[at], targets[at], (self.source.code, self.target.code))
            keyed += [lines[at]] * (tuple(sides[:, at]) != (sources[at], targets[at]))
        rows = np.flatnonzero(np.maximum(*lengths) <= MAX_LINE_LENGTH)
        batch = (lengths[0][rows] + 1).cumsum() // _CHARACTERS_AT_ONCE
        tables = (
            self._scan(lines[some], sides[0, some], sides[1, some], survey)
            for some in np.split(rows, np.flatnonzero(np.diff(batch)) + 1)
        )
        found = pa.concat_tables(tables).combine_chunks()
        is_keyed = np.isin(found["line"].to_numpy(), keyed) & (found["pair"].to_numpy() != 0)
        fault = pc.if_else(pa.array(is_keyed), faults.KEYED, found["fault"])
        return found.set_column(SCHEMA.get_field_index("fault"), "fault", fault)

    def _scan(self, lines: Ints, raw_sources: Strings, raw_targets: Strings, survey: Survey) -> pa.Table:
        sources = _Viewed(raw_sources)
        matches = self._search.matches(sources.column)
        named = matches.named
        targets = _Viewed(raw_targets[named])
        found = self._search.find(sources.column, matches, targets.column)
        if not len(found.row):
            return SCHEMA.empty_table()
        is_mention = found.target_end > 0
        own = found.only(is_mention)
        here = _Places(sources, named[own.row], own.start, own.end)
        there = _Places(targets, own.row, own.target_start, own.target_end)

        def of_mentions(values: Ints | Strings, otherwise: object) -> Ints | Strings:
            column = np.full(len(is_mention), otherwise, values.dtype)
            column[is_mention] = values
            return column

        first = sources.column.starts[here.rows]
        contexts = context_hashes(
            sources.column, first + own.start, first + own.end, self.source, self._window
        )
        rows, back = np.unique(own.row, return_inverse=True)
        pairs = np.fromiter(map(pair_hash, sources.readable[named[rows]], targets.readable[rows]), np.int64)
        every = _Places(sources, named[found.row], found.start, found.end)
        columns = [
            lines[every.rows],
            of_mentions(pairs[back], 0),
            np.fromiter(map(entity_id, found.name, found.translation), np.int64),
            *every.in_raw_text(),
            *(of_mentions(edges, 0) for edges in there.in_raw_text()),
            of_mentions(contexts, 0),
            of_mentions(_cues(self.source, survey.styles[0], own.name, here, self.target, there), ""),
            of_mentions(_cues(self.target, survey.styles[1], own.translation, there, self.source, here), ""),
            of_mentions(_faults(here, there, survey.ratio), ""),
            pa.repeat(packed(survey.styles), len(is_mention)),
            found.contested,
        ]
        return pa.table(columns, schema=SCHEMA)


class _Viewed:
    """Many sentences as their folded views. Most are their own, and cost nothing."""

    def __init__(self, raw: Strings) -> None:
        self.readable, self.texts = raw, raw.copy()
        self.views: dict[int, View] = {}  # Where offsets have moved.
        for at in unusual(raw.tolist()):
            view = View(raw[at])
            if view.text != view.raw:
                self.views[at] = view
            self.readable[at], self.texts[at] = view.text, folded(view.text)
        self.column = Column.of(self.texts.tolist())
        self.lengths = self.column.ends - self.column.starts


class _Places(NamedTuple):
    """Names' spans in the lines of one side."""

    side: _Viewed
    rows: Ints
    starts: Ints
    ends: Ints

    def near(self) -> Iterable[tuple[str, int, int]]:
        """Each name in its surroundings alone, so that the work for one mention does not grow with its line."""
        texts = self.side.texts[self.rows]
        is_long = self.side.lengths[self.rows] > 2 * REACH
        first = np.maximum(self.starts - REACH, 0) * is_long
        for at in np.flatnonzero(is_long).tolist():
            texts[at] = texts[at][first[at] : self.ends[at] + REACH]
        return zip(texts, (self.starts - first).tolist(), (self.ends - first).tolist(), strict=True)

    def in_raw_text(self) -> tuple[Ints, Ints]:
        starts, ends = self.starts.copy(), self.ends.copy()
        for at in np.flatnonzero(np.isin(self.rows, list(self.side.views))).tolist():
            starts[at], ends[at] = self.side.views[self.rows[at]].raw_span(starts[at], ends[at])
        return starts, ends

    def are_alone(self) -> Mask:
        """A label or a heading shows nothing of the name's use, and is no sentence to lend."""
        alone = (self.starts < 3) & (self.side.lengths[self.rows] - self.ends < 4)
        for at in np.flatnonzero(alone).tolist():
            text = self.side.texts[self.rows[at]]
            alone[at] = not any(map(str.isalnum, text[: self.starts[at]] + text[self.ends[at] :]))
        return alone


def _cues(
    language: Language, style: Style, names: Strings, places: _Places, other: Language, across: _Places
) -> Strings:
    """A grammar reads one mention at a time."""
    cues = np.array(list(starmap(language.cues, places.near())), object)
    if language.inflects:
        roles = starmap(other.role, across.near())
        for at, ((text, start, end), role) in enumerate(zip(places.near(), roles, strict=True)):
            cues[at] += form_vote(text[start:end], language.use(text, start, end, role))
    if not language.inflects or language.has_noun_genders:  # Elsewhere a label shows the nominative.
        cues[places.are_alone()] = ""
    if style.some_tokenized:
        for at, (name, (text, start, end)) in enumerate(zip(names, places.near(), strict=True)):
            cues[at] += cuts_cue(name, text[start:end]) if language.shows_tokens(text) else ""
    return cues


def _faults(here: _Places, there: _Places, ratio: float) -> Strings:
    """Each mention's own, whatever other names its pair has."""
    sources, targets, own = here.side, there.side, np.full(len(here.rows), "", object)
    own[faults.is_far_off((sources.lengths[here.rows], targets.lengths[there.rows]), ratio)] = faults.LENGTH
    # A copy has the source's names, which spares most pairs the comparison.
    offset = sources.column.starts[here.rows]
    written = sources.column.cut_out(offset + here.starts, offset + here.ends).lines()
    some = np.flatnonzero(np.fromiter(map(str.__contains__, targets.texts[there.rows], written), bool))
    _, first, back = np.unique(here.rows[some], return_index=True, return_inverse=True)
    pairs = sources.texts[here.rows[some[first]]], targets.texts[there.rows[some[first]]]
    own[some[np.fromiter(map(faults.is_copy, *pairs), bool)[back]]] = faults.COPY
    own[here.are_alone()] = faults.ALONE
    return own


def untranslated(mentions: pa.Table, names: pa.ChunkedArray) -> pa.Table:
    """The rows that these would be, had their translations not been found. `names` has their names' ids."""
    same = {name: mentions[name] for name in ("line", "start", "end", "styles", "contested")} | {
        "entity": names
    }
    blank = {pa.string(): "", pa.int32(): 0, pa.int64(): 0}
    columns = [
        same[one.name] if one.name in same else pa.repeat(pa.scalar(blank[one.type], one.type), len(mentions))
        for one in SCHEMA
    ]
    return pa.table(columns, schema=SCHEMA)


def possible_hosts(mentions: pa.Table) -> pa.Table:
    """The mentions in pairs that have no fault. Of an entity's copies of one pair, only the first."""
    mentions = mentions.filter(pc.and_(pc.equal(mentions["fault"], ""), pc.not_equal(mentions["pair"], 0)))
    keys = mentions["pair"].to_numpy() ^ mentions["entity"].to_numpy()
    return mentions.take(np.sort(np.unique(keys, return_index=True)[1]))
