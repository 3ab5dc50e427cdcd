"""Stage: the real pairs that are left out, since they would leak a test set or teach something wrong."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from entaug.jobs.runtime.needs import Langs
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.mentions import Mentions
from entaug.lib.corpus.blocks import Block, Corpus
from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.entries import Entry, from_table
from entaug.lib.errors import EntaugError
from entaug.lib.glossary.contradictions import LEAST_PAIRS, has_one_sense, pairs_to_beat
from entaug.lib.languages import language
from entaug.lib.method import entities
from entaug.lib.method.faults import MOST_LEFT_OUT, SLIPPED
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs import omissions
from entaug.udfs.omissions import Suspect

EXCLUDED, CONTRADICTED = "matches_an_excluded_file", "contradicts_the_dictionary"
_LISTED, _LINES_SAMPLED = 10, 2000


def leave_out(work: Workspace, corpus: Corpus, exclusions: Exclusions, contradicted: list[int]) -> Corpus:
    """After every search, since any of them may have found a stretch in which the sides slip apart."""
    slipped = [line for start, end in work.slips for line in range(start, end)]
    excluded = _excluded(work, corpus, exclusions)
    corpus = corpus.without({EXCLUDED: excluded, SLIPPED: slipped, CONTRADICTED: contradicted})
    work.dropped["corpus"].update({reason: len(lines) for reason, lines in corpus.left_out.items()})
    if excluded:
        work.progress.warn(EXCLUDED, f"{len(excluded):,} real pairs match --exclude, and were left out.")
    if not corpus.kept:
        raise EntaugError(
            "Every pair of the corpus matches --exclude. Name only test and validation files there."
        )
    work.guard.check_usable(corpus.kept - work.dropped["never_searched"]["pairs_with_an_empty_side"])
    return corpus


def _excluded(work: Workspace, corpus: Corpus, exclusions: Exclusions) -> list[int]:
    if not exclusions.keys:
        return []
    with work.progress.stage("overlap", "Comparing the corpus with the excluded files"):
        find = partial(omissions.excluded_lines, exclusions)

        def find_all(missing: dict[str, Block]) -> None:
            for key, found in zip(missing, run_each(work.spark, find, list(missing.values())), strict=True):
                work.cache.finish("overlap", key, [], found)

        blocks = [(stage_key(exclusions.key, block.key), block) for block in corpus.blocks]
        stages = zip(corpus.blocks, work.cache.each("overlap", blocks, find_all), strict=True)
        return [block.first + line for block, stage in stages for line in stage.facts]


def contradicted_lines(
    work: Workspace, corpus: Corpus, entries: pa.Table, mentions: Mentions, diversity: Stage, langs: Langs
) -> list[int]:
    """The pairs that would outvote a given entry, since they have another translation of its name."""
    table = entities.with_contexts(entries, diversity.read(entities.CONTEXTS))
    name, seen = table["name"].to_numpy(), table["occurrences"].to_numpy()
    lacking = seen - np.bincount(name, table["count"].to_numpy())[name]
    is_suspect = (lacking >= LEAST_PAIRS) & (2 * lacking > seen) & ~table["mined"].to_numpy()
    is_suspect[is_suspect] = [
        has_one_sense(one, language(langs[0])) for one in from_table(table.filter(is_suspect))
    ]
    if not is_suspect.any():
        return []
    suspects = from_table(table.filter(is_suspect))
    occurrences = {entry.source: int(count) for entry, count in zip(suspects, seen[is_suspect], strict=True)}

    def compute(_: Location) -> tuple[list[Location], Any]:
        return [], _contradictions(work, corpus, mentions, suspects, occurrences, langs)

    with work.progress.stage("rivals", f"Looking for other translations of {len(occurrences):,} names"):
        found = work.cache.stage("rivals", stage_key(mentions.key, suspects), compute).facts
    lines = sorted({line for _, own in found for line in own})
    if lines:
        listed = "; ".join(text for text, _ in found[:_LISTED]) + "; and more" * (len(found) > _LISTED)
        said = f"{len(lines):,} real pairs contradict the dictionary: {listed}."
        advice = "To keep such pairs, add the corpus's translation as a further row of the same file."
        if len(lines) > max(MOST_LEFT_OUT * corpus.size, 100):
            raise EntaugError(f"{said} That is too many to leave out. Correct them. {advice}")
        work.progress.warn(CONTRADICTED, f"{said} They were left out. {advice}")
    return lines


def _contradictions(
    work: Workspace,
    corpus: Corpus,
    mentions: Mentions,
    entries: list[Entry],
    occurrences: dict[str, int],
    langs: Langs,
) -> list[tuple[str, list[int]]]:
    """For each name, the most contradicted first: what to say of it, and its lines."""
    lines: dict[str, list[int]] = defaultdict(list)
    places = list(zip(corpus.blocks, mentions.files, strict=True))
    for by_name in run_each(work.spark, partial(omissions.untranslated_lines, entries, langs), places, 4):
        for name, own in by_name.items():
            lines[name] += own
    given: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        given[entry.source].append(entry.target)
    suspects = {}
    for name, own in lines.items():
        least = pairs_to_beat(occurrences[name], len(own))
        if least < len(own):
            suspects[name] = Suspect(given[name], own[:: len(own) // _LINES_SAMPLED + 1], least / len(own))
    if not suspects:
        return []
    (rivals,) = run_each(work.spark, partial(omissions.find_rivals, langs[1], corpus.blocks), [suspects])
    rows = sorted((line, name) for name in rivals for line in lines[name])
    tasks = [
        (block, [(line, rivals[name]) for line, name in rows if 0 <= line - block.first < block.size])
        for block in corpus.blocks
    ]
    held = (one for own in run_each(work.spark, omissions.lines_with_rivals, tasks, 4) for one in own)
    found: dict[str, list[int]] = defaultdict(list)
    for (line, name), is_held in zip(rows, held, strict=True):
        found[name] += [line] * is_held
    return [
        (f"{name} is {' or '.join(rivals[name])} in {len(own):,} pairs, not {' or '.join(given[name])}", own)
        for name, own in sorted(found.items(), key=lambda one: (-len(one[1]), one[0]))
    ]
