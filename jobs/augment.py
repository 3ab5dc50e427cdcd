"""The main job. `spark-submit jobs/augment.py` takes the flags of `entaug augment`."""

import sys
from dataclasses import dataclass

from pyspark.sql import DataFrame

from entaug.conf.settings import Settings
from entaug.jobs.cli import main
from entaug.jobs.runtime.inputs import Inputs
from entaug.jobs.runtime.job import Job, started
from entaug.jobs.runtime.refresh import fingerprints, is_up_to_date
from entaug.jobs.runtime.refusals import refuse_own_output, refuse_too_large
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.dictionary import given_and_mined, with_tags
from entaug.jobs.stages.difficulty import measure_difficulty
from entaug.jobs.stages.diversity import measure_diversity
from entaug.jobs.stages.glossary import check_glossary
from entaug.jobs.stages.hosting import arrange_hosts
from entaug.jobs.stages.mentions import find_mentions
from entaug.jobs.stages.preflight import try_models
from entaug.jobs.stages.publishing import publish, summary
from entaug.jobs.stages.reading import read_corpus
from entaug.jobs.stages.sizes import share_out
from entaug.jobs.stages.swaps import Synthetic, swap
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.languages import unknown_grammars
from entaug.lib.storage.pruning import prune
from entaug.lib.storage.versions import Manifest


def synthesize(work: Workspace, corpus: Corpus, given: Inputs) -> Synthetic:
    """The method."""
    entries = given_and_mined(work, corpus, given.glossary, given.mining, given.matching)
    mentions = find_mentions(work, corpus, entries, given.matching)
    diversity = measure_diversity(work, mentions)
    check_glossary(work, corpus, given.glossary, diversity, given.matching)
    dictionary = with_tags(work, corpus, entries, mentions, given.untagged)
    difficulty = measure_difficulty(work, dictionary, diversity, given.scorer)
    sizes = share_out(work, dictionary, diversity, difficulty, given.sizing, corpus.size)
    hosts = arrange_hosts(work, corpus, mentions, sizes, given.lending)
    return swap(work, corpus, sizes, hosts, given.drawing)


@dataclass(frozen=True)
class Outcome:
    corpus: Corpus
    manifest: Manifest
    is_new: bool


def run(job: Job, pairs: DataFrame | None = None) -> Outcome:
    """Read, synthesize and publish, unless the current version is already that result."""
    refuse_own_output(job, pairs)
    try_models(job)
    corpus = read_corpus(job.work, job.inputs.reading, pairs)
    prints = fingerprints(job.inputs, corpus)
    if job.previous and is_up_to_date(job.output, job.previous, prints, job.inputs.lending):
        prune(job.output, job.settings.keep, job.name)  # A killed run may have left that undone.
        return Outcome(corpus, job.previous, is_new=False)
    refuse_too_large(job, corpus)
    for warning in unknown_grammars(job.inputs.matching.langs):
        job.work.progress.warn(warning)
    synthetic = synthesize(job.work, corpus, job.inputs)
    refuse_too_large(job, corpus, synthetic.size)
    return Outcome(corpus, publish(job, corpus, synthetic, prints), is_new=True)


def command(settings: Settings) -> str:
    with started(settings, "augment") as job:
        outcome = run(job)
        return summary(outcome.manifest, job.output, outcome.is_new)


if __name__ == "__main__":
    main(["augment", *sys.argv[1:]])
