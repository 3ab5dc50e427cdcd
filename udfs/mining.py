"""Tasks that find and align names."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.corpus.blocks import Block
from entaug.lib.corpus.chunks import Lines
from entaug.lib.entries import entity_id
from entaug.lib.languages import language
from entaug.lib.mining import samples
from entaug.lib.mining.candidates import find_candidates
from entaug.lib.mining.miner import Miner
from entaug.lib.mining.terms import find_terms
from entaug.lib.models.files import ModelFiles
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Cache
from entaug.lib.storage.location import Location
from entaug.udfs import models
from entaug.udfs.parts import Parts

CANDIDATES = "candidates"
LOCATED = samples.SCHEMA.append(pa.field("block", pa.int64()))
# With the block and the line of the name's first pair, in one number.
MERGED = LOCATED.append(pa.field("home", pa.int64()))
Languages = tuple[str, str]
_STRIPES_PER_GROUP = 4


class TermSample(NamedTuple):
    """The blocks in which terms are sought, by their numbers. They are that share of the corpus."""

    blocks: dict[int, Block]
    share: float

    def candidates(self, lang: str, side: int) -> pa.Table:
        sides = [block.sides() for block in self.blocks.values()]
        sources, targets = ([line for own in sides for line in own[at]] for at in (0, 1))
        found = find_terms((sources, targets), language(lang), side, self.share)
        firsts = np.cumsum([0, *(block.size for block in self.blocks.values())])
        own = np.searchsorted(firsts, lines := found["line"].to_numpy(), "right") - 1
        found = found.set_column(found.column_names.index("line"), "line", [lines - firsts[own]])
        return found.append_column("block", [np.array([*self.blocks], np.int64)[own]])


def store_candidates(cache: Location, lang: str, side: int, task: tuple[str, Block | TermSample]) -> None:
    key, text = task
    found = (
        find_candidates(text.sides(), language(lang), side)
        if isinstance(text, Block)
        else text.candidates(lang, side)
    )
    Cache(cache).table(CANDIDATES, key, lambda: (found, None))


def _located(table: pa.Table, block: int) -> pa.Table:
    return table.append_column("block", [np.full(len(table), block, np.int64)])


def read_candidates(task: tuple[int, Location]) -> pa.Table:
    table = task[1].read_table()
    return table if "block" in table.column_names else _located(table, task[0])


def read_thinned(
    read: Callable[[tuple[int, Location]], pa.Table], size: int, tasks: list[tuple[int, Location]]
) -> pa.Table:
    return samples.thinned(pa.concat_tables(map(read, tasks)), size)


def read_mentions_of(entries: Location, sample: int, task: tuple[int, Location]) -> pa.Table:
    """Mentions in the form of candidates. Each entry's name is its two sides with a line break between."""
    wanted = entries.read_table()
    mentions = task[1].read_table(["entity", "pair", "line"])
    rows = pc.index_in(mentions["entity"], wanted["entity"].combine_chunks())
    mentions, rows = mentions.filter(rows.is_valid()), rows.drop_null()
    names = pc.binary_join_element_wise(wanted["source"].take(rows), wanted["target"].take(rows), "\n")
    places = pa.table({"name": names, "pair": mentions["pair"], "line": mentions["line"]})
    return _located(samples.sampled(places, sample), task[0])


def fetch_samples(
    blocks: Sequence[Block], links: Sequence[Lines] | None, groups: int, rows: pa.Table
) -> pa.Table:
    """The text of one block's sampled pairs.

    Names that stand near each other in the corpus share a group, since they share pairs, which are then aligned once.
    """
    at, lines = rows["block"][0].as_py(), rows["line"].to_pylist()
    block, firsts = blocks[at], np.cumsum([0, *(one.size for one in blocks)])
    home, line = np.divmod(rows["home"].to_numpy(), 2**32)
    columns = [
        (firsts[home] + line) * groups * _STRIPES_PER_GROUP // firsts[-1] % groups,
        rows["name"],
        rows["pair"],
        [block.first + line for line in lines],
        rows["seen"],
        block.source.take(lines),
        block.target.take(lines),
        links[at].take(lines) if links else [""] * len(lines),
    ]
    return pa.table(columns, schema=samples.SAMPLES)


def mine_group(
    parts: Parts, langs: Languages, side: int, model: ModelFiles | None, sampled: pa.Table
) -> tuple[Location, int, int]:
    """Returns the evidence's file, how many entries it holds, and from how many candidates.

    With no model, the samples have the user's own links.
    """
    aligner = models.aligner(model, langs, side) if model else None
    evidence = Miner((language(langs[0]), language(langs[1])), side, aligner).mine(sampled)
    ids = [entity_id(*entry) for entry in rows_of(evidence, "source", "target")]
    file = parts.write(evidence.append_column("entity", pa.array(ids, pa.int64())))
    return file, len(set(ids)), len(sampled["name"].unique())
