"""Stages: mine a dictionary, and type entries. After one cheap pass, the work grows with the dictionary only."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from entaug.jobs.runtime.needs import Mining, Tagging, Untagged
from entaug.jobs.runtime.tasks import frame_of, map_per_group, run_each, run_per_group
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.mentions import Mentions, store_names
from entaug.jobs.stages.reading import index_sides
from entaug.jobs.stages.tagging import entries_per_task, type_mined
from entaug.lib.corpus.blocks import Block, Corpus
from entaug.lib.corpus.chunks import Lines
from entaug.lib.entries import Entry, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.languages import language
from entaug.lib.mining.candidates import LEAST_PAIRS
from entaug.lib.mining.miner import PAIRS_PER_ALIGNMENT
from entaug.lib.mining.samples import SAMPLE_PAIRS, SAMPLES
from entaug.lib.mining.tagging import MAX_VOTES, TYPED
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import mining, tagging
from entaug.udfs.mining import CANDIDATES, LOCATED, MERGED, TermSample
from entaug.udfs.parts import Parts

# Groups depend on the data alone, never on the cluster, since an aligner learns from its whole group.
_PAIRS_PER_GROUP = 80_000
_PAIRS_FOR_TERMS = 300_000
_BLOCKS_PER_MERGE = 12  # Merged in one task first, which spares the shuffle most rows.


def mine(work: Workspace, corpus: Corpus, how: Mining) -> list[Entry]:
    with work.progress.stage("candidates", "Looking for names"):
        sample = _sample_candidates(work, corpus, how)
    with work.progress.stage("align", f"Aligning {sample.facts:,} samples of names"):
        evidence = _align(work, corpus, sample, how)
    with work.progress.stage("tag", _typing(evidence.facts["entries"], how.tagging)):
        entries = type_mined(work, evidence, how.tagging)
    work.dropped["candidates"]["no_sure_translation"] += max(evidence.facts["candidates"] - len(entries), 0)
    return entries


def type_glossary(
    work: Workspace, corpus: Corpus, mentions: Mentions, untagged: Untagged
) -> dict[tuple[str, str], Entry]:
    """Those of the entries that their mentions show to be names."""
    how, names = untagged.tagging, store_names(work, to_table(untagged.entries))
    with work.progress.stage("tag", _typing(len(untagged.entries), how)):
        sample = sample_mentions(work, mentions, names, 2 * MAX_VOTES)
        key = stage_key(sample.key, how.tagger.kind, how.tagger.key)

        def compute(folder: Location) -> tuple[list[Location], None]:
            groups = _groups(sample.facts, entries_per_task(how) * 2 * MAX_VOTES)
            task = partial(
                tagging.type_mentions, Parts(folder, key), how.langs, how.side, work.shipped(how.tagger)
            )
            return run_per_group(with_text(work, corpus, sample, groups), "group", groups, task), None

        typed = work.cache.stage("tags", key, compute).read(TYPED)
    return {row[:2]: Entry(*row[:3]) for row in rows_of(typed, *TYPED.names) if row[2]}


def sample_mentions(work: Workspace, mentions: Mentions, names: Stage, size: int) -> Stage:
    read = partial(mining.read_mentions_of, names.files[0], size)
    return _sample(work, stage_key(names.key, mentions.key, size), read, mentions.files, size, 1)


def _typing(entries: int, how: Tagging) -> str:
    return f"Tagging {entries:,} entries with {how.tagger.name}"


def _groups(rows: int, per_group: int) -> int:
    return max(1, math.ceil(rows / per_group))


def _sample_candidates(work: Workspace, corpus: Corpus, how: Mining) -> Stage:
    side, least = how.tagging.side, max(how.min_count, LEAST_PAIRS)
    lang = how.tagging.langs[side]
    tasks: list[tuple[str, Block | TermSample]] = [
        (stage_key(lang, side, block.key), block) for block in corpus.blocks
    ]
    if how.has_terms and language(lang).cased:
        some = corpus.sample(_PAIRS_FOR_TERMS)
        firsts = {block.first for block in some.blocks}
        blocks = {at: block for at, block in enumerate(corpus.blocks) if block.first in firsts}
        key = stage_key(lang, side, some.key, [*blocks], corpus.size)
        tasks.append((key, TermSample(blocks, some.size / corpus.size)))
    store = partial(mining.store_candidates, work.cache.folder, lang, side)

    def store_all(missing: dict[str, Block | TermSample]) -> None:
        with work.progress.counting(
            sum(one.size for one in missing.values() if isinstance(one, Block)), "pairs"
        ):
            run_each(work.spark, store, list(missing.items())[::-1])  # The longest task first.

    files = [stage.files[0] for stage in work.cache.each(CANDIDATES, tasks, store_all)]
    key = stage_key([key for key, _ in tasks], least)
    return _sample(work, key, mining.read_candidates, files, SAMPLE_PAIRS, least)


def _sample(
    work: Workspace,
    key: str,
    read: Callable[[tuple[int, Location]], pa.Table],
    files: list[Location],
    size: int,
    least: int,
) -> Stage:
    """Merge the blocks' samples: for each name seen `least` times, the `size` pairs with the smallest hashes."""

    def merged() -> DataFrame:
        blocks = list(enumerate(files))
        tasks = [blocks[at : at + _BLOCKS_PER_MERGE] for at in range(0, len(blocks), _BLOCKS_PER_MERGE)]
        rows = frame_of(work.spark, partial(mining.read_thinned, read, size), tasks, LOCATED).repartition(
            "name"
        )
        # A block and a line in one number, since the smallest of numbers is found without a sort.
        place = F.shiftleft("block", 32) + F.col("line")
        distinct = rows.groupBy("name", "pair").agg(F.min(place).alias("place"), F.sum("seen").alias("seen"))
        # The row that carries the count has no pair, and ranks first.
        by_pair = Window.partitionBy("name").orderBy("pair")
        ranked = distinct.select(
            "name",
            "pair",
            "place",
            F.sum("seen").over(by_pair).alias("seen"),
            F.row_number().over(by_pair).alias("rank"),
        )
        kept = ranked.where(F.col("rank").between(2, size + 1) & (F.col("seen") >= least))
        line, block = F.col("place").bitwiseAND(2**32 - 1), F.shiftright("place", 32)
        home = F.first("place").over(by_pair).alias("home")
        return kept.select("name", "pair", line.alias("line"), "seen", block.alias("block"), home)

    return work.save("samples", key, merged)


