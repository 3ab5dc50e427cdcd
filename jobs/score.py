"""The job in parts, so that only scoring holds a GPU: `prepare`, then `score`, then `augment`.

Each part leaves its stages in OUT/cache, where the next one finds them.
`spark-submit jobs/score.py` takes the flags of `entaug score`.
"""

import sys

from entaug.conf.settings import Settings
from entaug.jobs.cli import main
from entaug.jobs.runtime.job import started
from entaug.jobs.stages.dictionary import collect_dictionary
from entaug.jobs.stages.difficulty import score_new_names
from entaug.jobs.stages.mentions import NAMES, store_names
from entaug.jobs.stages.misses import EXAMPLES, sample_examples, try_model
from entaug.jobs.stages.preflight import try_models, try_translation_model
from entaug.jobs.stages.reading import read_corpus
from entaug.jobs.stages.screening import screen
from entaug.lib.entries import to_table
from entaug.lib.errors import EntaugError
from entaug.lib.models.served.endpoint import is_served
from entaug.lib.storage.cache import stage_key


def _prepared_key(settings: Settings) -> str:
    return stage_key("prepared", settings.source_lang, settings.target_lang)


def prepare(settings: Settings) -> str:
    with started(settings, "prepare") as job:
        try_models(job)
        corpus = screen(job.work, read_corpus(job.work, job.inputs.reading), job.inputs.exclusions)
        found = collect_dictionary(job.work, corpus, job.inputs)
        if settings.model and settings.try_entries:
            examples = sample_examples(job.work, corpus, *found[:3])
            job.work.cache.finish(EXAMPLES, _prepared_key(settings), examples.files, examples.facts)
        job.work.cache.finish(NAMES, _prepared_key(settings), [found.mentions.search.names])
        job.work.cache.set_aside()
    return f"{found.dictionary.facts:,} entities are ready for `entaug score`."


def score(settings: Settings) -> str:
    if is_served(settings.model):
        raise EntaugError(
            "A served model needs no GPU here, and gives no scores. Run `entaug augment` alone."
        )
    with started(settings, "score") as job:
        if not job.inputs.mines:
            names = store_names(job.work, to_table(job.inputs.glossary.entries))
        elif prepared := job.work.cache.find(NAMES, _prepared_key(settings)):
            names = prepared
        else:
            raise EntaugError(f"{job.output.folder} holds no names to score. Run `entaug prepare` first.")
        try_translation_model(job)
        scores = score_new_names(job.work, names, job.inputs.scorer)
        if job.inputs.translator and (examples := job.work.cache.find(EXAMPLES, _prepared_key(settings))):
            try_model(job.work, examples, scores, job.inputs.translator, settings.try_entries)
        job.work.cache.set_aside()
    scored = job.work.computed["names_scored"]
    return f"Scored {scored:,} new names. `entaug augment` with the same model will use them."


if __name__ == "__main__":
    main(["score", *sys.argv[1:]])
