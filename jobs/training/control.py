"""The experiment's control: a corpus that repeats each name's own pairs, where the main job adds new ones."""

from functools import partial

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import frame_of, run_each
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.reading import read_corpus
from entaug.lib.corpus.parts import Originals, PairsFile
from entaug.lib.entries import entity_id
from entaug.lib.formats import text
from entaug.lib.formats.output import Layout, Pairs
from entaug.lib.formats.sheet import read_sheet
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import stage_key
from entaug.lib.storage.location import Location
from entaug.udfs.training import OWN_PAIRS, draw_own_pairs
from entaug.udfs.writing import Formatted, write_file


def repeat_own_pairs(job: Job, sheet: Location) -> list[Location]:
    """As many as the entities.tsv in `sheet` says were written. Returns the two sides' files."""
    corpus = read_corpus(job.work, job.inputs.reading)
    mentions = collect_dictionary(job.work, corpus, job.inputs).mentions
    rows = rows_of(read_sheet(sheet), "source", "target", "written")
    sizes = {entity_id(source, target): size for source, target, size in rows if size}

    def repeated() -> DataFrame:
        draw = partial(draw_own_pairs, sizes, job.settings.seed)
        blocks = list(zip(corpus.blocks, mentions.files, strict=True))
        own = frame_of(job.work.spark, draw, blocks, OWN_PAIRS).dropDuplicates(["entity", "draw"])
        by_entity = Window.partitionBy("entity")
        ranked = own.withColumn("rank", F.row_number().over(by_entity.orderBy("draw")))
        ranked = ranked.withColumn("pairs", F.count("*").over(by_entity)).where("rank <= size")
        # The pairs take turns until the size is reached.
        turns = ranked.withColumn("turn", F.explode(F.sequence("rank", "size", "pairs")))
        return turns.orderBy("entity", "turn").select("source", "target")

    with job.work.progress.stage("control", f"Repeating the names' own pairs {sum(sizes.values()):,} times"):
        stage = job.work.save("control", stage_key(corpus.key, sheet.digest(), job.settings.seed), repeated)
        parts: list[Pairs] = [*map(Originals, corpus.blocks), *map(PairsFile, stage.files)]
        sides = text.files(Layout(job.inputs.langs))
        tasks = [
            (job.output.folder / f"train.{lang}", Formatted(write, parts)) for lang, write in sides.items()
        ]
        run_each(job.work.spark, write_file, tasks)
    if missing := sum(sizes.values()) - stage.facts:
        job.work.progress.warn(f"The control is {missing:,} pairs short: some names have none of their own.")
    return [file for file, _ in tasks]
