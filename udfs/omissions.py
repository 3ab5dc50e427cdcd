"""Tasks that find the real pairs which must not be trained on."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.corpus.blocks import Block
from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.corpus.slips import slipped_stretches
from entaug.lib.entries import Entry, entity_id
from entaug.lib.glossary.contradictions import lacks_translation, rivals_of
from entaug.lib.hashing import uniform
from entaug.lib.languages import language
from entaug.lib.matching.inflected import holds
from entaug.lib.matching.terms import TermMatcher
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location

_OTHER_PAIRS, _BLOCKS_SAMPLED = 3000, 10


class Sought(NamedTuple):
    """Which of a name's lines to look at."""

    share: float = 1.0
    rivals: Sequence[str] = ()  # If there are any, only the lines that have one.


class Suspect(NamedTuple):
    translations: list[str]
    is_place: bool
    lines: list[int]  # Some of those that lack them, in the whole corpus.
    least: float  # The share of these that a rival needs.


def screen_block(exclusions: Exclusions, block: Block) -> dict[str, object]:
    """The lines that match the exclusions, and the stretches that have slipped."""
    pairs = block.pairs() if exclusions.keys else ()
    return {
        "excluded": [line for line, source, target in pairs if exclusions.match(source, target)],
        "slips": slipped_stretches(block.source.lengths(), block.target.lengths()),
    }


def untranslated_lines(
    entries: Sequence[Entry],
    langs: tuple[str, str],
    sought: Mapping[str, Sought],
    task: tuple[Block, Location],
) -> tuple[dict[str, list[int]], Counter[str]]:
    """By name, the lines of the whole corpus that have it and none of its translations, and how many were read."""
    block, mentions = task
    names = {entity_id(name): name for name in sought}
    table = mentions.read_table(["line", "entity"])
    shares = np.array([one.share for one in sought.values()] + [0.0])
    share = shares[pc.index_in(table["entity"], pa.array(names, pa.int64())).fill_null(-1).to_numpy()]
    table = table.filter(uniform(table["line"].to_numpy().astype(np.int64) + block.first, 0) < share)
    rows = sorted(set(rows_of(table, "line", "entity")))
    lines, found = [line for line, _ in rows], defaultdict(list)
    kept = [
        (line, names[entity], target)
        for (line, entity), target in zip(rows, block.target.take(lines), strict=True)
        if not (rivals := sought[names[entity]].rivals) or any(holds(one, target) for one in rivals)
    ]
    matcher = TermMatcher(entries, language(langs[0]), language(langs[1]))
    for (line, name, target), source in zip(kept, block.source.take([one[0] for one in kept]), strict=True):
        if lacks_translation(matcher, name, source, target):
            found[name].append(block.first + line)
    return found, Counter(names[entity] for _, entity in rows)


def find_rivals(lang: str, blocks: Sequence[Block], suspects: Mapping[str, Suspect]) -> dict[str, list[str]]:
    some = blocks[:: len(blocks) // _BLOCKS_SAMPLED + 1]
    step = sum(block.size for block in some) // _OTHER_PAIRS + 1
    others: list[tuple[int, str, str]] = []
    for block in some:
        rows = np.setdiff1d(np.arange(0, block.size, step), np.array(block.left_out, np.int64))
        others += zip(
            (block.first + rows).tolist(), block.source.take(rows), block.target.take(rows), strict=True
        )
    lines, targets = np.unique([line for one in suspects.values() for line in one.lines]), dict[int, str]()
    for block in blocks:
        own = lines[(lines >= block.first) & (lines < block.first + block.size)]
        targets |= zip(own.tolist(), block.target.take(own - block.first), strict=True)
    rivals = {
        name: rivals_of(
            translations,
            is_place,
            [targets[line] for line in own],
            [target for line, source, target in others if name not in source and line not in own],
            least,
            language(lang),
        )
        for name, (translations, is_place, own, least) in suspects.items()
    }
    return {name: rival for name, rival in rivals.items() if rival}
