"""Mining, scoring and trying: the names that a model gets wrong. `spark-submit jobs/find.py` takes its flags."""

import sys

from pyspark.sql import DataFrame

from entaug.conf.settings import FindSettings, Settings
from entaug.jobs.cli import main
from entaug.jobs.runtime.job import Job, started
from entaug.jobs.runtime.refresh import Outcome
from entaug.jobs.stages.finding import FoundNames, find_names
from entaug.jobs.stages.summary import said
from entaug.jobs.stages.swaps import Synthetic
from entaug.jobs.stages.versioning import open_corpus, publish_if_new
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.method.entities import without_pairs


def as_result(found: FoundNames) -> tuple[Corpus, Synthetic]:
    return found.corpus, Synthetic([], without_pairs(found.entities.read()))


def run(job: Job, pairs: DataFrame | None = None) -> Outcome:
    corpus = open_corpus(job, pairs)
    return publish_if_new(job, corpus, lambda: as_result(find_names(job.work, corpus, job.inputs)))


def command(settings: FindSettings) -> str:
    with started(Settings.like(settings), "find") as job:
        return said(run(job), job)


if __name__ == "__main__":
    main(["find", *sys.argv[1:]])