def with_text(
    work: Workspace, corpus: Corpus, sample: Stage, groups: int, links: list[Lines] | None = None
) -> DataFrame:
    rows = frame_of(work.spark, Location.read_table, sample.files, MERGED)
    fetch = partial(mining.fetch_samples, corpus.blocks, links, groups)
    return map_per_group(rows, "block", len(corpus.blocks), fetch, SAMPLES)


def _given_links(work: Workspace, corpus: Corpus, files: list[Location]) -> list[Lines]:
    (side,) = index_sides(work, [files], Encoding(setting=""))
    if side.size != corpus.size:
        raise EntaugError(
            f"--alignments has {side.size} lines and the corpus has {corpus.size}. They must match."
        )
    return [side.lines(block.first, block.size) for block in corpus.blocks]


def _align(work: Workspace, corpus: Corpus, sample: Stage, how: Mining) -> Stage:
    langs, side = how.tagging.langs, how.tagging.side
    links = None if how.aligner else _given_links(work, corpus, how.alignments)
    by = [how.aligner.kind, how.aligner.key] if how.aligner else [lines.key for lines in links or ()]
    key = stage_key(sample.key, langs, by)

    def compute(folder: Location) -> tuple[list[Location], Any]:
        # Past one aligner's fill, an even number, which keeps two cores busy.
        groups = (
            2 * _groups(sample.facts, 2 * _PAIRS_PER_GROUP) if sample.facts > 1.5 * PAIRS_PER_ALIGNMENT else 1
        )
        aligner = how.aligner and work.shipped(how.aligner)
        task = partial(mining.mine_group, Parts(folder, key), langs, side, aligner)
        with work.progress.counting(sample.facts, "samples"):
            results = run_per_group(with_text(work, corpus, sample, groups, links), "group", groups, task)
        facts = {
            "entries": sum(entries for _, entries, _ in results),
            "candidates": sum(candidates for _, _, candidates in results),
        }
        return [file for file, _, _ in results], facts

    return work.cache.stage("evidence", key, compute)
