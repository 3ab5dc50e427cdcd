"""Stages: mine a dictionary, and type entries. After one cheap pass, the work grows with the dictionary only."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import frame_of, map_per_group, run_each, run_per_group
from entaug.jobs.stages.mentions import Mentions, store_names
from entaug.jobs.stages.reading import index_sides
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.corpus.chunks import Lines
from entaug.lib.entries import Entry, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.formats.lines import Encoding
from entaug.lib.mining.candidates import SAMPLE_PAIRS
from entaug.lib.mining.miner import REVISION, SAMPLES
from entaug.lib.mining.tagging import MAX_VOTES, TYPED
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import mining
from entaug.udfs.mining import CANDIDATES, LOCATED
from entaug.udfs.parts import Parts

# Groups depend on the data alone, never on the cluster, since an aligner learns from its whole group.
_PAIRS_PER_ALIGNMENT = 25_000
_ENTRIES_PER_TAGGING = 250
_BLOCKS_PER_MERGE = 12  # Merged in one task first, which spares the shuffle most rows.


def mine(job: Job, corpus: Corpus) -> list[Entry]:
    with job.progress.stage("candidates", "Looking for names"):
        sample = _sample_candidates(job, corpus)
    with job.progress.stage("align", f"Aligning {sample.facts:,} sampled pairs"):
        evidence = _align(job, corpus, sample)
    with job.progress.stage("tag", f"Typing {evidence.facts['entries']:,} entries with {_tagger_name(job)}"):
        typed = _type(job, evidence).read(TYPED)
    entries = [Entry(*row)._replace(mined=True) for row in rows_of(typed, *TYPED.names) if row[2]]
    job.dropped["candidates"].update(evidence.facts["dropped"], not_a_whole_name=len(typed) - len(entries))
    return entries


def type_glossary(
    job: Job, corpus: Corpus, mentions: Mentions, entries: list[Entry]
) -> dict[tuple[str, str], Entry]:
    """Those of the entries that their mentions show to be names."""
    inputs, names = job.inputs, store_names(job, to_table(entries))
    with job.progress.stage("tag", f"Typing {len(entries):,} entries with {_tagger_name(job)}"):
        read = partial(mining.read_mentions_of, names.files[0], 2 * MAX_VOTES)
        sample = _sample(
            job, stage_key(names.key, mentions.contexts.key), read, mentions.files, 2 * MAX_VOTES, 1
        )
        key = stage_key(sample.key, inputs.tagger and inputs.tagger.key)

        def compute(folder: Location) -> tuple[list[Location], None]:
            groups = _groups(sample.facts, _entries_per_tagging(job) * 2 * MAX_VOTES)
            work = partial(
                mining.type_mentions,
                Parts(folder, key),
                inputs.langs,
                inputs.anchor,
                job.shipped(inputs.tagger),
            )
            return run_per_group(_with_text(job, corpus, sample, groups), "group", groups, work), None

        typed = job.cache.stage("tags", key, compute).read(TYPED)
    return {row[:2]: Entry(*row) for row in rows_of(typed, *TYPED.names) if row[2]}


def _tagger_name(job: Job) -> str:
    return job.inputs.tagger.name if job.inputs.tagger else "the built-in tagger"


def _entries_per_tagging(job: Job) -> int:
    return _ENTRIES_PER_TAGGING * (1 if job.inputs.tagger else 20)  # Rules are quick, and tasks are not.


def _groups(rows: int, per_group: int) -> int:
    return max(1, math.ceil(rows / per_group))


def _sample_candidates(job: Job, corpus: Corpus) -> Stage:
    side, size = job.inputs.anchor, SAMPLE_PAIRS
    lang = job.inputs.langs[side]
    keys = [stage_key(lang, side, size, block.key) for block in corpus.blocks]
    store = partial(mining.store_candidates, job.cache.folder, lang, side)
    stages = job.cache.each(
        CANDIDATES,
        list(zip(keys, corpus.blocks, strict=True)),
        lambda missing: run_each(job.spark, store, list(missing.items())),
    )
    files = [stage.files[0] for stage in stages]
    least = job.settings.min_count
    return _sample(job, stage_key(keys, least), mining.read_candidates, files, size, least)


def _sample(
    job: Job,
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
        rows = frame_of(job.spark, partial(mining.read_thinned, read, size), tasks, LOCATED).repartition(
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
        return kept.select("name", "pair", line.alias("line"), "seen", block.alias("block"))

    return job.save("samples", key, merged)


def _with_text(
    job: Job, corpus: Corpus, sample: Stage, groups: int, links: list[Lines] | None = None
) -> DataFrame:
    rows = frame_of(job.spark, Location.read_table, sample.files, LOCATED)
    fetch = partial(mining.fetch_samples, corpus.blocks, links, groups)
    return map_per_group(rows, "block", len(corpus.blocks), fetch, SAMPLES)


def _given_links(job: Job, corpus: Corpus) -> list[Lines] | None:
    if not job.settings.alignments:
        return None
    (side,) = index_sides(job, [job.inputs.files["alignments"]], Encoding(setting=""))
    if side.size != corpus.size:
        raise EntaugError(
            f"--alignments has {side.size} lines and the corpus has {corpus.size}. They must match."
        )
    return [side.lines(block.first, block.size) for block in corpus.blocks]


def _align(job: Job, corpus: Corpus, sample: Stage) -> Stage:
    inputs, links = job.inputs, _given_links(job, corpus)
    key = stage_key(
        REVISION,
        sample.key,
        inputs.langs,
        job.settings.min_count,
        inputs.encoder and inputs.encoder.key,
        [lines.key for lines in links or ()],
    )

    def compute(folder: Location) -> tuple[list[Location], Any]:
        groups = _groups(sample.facts, _PAIRS_PER_ALIGNMENT)
        encoder = job.shipped(inputs.encoder)
        work = partial(
            mining.align_group,
            Parts(folder, key),
            inputs.langs,
            inputs.anchor,
            job.settings.min_count,
            encoder,
            bool(links),
        )
        results = run_per_group(_with_text(job, corpus, sample, groups, links), "group", groups, work)
        dropped = sum((dropped for _, _, dropped in results), Counter[str]())
        return [file for file, _, _ in results], {
            "entries": sum(n for _, n, _ in results),
            "dropped": dropped,
        }

    return job.cache.stage("evidence", key, compute)


def _type(job: Job, evidence: Stage) -> Stage:
    inputs = job.inputs
    key = stage_key(evidence.key, inputs.tagger and inputs.tagger.key)

    def compute(folder: Location) -> tuple[list[Location], None]:
        groups = _groups(evidence.facts["entries"], _entries_per_tagging(job))
        rows = frame_of(
            job.spark, partial(mining.read_evidence, groups), evidence.files, mining.GROUPED_EVIDENCE
        )
        work = partial(
            mining.type_group, Parts(folder, key), inputs.langs, inputs.anchor, job.shipped(inputs.tagger)
        )
        return run_per_group(rows, "group", groups, work), None

    return job.cache.stage("tags", key, compute)
