"""The experiment's control: a corpus that repeats each name's own pairs, where the main job adds new ones."""

from functools import partial

import numpy as np
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import frame_of, run_each
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.reading import read_corpus
from entaug.lib.corpus.blocks import LeftOut
from entaug.lib.corpus.parts import Originals, PairsFile
from entaug.lib.entries import entity_id
from entaug.lib.formats.outputs import text
from entaug.lib.formats.outputs.output import Layout, Pairs
from entaug.lib.formats.outputs.sheet import read_sheet
from entaug.lib.method.sizes import apportion
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import stage_key
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import entities_used
from entaug.udfs.experiments import OWN_PAIRS, count_subwords, draw_own_pairs
from entaug.udfs.writing import Formatted, write_file


def repeat_own_pairs(
    job: Job, version: Location, subwords: Location, files: list[Location], left_out: LeftOut
) -> None:
    """Write the two sides. The repeats have as many subwords as that version's synthetic pairs, shared out alike."""
    spark, corpus = job.work.spark, read_corpus(job.work, job.inputs.reading).without(left_out)
    mentions = collect_dictionary(job.work, corpus, job.inputs).mentions
    sheet, synthetic = entities_used(version), sorted((version / "synthetic").files(), key=str)
    rows = rows_of(read_sheet(sheet), "source", "target", "written", "carried")
    uses = {
        entity_id(source, target): own + carried for source, target, own, carried in rows if own + carried
    }

    def repeated() -> DataFrame:
        draw = partial(draw_own_pairs, uses, subwords, job.settings.seed)
        blocks = list(zip(corpus.blocks, mentions.files, strict=True))
        own = frame_of(spark, draw, blocks, OWN_PAIRS).dropDuplicates(["entity", "draw"])
        by_entity = Window.partitionBy("entity")
        own = own.withColumn("rank", F.row_number().over(by_entity.orderBy("draw"))).where("rank <= uses")
        own = own.withColumn("pairs", F.count("*").over(by_entity))
        lengths = {row[0]: row[1] for row in sorted(own.groupBy("entity").agg(F.mean("subwords")).collect())}
        sizes = _matched(uses, lengths, sum(run_each(spark, partial(count_subwords, subwords), synthetic)))
        own = own.join(spark.createDataFrame(list(sizes.items()), "entity long, size long"), "entity")
        # The pairs take turns until the size is reached.
        turns = own.where("rank <= size").withColumn("turn", F.explode(F.sequence("rank", "size", "pairs")))
        return turns.orderBy("entity", "turn").select("source", "target")

    with job.work.progress.stage("control", "Repeating the names' own pairs"):
        key = stage_key(corpus.key, sheet.digest(), subwords.digest(), job.settings.seed)
        repeats = job.work.save("control", key, repeated).files
        parts: list[Pairs] = [*map(Originals, corpus.blocks), *map(PairsFile, repeats)]
        writers = text.files(Layout(job.inputs.langs)).values()
        tasks = [(file, Formatted(write, parts)) for file, write in zip(files, writers, strict=True)]
        run_each(spark, write_file, tasks)


def _matched(uses: dict[int, int], lengths: dict[int, float], subwords: int) -> dict[int, int]:
    """Pairs for each entity that has some, in proportion to its uses. `lengths` has their mean subwords."""
    shares = np.array([uses[entity] for entity in lengths], np.int64)
    scale = subwords / max(float(shares @ np.array(list(lengths.values()))), 1)
    return dict(zip(lengths, apportion(round(scale * shares.sum()), shares).tolist(), strict=True))
