"""Stages: learn subwords, and write the corpus in them for fairseq, plainly or as a rival transforms it."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from pyspark.sql import SparkSession

from entaug.conf.experiments import TrainingSettings
from entaug.conf.presets import Preset
from entaug.jobs.runtime.inputs import Inputs
from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.preflight import try_models
from entaug.jobs.stages.reading import read_corpus
from entaug.lib.corpus.blocks import Corpus, LeftOut
from entaug.lib.errors import EntaugError
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.experiments.methods import METHODS
from entaug.lib.experiments.subwords import SAMPLE_PAIRS, learn_subwords
from entaug.lib.formats.outputs.sheet import counted_bytes
from entaug.lib.hashing import digest
from entaug.lib.storage.location import Location
from entaug.udfs import experiments


def encode_corpus(
    spark: SparkSession,
    inputs: Inputs,
    settings: TrainingSettings,
    folder: ModelFolder,
    left_out: LeftOut | None = None,
) -> None:
    """Leave in the folder all that training needs. Spark has no part in the rest."""
    job, preset = Job(spark, inputs), Preset.of(settings)
    subwords = Location.of(settings.subwords[0]).read() if settings.subwords else b""
    corpus = read_corpus(job.work, inputs.reading).without(left_out or {})
    dictionary, names = None, b""
    mentions: Sequence[Location | None] = [None] * len(corpus.blocks)
    if METHODS[settings.method].uses_names:
        try_models(job)
        found = collect_dictionary(job.work, corpus, inputs)
        dictionary, mentions = found.dictionary.files[0], found.mentions.files
        names = counted_bytes(found.counted_entries())

    recipe = {name: getattr(settings, name) for name in ("source_lang", "target_lang", "method", "seed")}
    contents = {"corpus": corpus.key, "subwords": digest(subwords), "dictionary": digest(names)}
    folder.follow(recipe | contents | asdict(preset))
    if not folder.needs_text:
        return
    if names:
        folder.names.write(names)
    if not folder.subwords.exists():
        folder.subwords.write(subwords or _learn(job.work, corpus, preset.vocabulary))
    with job.work.progress.stage(
        "encode", f"Cutting the pairs into subwords, for the {settings.method} method"
    ):
        encoder = experiments.Encoder(
            settings.method, folder.subwords, dictionary, folder.text("").parent / "parts"
        )
        run_each(
            spark, partial(experiments.encode_block, encoder), list(zip(corpus.blocks, mentions, strict=True))
        )
        for lang, parts in zip(
            inputs.langs, zip(*map(encoder.parts, corpus.blocks), strict=True), strict=True
        ):
            if not any(part.info().size for part in parts):
                raise EntaugError("The corpus has no pair with text on both sides.")
            with folder.text(lang).create() as stream:
                for part in parts:
                    stream.write(part.read())
        shutil.rmtree(encoder.folder.path)


def _learn(work: Workspace, corpus: Corpus, size: int) -> bytes:
    with work.progress.stage("subwords", f"Learning up to {size:,} subwords"):
        sample = partial(experiments.sample_sentences, math.ceil(corpus.size / SAMPLE_PAIRS))
        return learn_subwords(
            (text for own in run_each(work.spark, sample, corpus.blocks) for text in own), size
        )
