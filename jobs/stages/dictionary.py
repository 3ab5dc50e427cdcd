"""Stages: the entries that a run works with, given or mined or both, and then the checked and typed dictionary."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.jobs.runtime.inputs import Inputs
from entaug.jobs.runtime.needs import Matching, Mining, Untagged
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.diversity import measure_diversity
from entaug.jobs.stages.glossary import check_glossary
from entaug.jobs.stages.mentions import Mentions, find_mentions
from entaug.jobs.stages.mining import mine, type_glossary
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.entries import SCHEMA, TERM, Entry, from_table, to_table
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.glossary import Glossary
from entaug.lib.hashing import digest
from entaug.lib.method import entities
from entaug.lib.mining.candidates import LEAST_PAIRS
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.text.view import plain


def given_and_mined(
    work: Workspace,
    corpus: Corpus,
    glossary: Glossary,
    mining: Mining | None,
    matching: Matching,
    may_be_empty: bool = False,
) -> pa.Table:
    """A sample shows a mined entry, and the whole corpus is counted for --min-count."""
    work.dropped["dictionary_rows"].update(glossary.dropped)
    if not mining:
        return to_table(glossary.entries)
    given = {plain(entry.source) for entry in glossary.entries}  # The user's word on a name is final.
    mined = [entry for entry in mine(work, corpus, mining) if plain(entry.source) not in given]
    wanted = [
        entry._replace(certainty=1.0)
        if mining.accepted and tuple(map(plain, entry[:2])) in mining.accepted
        else entry
        for entry in mined
        if entry not in mining.rejected
    ]
    for warning in mining.rejected.tried_on(mined).doubts():
        work.progress.warn("reject_matches_nothing", warning)
    work.dropped["candidates"]["rejected"] += len(mined) - len(wanted)
    entries = to_table(glossary.entries + wanted)
    if len(entries):
        contexts = measure_diversity(work, find_mentions(work, corpus, entries, matching))
        counts = entities.look_up(contexts.read(entities.CONTEXTS), entries["entity"], "count", 0).to_numpy()
        is_rare = entries["mined"].to_numpy() & (counts < mining.min_count)
        work.dropped["candidates"]["too_few_mentions"] += int(is_rare.sum())
        entries = entries.filter(~is_rare)
    if not (len(entries) or may_be_empty):
        raise EntaugError(
            f"No name was found in {max(mining.min_count, LEAST_PAIRS)} pairs or more. Mining needs the languages "
            "the right way round, and names that recur. "
            + ("Lower --min-count, or give" if mining.min_count > LEAST_PAIRS else "Give")
            + " a --dictionary."
        )
    return entries


def with_tags(
    work: Workspace, corpus: Corpus, entries: pa.Table, mentions: Mentions, untagged: Untagged | None
) -> Stage:
    """The dictionary. An entry that has no tag, and is given none, is a term."""
    if untagged:
        typed = type_glossary(work, corpus, mentions, untagged)
        entries = to_table(
            entry._replace(tag=typed.get(entry[:2], entry).tag) for entry in from_table(entries)
        )
    tags = pc.if_else(pc.equal(entries["tag"], ""), TERM, entries["tag"])
    table = entries.set_column(entries.column_names.index("tag"), "tag", tags)
    work.guard.check_entities(int(np.sum(~table["taught"].to_numpy())), work.dropped)

    content = [table[column].to_numpy().tobytes() for column in ("entity", "certainty", "mined", "taught")]
    content += ["\n".join(table[column].to_pylist()).encode() for column in ("tag", "forms")]
    key = stage_key(*map(digest, content))
    return work.cache.table("dictionary", key, lambda: (table, len(table)))


class Collected(NamedTuple):
    dictionary: Stage
    mentions: Mentions
    diversity: Stage
    entries: pa.Table  # Before they were tagged.

    def counted_entries(self) -> list[tuple[Entry, int]]:
        """With their mentions. Each name's most frequent translation comes first."""
        table = self.dictionary.read(SCHEMA)
        counts = entities.look_up(self.diversity.read(entities.CONTEXTS), table["entity"], "count", 0)
        counted = zip(from_table(table), counts.to_pylist(), strict=True)
        return sorted(counted, key=lambda row: (row[0].source, -row[1]))


def collect_dictionary(work: Workspace, corpus: Corpus, given: Inputs) -> Collected:
    """The first steps of `find`, and all that some commands need."""
    entries = given_and_mined(work, corpus, given.glossary, given.mining, given.matching)
    mentions = find_mentions(work, corpus, entries, given.matching)
    diversity = measure_diversity(work, mentions)
    check_glossary(
        work, corpus, given.users_glossary, diversity, given.matching, given.settings.check_languages
    )
    return Collected(with_tags(work, corpus, entries, mentions, given.untagged), mentions, diversity, entries)
