"""What `find` and `augment` do around their work: open the corpus, and publish a version unless nothing is new."""

from collections.abc import Callable

from pyspark.sql import DataFrame

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.refresh import Outcome, fingerprints, is_up_to_date
from entaug.jobs.runtime.refusals import refuse_own_output, refuse_synthetic_rows
from entaug.jobs.stages.preflight import try_models
from entaug.jobs.stages.publishing import publish
from entaug.jobs.stages.reading import read_corpus
from entaug.jobs.stages.swaps import Synthetic
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.languages import unknown_grammars
from entaug.lib.storage.pruning import prune
from entaug.lib.storage.versions import read_left_out


def open_corpus(job: Job, pairs: DataFrame | None = None) -> Corpus:
    refuse_own_output(job, pairs)
    try_models(job)
    return read_corpus(job.work, job.inputs.reading, pairs)


def publish_if_new(job: Job, corpus: Corpus, make: Callable[[], tuple[Corpus, Synthetic]]) -> Outcome:
    prints = fingerprints(job.inputs, corpus)
    if job.previous and is_up_to_date(
        job.output, job.previous, prints, job.inputs.host_mining, job.work.cache.digests
    ):
        prune(job.output, job.settings.keep, job.name)  # A killed run may have left that undone.
        left_out = read_left_out(job.output.folder / job.previous["path"])
        return Outcome(corpus.without(left_out), job.previous, is_new=False)
    refuse_synthetic_rows(job, corpus)
    for warning in unknown_grammars(job.inputs.langs) if job.inputs.makes_pairs else ():
        job.work.progress.warn("grammar_not_known", warning)
    corpus, synthetic = make()
    return Outcome(corpus, publish(job, corpus, synthetic, prints), is_new=True)
