"""Stage: names too rare for the dictionary, which get a few pairs each.

With new pairs for the dictionary's names alone, a model takes a name that it does not know for one of those.
"""

import copy
from collections import Counter, defaultdict
from dataclasses import replace

import pyarrow as pa

from entaug.jobs.job import Job
from entaug.jobs.mentions import find_mentions
from entaug.jobs.mining import mine
from entaug.lib import entities
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.dictionary.entries import to_table
from entaug.lib.mining import tail
from entaug.lib.storage.cache import Stage, stage_key


def with_tail(job: Job, corpus: Corpus, sized: Stage) -> Stage:
    """The sized entities, and after them the tail's."""
    least, pairs = job.settings.min_count, round(job.settings.tail * corpus.size)
    if not pairs:
        return sized

    def compute() -> tuple[pa.Table, None]:
        known, own = sized.read(), _for_rare_names(job)
        entries = tail.unknown(mine(own, corpus, (least, min(2 * pairs, tail.MOST_CANDIDATES))), known)
        if not entries:
            return known, None
        contexts = find_mentions(own, corpus, table := to_table(entries)).contexts.read(entities.CONTEXTS)
        return tail.appended(known, entities.with_contexts(table, contexts), least, pairs), None

    encoder = job.inputs.encoder and job.inputs.encoder.key
    key = stage_key(sized.key, corpus.key, least, pairs, encoder, job.inputs.digests.get("alignments"))
    return job.cache.table("tail", key, compute)


def _for_rare_names(job: Job) -> Job:
    """It shares the job's cache and progress. A NER model would take long, and a tag matters little here."""
    own = copy.copy(job)
    own.settings = replace(job.settings, min_count=1)
    own.inputs = replace(job.inputs, settings=own.settings, tagger=None)
    own.previous, own.dropped, own.work = None, defaultdict(Counter), Counter()
    return own
