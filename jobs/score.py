"""The job in parts, so that only scoring holds a GPU: `prepare`, then `score`, then `augment`.

Each part leaves its stages in OUT/cache, where the next one finds them.
`spark-submit jobs/score.py` takes the flags of `entaug score`.
"""

import sys

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.refresh import guard
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.difficulty import score_difficulty
from entaug.jobs.stages.mentions import NAMES, store_names
from entaug.jobs.stages.preflight import try_models
from entaug.jobs.stages.reading import read_corpus
from entaug.lib.entries import to_table
from entaug.lib.errors import EntaugError
from entaug.lib.storage.cache import stage_key


def _prepared_key(job: Job) -> str:
    return stage_key("prepared", job.inputs.langs)


def prepare(job: Job) -> str:
    try_models(job)
    corpus = read_corpus(job, None)
    guard(job, "corpus", "pairs", corpus.size)
    dictionary, mentions = collect_dictionary(job, corpus)
    guard(job, "dictionary", "entities", dictionary.facts)
    job.cache.finish(NAMES, _prepared_key(job), [mentions.search.names])
    return f"{dictionary.facts:,} entities are ready for `entaug score`."


def score(job: Job) -> str:
    if not job.inputs.mines:
        names = store_names(job, to_table(job.inputs.glossary.entries))
    elif prepared := job.cache.find(NAMES, _prepared_key(job)):
        names = prepared
    else:
        raise EntaugError(f"{job.output.folder} holds no names to score. Run `entaug prepare` first.")
    score_difficulty(job, names)
    return (
        f"Scored {job.work['names_scored']:,} new names. `entaug augment` with the same model will use them."
    )


if __name__ == "__main__":
    from entaug.jobs.cli import main

    main(["score", *sys.argv[1:]])
