"""Tasks that find the real pairs which must not be trained on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from entaug.lib.corpus.blocks import Block
from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.entries import Entry, entity_id
from entaug.lib.glossary.contradictions import holds, lacks_translation, rivals_of
from entaug.lib.glossary.matching import TermMatcher
from entaug.lib.languages import language
from entaug.lib.rows import rows_of
from entaug.lib.storage.location import Location

_OTHER_PAIRS = 3000


class Suspect(NamedTuple):
    translations: list[str]
    lines: list[int]  # Some of those that lack them, in the whole corpus.
    least: float  # The share of these that a rival needs.


def excluded_lines(exclusions: Exclusions, block: Block) -> list[int]:
    return [line for line, source, target in block.pairs() if exclusions.match(source, target)]


def untranslated_lines(
    entries: Sequence[Entry], langs: tuple[str, str], task: tuple[Block, Location]
) -> dict[str, list[int]]:
    """By name, the lines of the whole corpus that have it and none of its translations."""
    block, mentions = task
    names = {entity_id(entry.source): entry.source for entry in entries}
    table = mentions.read_table(["line", "entity"])
    rows = sorted(set(rows_of(table.filter(np.isin(table["entity"], list(names))), "line", "entity")))
    lines, found = [line for line, _ in rows], defaultdict(list)
    matcher = TermMatcher(entries, language(langs[0]), language(langs[1]))
    for (line, entity), *pair in zip(rows, block.source.take(lines), block.target.take(lines), strict=True):
        if lacks_translation(matcher, names[entity], *pair):
            found[names[entity]].append(block.first + line)
    return found


def _targets(blocks: Sequence[Block], lines: Sequence[int]) -> dict[int, str]:
    found: dict[int, str] = {}
    for block in blocks:
        own = [line for line in lines if 0 <= line - block.first < block.size]
        found |= zip(own, block.target.take([line - block.first for line in own]), strict=True)
    return found


def find_rivals(lang: str, blocks: Sequence[Block], suspects: Mapping[str, Suspect]) -> dict[str, list[str]]:
    some = blocks[:: len(blocks) // 30 + 1]
    step = sum(block.size for block in some) // _OTHER_PAIRS + 1
    sample = [line for block in some for line in range(block.first, block.first + block.size, step)]
    targets = _targets(blocks, sorted({*sample, *(line for one in suspects.values() for line in one.lines)}))
    rivals = {
        name: rivals_of(
            translations,
            [targets[line] for line in lines[:: len(lines) // 50 + 1]],
            [targets[line] for line in set(sample).difference(lines)],
            least,
            language(lang),
        )
        for name, (translations, lines, least) in suspects.items()
    }
    return {name: rival for name, rival in rivals.items() if rival}


def lines_with_rivals(task: tuple[Block, list[tuple[int, list[str]]]]) -> list[bool]:
    block, rows = task
    targets = block.target.take([line - block.first for line, _ in rows])
    return [
        any(holds(one, target) for one in rivals) for (_, rivals), target in zip(rows, targets, strict=True)
    ]
