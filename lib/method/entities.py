"""The table of entities: each entry with its count, its scores, its size and its usage."""

import itertools
import json
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from entaug.lib.entries import entity_id
from entaug.lib.method.diversity import diversity
from entaug.lib.method.scan import possible_hosts
from entaug.lib.method.sizes import Sizing, need, sizes, within
from entaug.lib.rows import rows_of, table_of
from entaug.lib.text.column import Mask

# A tally says that a thing was seen `n` times with an entity. It is a context where the cues are null, and
# otherwise that pair of cues. A thing with a `pair` is neither, but a possible host, whose copies count once.
TALLIED = ["entity", "context", "source_cues", "target_cues", "pair"]
CONTEXTS = pa.schema(
    [
        ("entity", pa.int64()),
        ("count", pa.int64()),
        ("diversity", pa.float64()),
        ("usage", pa.string()),
        ("hosts", pa.int64()),
    ]
)
DIFFICULTIES = pa.schema([("entity", pa.int64()), ("difficulty", pa.float64())])


def _summed(table: pa.Table, keys: list[str], into: str) -> pa.Table:
    """One row for each value of the keys, with the sum of the column `into`, or else the number of rows."""
    how = (into, "sum") if into in table.column_names else ([], "count_all")
    summed = table.group_by(keys, use_threads=False).aggregate([how])
    return summed.select(keys).append_column(into, summed.drop_columns(keys).column(0))


def tally(mentions: pa.Table) -> pa.Table:
    """Sum some blocks' mentions, so that a context in half of all pairs is shuffled as a few rows."""
    parts = [
        _summed(mentions, keys, "n")
        for keys in (["entity", "context"], ["entity", "source_cues", "target_cues"])
    ]
    parts.append(_summed(possible_hosts(mentions), ["entity", "pair"], "n"))
    return pa.concat_tables(parts, promote_options="default")


def histogram(tallies: pa.Table) -> pa.Table:
    """How many things (`times`) were each seen `n` times. It needs all the tallies of each thing."""
    things = _summed(tallies, TALLIED, "n")
    things = things.append_column("is_host", things["pair"].is_valid())
    return _summed(things, ["entity", "source_cues", "target_cues", "is_host", "n"], "times")


def summarize(histograms: pa.Table) -> pa.Table:
    """Count, diversity, usage and hosts of each entity, from all of its histograms."""
    rows = []
    ordered = rows_of(
        histograms.sort_by("entity"), "entity", "source_cues", "target_cues", "is_host", "n", "times"
    )
    for entity, group in itertools.groupby(ordered, key=lambda row: row[0]):
        contexts: dict[int, int] = defaultdict(int)
        usage: tuple[dict[str, int], ...] = (defaultdict(int), defaultdict(int))
        hosts = 0
        for _, source_cues, target_cues, is_host, n, times in group:
            if is_host:
                hosts += times
                continue
            if source_cues is None:
                contexts[n] += times
                continue
            for votes, cues in zip(usage, (source_cues, target_cues), strict=True):
                for vote in cues.split():
                    votes[vote] += n * times
        count = sum(n * times for n, times in contexts.items())
        rows.append((entity, count, diversity(contexts), json.dumps(usage, sort_keys=True), hosts))
    return table_of(rows, CONTEXTS)


def look_up(
    table: pa.Table, entities: pa.ChunkedArray | pa.Array, column: str, default: object
) -> pa.ChunkedArray:
    found = table[column].take(pc.index_in(entities, table["entity"].combine_chunks()))
    return found if default is None else found.fill_null(default)


def with_contexts(dictionary: pa.Table, contexts: pa.Table) -> pa.Table:
    """Add each entry's count, diversity, usage and hosts, its name's number, and how often that name occurs."""
    table = dictionary
    for column, default in (("count", 0), ("diversity", 0.0), ("usage", "[{}, {}]"), ("hosts", 0)):
        table = table.append_column(column, look_up(contexts, dictionary["entity"], column, default))
    names = dictionary["source"].combine_chunks().dictionary_encode()
    name = names.indices.to_numpy().astype(np.int64)
    bare = pa.array([entity_id(source) for source in names.dictionary.to_pylist()], pa.int64())
    occurrences = look_up(contexts, bare, "count", 0).to_numpy() + np.bincount(
        name, table["count"].to_numpy()
    )
    return table.append_column("name", [name]).append_column(
        "occurrences", [occurrences[name].astype(np.int64)]
    )


def without_pairs(entities: pa.Table) -> pa.Table:
    """With the columns that sizing and swapping would add."""
    for column in ("factor", "wanted", "planned", "written", "carried"):
        entities = entities.append_column(column, [np.zeros(len(entities), np.int64)])
    return entities.append_column("obstacle", pa.repeat("", len(entities)))


def with_sizes(
    entities: pa.Table,
    difficulties: Iterable[float],
    sizing: Sizing,
    limit: float,
    is_known: Mask | bool = False,
) -> pa.Table:
    """`limit` is in mentions. A taught entry gets what it is promised even past that.

    An entry that the model is known to get right gets none.
    """
    scores = np.fromiter(difficulties, np.float64, len(entities))
    name, count, occurrences, diversities, certainty, mined = (
        entities[column].to_numpy()
        for column in ("name", "count", "occurrences", "diversity", "certainty", "mined")
    )
    # A wrong entry looks difficult.
    trust = certainty**sizing.caution * np.logical_not(is_known)
    sized = sizes(name, count, scores, diversities, sizing, trust)
    # The user lists a name because it is to come, however seldom the corpus has it.
    expected = np.where(mined, count, np.maximum(count, sizing.dose))
    aim = scores if sizing.factors != "diversity" else sized.factor
    needs = trust * need(aim, diversities, expected, np.maximum(occurrences * mined, expected), sizing.dose)
    promised = entities["taught"].to_numpy() * np.int64(sizing.taught)
    wanted, least = (np.maximum(own - promised, 0) for own in (sized.wanted, sized.least))
    added = {
        "difficulty": scores,
        "factor": sized.factor,
        "need": needs,
        "promised": promised,
        "least": least + promised,
        "wanted": wanted + promised,
        "planned": within(max(limit - promised.sum(), 0), wanted, least, needs) + promised,
    }
    for column, values in added.items():
        entities = entities.append_column(column, [values])
    return entities
