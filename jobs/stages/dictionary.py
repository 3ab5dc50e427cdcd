"""Stage: the dictionary that a run works with, given or mined or both, and its mentions."""

from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.stages.mentions import Mentions, find_mentions
from entaug.jobs.stages.mining import mine, type_glossary
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.entries import SCHEMA, TERM, Entry, entity_id, from_table, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.hashing import digest
from entaug.lib.method import entities
from entaug.lib.mining.strays import strays
from entaug.lib.storage.cache import Stage, stage_key
from entaug.udfs.mentions import count_reversed


def collect_dictionary(job: Job, corpus: Corpus) -> tuple[Stage, Mentions]:
    inputs = job.inputs
    entries = inputs.glossary.entries
    job.dropped["dictionary_rows"].update(inputs.glossary.dropped)
    if inputs.mines:
        given = {entry.source for entry in entries}  # The user's word on a name is final.
        entries = entries + [entry for entry in mine(job, corpus) if entry.source not in given]
    table = to_table(entries)
    mentions = find_mentions(job, corpus, _not_empty(job, table))
    if inputs.mines:
        table, mentions = _without_strays(job, corpus, table, mentions)
    if inputs.glossary.entries:
        _check_matches(job, corpus, table, mentions)
    if inputs.untagged:
        typed = type_glossary(
            job, corpus, mentions, [inputs.glossary.entries[row] for row in inputs.untagged]
        )
        table = to_table(typed.get(entry[:2], entry) for entry in from_table(table))
    tags = pc.if_else(pc.equal(table["tag"], ""), TERM, table["tag"])
    table = table.set_column(table.column_names.index("tag"), "tag", tags)

    content = [table[column].to_numpy().tobytes() for column in ("entity", "certainty", "mined")]
    key = stage_key(*map(digest, [*content, "\n".join(tags.to_pylist()).encode()]))
    return job.cache.table("dictionary", key, lambda: (table, len(table))), mentions


def counted_entries(dictionary: Stage, mentions: Mentions) -> list[tuple[Entry, int]]:
    """With their mentions. Each name's most frequent translation comes first."""
    table = dictionary.read(SCHEMA)
    counts = entities.look_up(mentions.contexts.read(entities.CONTEXTS), table["entity"], "count", 0)
    counted = zip(from_table(table), counts.to_pylist(), strict=True)
    return sorted(counted, key=lambda row: (row[0].source, -row[1]))


def _not_empty(job: Job, table: pa.Table) -> pa.Table:
    if not len(table):
        raise EntaugError(
            f"No name was found in {job.settings.min_count} pairs or more. Mining needs text with its capital "
            "letters, and the languages the right way round. Lower --min-count, or give a --dictionary."
        )
    return table


def _without_strays(
    job: Job, corpus: Corpus, table: pa.Table, mentions: Mentions
) -> tuple[pa.Table, Mentions]:
    """A sample proposes an entry, and the whole corpus confirms it."""
    counted = entities.with_contexts(table, mentions.contexts.read(entities.CONTEXTS))
    reasons = strays(counted, job.settings.min_count)
    job.dropped["candidates"].update({reason: int(rows.sum()) for reason, rows in reasons.items()})
    stray = np.any(list(reasons.values()), axis=0)
    if not stray.any():
        return table, mentions
    table = _not_empty(job, table.filter(~stray))
    # What a dropped name hid is a mention again, as it will be if entities.tsv is passed back.
    return table, find_mentions(job, corpus, table, mentions.search)


def _check_matches(job: Job, corpus: Corpus, table: pa.Table, mentions: Mentions) -> None:
    given = table.filter(pc.invert(table["mined"]))
    counts = entities.look_up(mentions.contexts.read(entities.CONTEXTS), given["entity"], "count", 0)
    first = job.inputs.glossary.entries[0]
    if (
        not job.inputs.glossary.has_header
        and not counts[given["entity"].index(entity_id(*first[:2])).as_py()].as_py()
    ):
        job.progress.warn(
            f"The dictionary's first row, {first.source} → {first.target}, is not in the corpus, and is taught as "
            "a new name. If it is a header, call its columns source and target."
        )
    # A name that is the same in both languages matches either way round.
    translated = pc.sum(counts.filter(pc.not_equal(given["source"], given["target"]))).as_py() or 0
    if translated * 100 <= corpus.size:
        (backwards,) = run_each(job.spark, partial(count_reversed, mentions.search), corpus.blocks[:1])
        if backwards > 2 * translated:
            raise EntaugError(
                f"The dictionary's source and target look swapped: it has {translated} mentions as it is, and at "
                f"least {backwards} the other way round. Swap its columns, or name them in a header."
            )
    if not pc.sum(counts).as_py():
        message = (
            "No entry of the dictionary matches the corpus. Check the languages, letter case and encodings."
        )
        if not job.inputs.mines:
            raise EntaugError(message)
        job.progress.warn(message)
