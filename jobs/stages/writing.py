"""Stage: write a version's data files."""

import os
from collections.abc import Sequence
from contextlib import suppress

import pyarrow as pa

from entaug.jobs.runtime.job import Job
from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.stages.swaps import Synthetic
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.corpus.chunks import Lines
from entaug.lib.formats.sheet import sheet_bytes
from entaug.lib.hashing import fingerprint
from entaug.lib.method.swaps.draws import SYNTHETIC
from entaug.lib.storage.location import Location
from entaug.udfs.writing import Column, write_file

ENTITIES, REPORT = "entities.tsv", "report.html"
Pieces = Sequence[Lines | Column]


def write_version(
    job: Job, corpus: Corpus, synthetic: Synthetic
) -> tuple[dict[str, list[Location]], list[Location]]:
    """Returns each language's training files in order, and every file written."""
    folder = job.output.version(job.name)
    sides: dict[str, Pieces] = {
        lang: [
            *(getattr(block, side) for block in corpus.blocks),
            *(Column(file, side) for file, _ in synthetic.parts),
        ]
        for lang, side in zip(job.inputs.langs, ("source", "target"), strict=True)
    }
    texts: dict[Location, Pieces] = {}
    train: dict[str, list[Location]] = {lang: [] for lang in sides}
    links: dict[Location, Location] = {}
    for lang, pieces in sides.items():
        for number, piece in enumerate(pieces if job.settings.shards else ()):
            # Named by what it holds, so that every version with the same shard has the same file.
            key = fingerprint(piece.key if isinstance(piece, Lines) else [synthetic.key, piece.name, number])
            shard = job.output.folder / "shards" / f"{key}.txt"
            texts[shard], links[folder / f"train-{number:05}.{lang}"] = [piece], shard
            train[lang].append(shard)
        if not job.settings.shards:
            texts[folder / f"train.{lang}"] = pieces
            train[lang].append(folder / f"train.{lang}")
    parts = [folder / f"synthetic/part-{number:05}.parquet" for number in range(max(1, len(synthetic.parts)))]

    own = [*texts, *links, *parts, folder / ENTITIES, folder / REPORT]
    job.output.begin(
        job.name,
        files=[file.relative_to(folder) for file in own if file not in links.values()],
        uses=sorted(
            {*(f"cache/{path}" for path in job.cache.used), *(f"shards/{s.name}" for s in links.values())}
        ),
    )
    shared = job.output.intact(job.previous) if job.previous else set()
    tasks: list[tuple[Location, Pieces | Location]] = [
        task for task in texts.items() if task[0] not in shared
    ]
    tasks += [
        (part, file) for part, (file, _) in zip(parts, synthetic.parts, strict=False) if not _link(file, part)
    ]
    run_each(job.spark, write_file, tasks)
    if not synthetic.parts:
        parts[0].write_table(pa.schema([*SYNTHETIC, *corpus.extras]).empty_table())
    for link, shard in links.items():
        _link(shard, link)
    with (folder / ENTITIES).create() as stream:
        for data in sheet_bytes(synthetic.entities):
            stream.write(data)
    return train, [*texts, *parts, folder / ENTITIES]


def _link(file: Location, link: Location) -> bool:
    """A hard link, where the file system has them."""
    if file.is_local:
        with suppress(OSError):
            os.makedirs(link.parent.path, exist_ok=True)
            os.link(file.path, link.path)
            return True
    return False
