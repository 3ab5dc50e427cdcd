"""Tasks that search one block."""

import itertools
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.corpus.blocks import Block
from entaug.lib.languages import language
from entaug.lib.method.mentions import MentionFinder, NameFinder
from entaug.lib.method.scan import MAX_LINE_LENGTH, Scanner, is_overlong, with_slips
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Cache, stage_key
from entaug.lib.storage.location import Location

MENTIONS = "mentions"


@dataclass(frozen=True)
class Search:
    """What decides a block's mentions."""

    names: Location  # Named by its content.
    source_lang: str
    target_lang: str
    window: int

    def key(self, block: Block) -> str:
        return stage_key(self.names.name, self.source_lang, self.target_lang, self.window, block.key)


@lru_cache(1)
def _scanner(search: Search) -> Scanner:
    source, target = language(search.source_lang), language(search.target_lang)
    finder = MentionFinder(
        rows_of(search.names.read_table(), "source", "target", "forms"), source, target, by_stem=True
    )
    return Scanner(finder, source, target, search.window)


@lru_cache(1)
def _changed_names(search: Search, earlier: Search) -> NameFinder:
    new, old = (
        set(rows_of(one.names.read_table(), "source", "target", "forms")) for one in (search, earlier)
    )
    source, target = language(search.source_lang), language(search.target_lang)
    return MentionFinder(new ^ old, source, target, by_stem=True).names


def scan_block(cache_folder: Location, search: Search, earlier: Search | None, block: Block) -> bool:
    """Store a block's mentions. Returns whether an earlier scan spared most of the work.

    After a change of dictionary, only the lines that hold a changed name can have other mentions.
    """
    cache = Cache(cache_folder)
    pairs = list(block.pairs())
    scanner = _scanner(search)
    survey = scanner.survey(pairs)
    before = cache.find(MENTIONS, earlier.key(block)) if earlier else None
    if before and earlier:
        again = [pairs[at] for at in _changed_names(search, earlier).touched([pair[1] for pair in pairs])]
        old = before.read()
        kept = old.filter(~np.isin(old["line"].to_numpy(), [line for line, _, _ in again]))
        mentions = pa.concat_tables([kept, scanner.scan(again, survey)]).sort_by("line") if again else kept
    else:
        mentions = scanner.scan(pairs, survey)
    mentions, slips = with_slips(mentions, survey)
    faults = mentions["fault"].filter(pc.not_equal(mentions["fault"], "")).to_pylist()
    facts = {
        "never_searched": {
            "pairs_with_an_empty_side": int(np.sum(np.minimum(*survey.lengths) == 0)),
            "overlong_pairs": int(np.sum(np.maximum(*survey.lengths) > MAX_LINE_LENGTH)),
        },
        "never_hosts": Counter(faults),
        "slips": slips,
    }
    cache.table(MENTIONS, search.key(block), lambda: (mentions, facts))
    return bool(before)


def count_misread(entries: list[tuple[str, str]], langs: tuple[str, str], block: Block) -> tuple[int, int]:
    """The mentions in the block's first pairs if the columns were the other way round, and if case were ignored."""
    languages = language(langs[0]), language(langs[1])
    pairs = [pair[1:] for pair in itertools.islice(block.pairs(), 20_000) if not is_overlong(*pair[1:])]
    backwards = MentionFinder(
        ((target, source) for source, target in entries if source != target), *languages
    )
    caseless = MentionFinder(((source.lower(), target.lower()) for source, target in entries), *languages)
    return (
        sum(bool(found.target) for pair in pairs for found in backwards.find(*pair)),
        sum(bool(found.target) for pair in pairs for found in caseless.find(*map(str.lower, pair))),
    )
