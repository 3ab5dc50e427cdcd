"""Stage: write a version's data files."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import asdict

import pyarrow as pa

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.stages.mixing import Part
from entaug.jobs.stages.swaps import Synthetic
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.errors import EntaugError
from entaug.lib.formats.outputs.output import Layout
from entaug.lib.formats.outputs.sheet import sheet_bytes
from entaug.lib.formats.outputs.writers import WRITERS
from entaug.lib.languages import language
from entaug.lib.method.missed import COLUMNS, Row, missed_bytes
from entaug.lib.method.swaps.draws import SYNTHETIC
from entaug.lib.method.swaps.names import shown_forms
from entaug.lib.storage.cache import stage_key
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import (
    ENTITIES,
    ENTITIES_USED,
    LEFT_OUT,
    MISSED,
    MISSED_FOUND,
    REPORT,
    left_out_bytes,
)
from entaug.udfs.writing import Formatted, Written, write_if_room


def write_version(
    job: Job, corpus: Corpus, synthetic: Synthetic, pieces: list[Part], missed: list[Row] | None
) -> tuple[dict[str, list[Location]], dict[Location, str]]:
    """Returns the training files of each ending in order, and the digest of each that nobody should edit."""
    folder, layout = job.output.version(job.name), Layout(job.inputs.langs, job.settings.prompt)
    texts: dict[Location, Formatted] = {}
    train: dict[str, list[Location]] = {}
    links: dict[Location, Location] = {}
    expected: dict[Location, int] = {}  # Each file's pairs.
    for ending, write in WRITERS[job.settings.format](layout).items() if job.inputs.makes_pairs else ():
        train[ending] = [] if job.settings.shards else [folder / f"train.{ending}"]
        if not job.settings.shards:
            texts[train[ending][0]] = Formatted(write, pieces)
            expected[train[ending][0]] = sum(piece.size for piece in pieces)
            continue
        for number, piece in enumerate(pieces):
            # Named by what it holds, so that every version with the same shard has the same file.
            key = stage_key(piece.key, job.settings.format, ending, asdict(layout))
            shard = job.output.folder / "shards" / f"{key}.{'txt' if ending in layout.langs else ending}"
            texts[shard], links[folder / f"train-{number:05}.{ending}"] = Formatted(write, [piece]), shard
            train[ending].append(shard)
            expected[shard] = piece.size
    count = max(job.inputs.makes_pairs, len(synthetic.parts))
    parts = [folder / f"synthetic/part-{number:05}.parquet" for number in range(count)]
    lists = {folder / LEFT_OUT: left_out_bytes(corpus.left_out)} if corpus.kept < corpus.size else {}
    if missed is not None:
        lists[folder / MISSED_FOUND] = lists[folder / MISSED] = missed_bytes(missed, (*COLUMNS, "decision"))

    own = [*texts, *links, *parts, folder / ENTITIES, folder / ENTITIES_USED, folder / REPORT, *lists]
    job.output.begin(
        job.name,
        files=[file.relative_to(folder) for file in own if file not in links.values()],
        uses=sorted(
            {
                *(f"cache/{path}" for path in job.work.cache.used),
                *(f"shards/{s.name}" for s in links.values()),
            }
        ),
    )
    shared = job.output.intact(job.previous, job.work.cache.digests) if job.previous and links else {}
    tasks: list[tuple[Location, Formatted | Location]] = [
        task for task in texts.items() if task[0] not in shared
    ]
    # Copies, not links: whoever filtered a link in place would change the cache, and so the next version.
    for part, (file, pairs) in zip(parts, synthetic.parts, strict=False):
        tasks.append((part, file))
        expected[part] = pairs
    digests = {file: shared.get(file, "") for file in texts}
    altered = job.work.dropped["characters"] = Counter[str]()
    for (file, _), written in zip(tasks, run_each(job.work.spark, write_if_room, tasks), strict=True):
        if isinstance(written, EntaugError):
            raise written
        _check(job, file, written, expected[file])
        altered += written.altered
        digests[file] = written.digest
    if parts and not synthetic.parts:
        parts[0].write_table(pa.schema([*SYNTHETIC, *corpus.extras]).empty_table())
    # `sed -i` replaces just the link.
    digests |= {link: digests[shard] for link, shard in links.items() if _link(shard, link)}
    with (folder / ENTITIES_USED).create() as stream:
        for data in sheet_bytes(_with_forms(synthetic.entities, job.inputs.matching.langs)):
            stream.write(data)
    (folder / ENTITIES_USED).copy_to(folder / ENTITIES)
    for file, data in lists.items():
        file.write(data)
    rest = [*parts[len(synthetic.parts) :], *lists, folder / ENTITIES_USED]
    return train, digests | {file: file.digest() for file in rest if file.name != MISSED}


def _check(job: Job, file: Location, written: Written, pairs: int) -> None:
    if written.pairs != pairs:
        raise EntaugError(
            f"{file} got {written.pairs:,} pairs instead of {pairs:,}, so nothing was published. "
            f"A cached file has been changed: delete {job.work.cache.folder}, and run again."
        )
    if not file.has_size(written.size):
        raise EntaugError(
            f"{file} does not hold the {written.size:,} bytes that were written, so nothing was published. "
            "--output must be storage that the driver and all executors share."
        )


def _link(file: Location, link: Location) -> bool:
    """A hard link, where the file system has them."""
    if file.is_local:
        with suppress(OSError):
            os.link(file.path, link.path)
            return True
    return False


def _with_forms(entities: pa.Table, langs: tuple[str, str]) -> pa.Table:
    forms = pa.array(shown_forms(entities, (language(langs[0]), language(langs[1]))), pa.string())
    return entities.set_column(entities.column_names.index("forms"), "forms", forms)
