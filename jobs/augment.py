"""The main job. `spark-submit jobs/augment.py` takes the flags of `entaug augment`."""

import sys
from dataclasses import dataclass

from pyspark.sql import DataFrame

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.refresh import fingerprints, guard, is_up_to_date
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.difficulty import score_difficulty
from entaug.jobs.stages.preflight import try_models
from entaug.jobs.stages.publishing import publish
from entaug.jobs.stages.reading import read_corpus
from entaug.jobs.stages.swaps import compute_sizes, swap
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.storage.versions import Manifest


@dataclass(frozen=True)
class Outcome:
    corpus: Corpus
    manifest: Manifest
    is_new: bool


def run(job: Job, pairs: DataFrame | None = None) -> Outcome:
    try_models(job)
    corpus = read_corpus(job, pairs)
    prints = fingerprints(job, corpus)
    if job.previous and is_up_to_date(job, prints):
        return Outcome(corpus, job.previous, is_new=False)
    guard(job, "corpus", "pairs", corpus.size)

    dictionary, mentions = collect_dictionary(job, corpus)  # With each entry's contexts and diversity C.
    guard(job, "dictionary", "entities", dictionary.facts)
    scores = score_difficulty(job, dictionary)
    entities = compute_sizes(job, corpus, dictionary, mentions, scores)
    synthetic = swap(job, corpus, mentions, entities)
    return Outcome(corpus, publish(job, corpus, mentions, synthetic, prints), is_new=True)


if __name__ == "__main__":
    from entaug.jobs.cli import main

    main(["augment", *sys.argv[1:]])
