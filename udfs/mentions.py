"""Tasks that search one block."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.corpus.blocks import Block
from entaug.lib.glossary.direction import is_backwards
from entaug.lib.languages import language
from entaug.lib.matching.mentions import MentionFinder
from entaug.lib.method.faults import lengths_of
from entaug.lib.method.rescan import Change
from entaug.lib.method.scan import MAX_LINE_LENGTH, Scanner, Survey, is_overlong
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Cache, stage_key
from entaug.lib.storage.location import Location
from entaug.lib.text.access_keys import all_without_keys
from entaug.lib.text.style import packed, unpacked

MENTIONS = "mentions"


@dataclass(frozen=True)
class Search:
    """What decides a block's mentions."""

    names: Location  # Named by its content.
    source_lang: str
    target_lang: str
    window: int

    @property
    def langs(self) -> tuple[str, str]:
        return self.source_lang, self.target_lang

    def key(self, block: Block) -> str:
        return stage_key(self.names.name, self.source_lang, self.target_lang, self.window, block.key)


def _entries(search: Search) -> list[tuple[str, str, str]]:
    return list(rows_of(search.names.read_table(), "source", "target", "forms"))


@lru_cache(1)
def _scanner(search: Search) -> Scanner:
    source, target = language(search.source_lang), language(search.target_lang)
    return Scanner(MentionFinder(_entries(search), source, target, by_stem=True), search.window)


@lru_cache(2)
def _change(earlier: Search, search: Search) -> Change:
    languages = language(search.source_lang), language(search.target_lang)
    return Change(set(_entries(earlier)), set(_entries(search)), *languages)


def scan_block(cache_folder: Location, search: Search, earlier: Sequence[Search], block: Block) -> bool:
    """Store a block's mentions. Returns whether an earlier scan spared most of the work.

    That is the first of `earlier` that the cache has for this block.
    """
    cache, key = Cache(cache_folder), search.key(block)
    found = ((one, stage) for one in earlier if (stage := cache.find(MENTIONS, one.key(block))))
    if last := next(found, None):
        before, stage = last
        survey = Survey(stage.facts["ratio"], unpacked(stage.facts["styles"]))
        never_searched, words = stage.facts["never_searched"], stage.facts["words"]
        mentions, lines = _change(before, search).apply(
            stage.files[0].read_table(), lambda: all_without_keys(block.side(0), search.source_lang)
        )
        if len(lines):
            sides = block.source.take(lines), block.target.take(lines)
            mentions = pa.concat_tables([mentions, _scanner(search).scan_sides(lines, *sides, survey)])
        mentions = mentions.sort_by([("line", "ascending"), ("start", "ascending")])
    else:
        sides = block.sides()
        survey, lengths = _scanner(search).survey(*sides), lengths_of(*sides)
        never_searched = {
            "pairs_with_an_empty_side": int(np.sum(np.minimum(*lengths) == 0)) - len(block.left_out),
            "overlong_pairs": int(np.sum(np.maximum(*lengths) > MAX_LINE_LENGTH)),
        }
        words = language(search.target_lang).count_words("\n".join(filter(None, sides[1])))
        mentions = _scanner(search).scan_sides(np.arange(block.size), *sides, survey)
    faults = mentions["fault"].filter(pc.not_equal(mentions["fault"], "")).to_pylist()
    facts = {
        "never_searched": never_searched,
        "words": words,
        "never_hosts": Counter(faults),
        "ratio": survey.ratio,
        "styles": packed(survey.styles),
    }
    cache.table(MENTIONS, key, lambda: (mentions, facts))
    return bool(last)


def count_misread(
    entries: list[tuple[str, str]], langs: tuple[str, str], block: Block
) -> tuple[int, int, bool]:
    """The mentions in the block's first pairs if the columns were the other way round, and if case were ignored.

    Then whether the columns' letters are those of the other language.
    """
    languages = language(langs[0]), language(langs[1])
    pairs = [pair[1:] for pair in itertools.islice(block.pairs(), 20_000) if not is_overlong(*pair[1:])]
    backwards = MentionFinder(
        ((target, source) for source, target in entries if source != target), *languages
    )
    caseless = MentionFinder(((source.lower(), target.lower()) for source, target in entries), *languages)
    return (
        sum(bool(found.target) for pair in pairs for found in backwards.find(*pair)),
        sum(bool(found.target) for pair in pairs for found in caseless.find(*map(str.lower, pair))),
        is_backwards(entries[:: len(entries) // 2000 + 1], pairs[:5000]),
    )
