"""The main job: `find`, and then new pairs. `spark-submit jobs/augment.py` takes the flags of `entaug augment`."""

import sys

from pyspark.sql import DataFrame

from entaug.conf.settings import Settings
from entaug.jobs.cli import main
from entaug.jobs.runtime.job import Job, started
from entaug.jobs.runtime.refresh import Outcome
from entaug.jobs.runtime.refusals import refuse_too_large
from entaug.jobs.stages.finding import FoundNames, find_names
from entaug.jobs.stages.hosting import arrange_hosts
from entaug.jobs.stages.omissions import contradicted_lines, leave_out
from entaug.jobs.stages.sizes import share_out
from entaug.jobs.stages.summary import said
from entaug.jobs.stages.swaps import Synthetic, swap
from entaug.jobs.stages.versioning import open_corpus, publish_if_new
from entaug.lib.corpus.blocks import Corpus


def add_pairs(job: Job, found: FoundNames) -> tuple[Corpus, Synthetic]:
    """The corpus comes back with the pairs marked that are left out."""
    work, given, corpus, mentions = job.work, job.inputs, found.corpus, found.mentions
    contradicted = contradicted_lines(work, corpus, found.entries, mentions, found.diversity, given.langs)
    budget = given.budget(corpus.size, mentions.words)
    sizes = share_out(work, found.entities, given.sizing, budget.most_mentions(given.drawing.names_per_pair))
    hosts = arrange_hosts(work, corpus, mentions, sizes, given.host_mining)
    corpus = leave_out(work, corpus, contradicted)
    synthetic = swap(work, corpus, sizes, hosts, given.drawing, budget)
    refuse_too_large(job, corpus, synthetic.size)
    return corpus, synthetic


def run(job: Job, pairs: DataFrame | None = None) -> Outcome:
    corpus = open_corpus(job, pairs)

    def synthesize() -> tuple[Corpus, Synthetic]:
        refuse_too_large(job, corpus)
        return add_pairs(job, find_names(job.work, corpus, job.inputs))

    return publish_if_new(job, corpus, synthesize)


def command(settings: Settings) -> str:
    with started(settings, "augment") as job:
        return said(run(job), job)


if __name__ == "__main__":
    main(["augment", *sys.argv[1:]])
