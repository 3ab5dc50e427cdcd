"""A run beside the one before it: is anything new, has too much gone, and what changed."""

from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from entaug.jobs.runtime.job import Job
from entaug.jobs.stages.writing import ENTITIES, REPORT
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.errors import EntaugError
from entaug.lib.formats.sheet import names_in_sheet
from entaug.lib.rows import rows_of
from entaug.lib.storage.cache import stage_key

# These say where things are or how to run. What the files hold is fingerprinted instead.
_NO_BEARING = {
    "output",
    "master",
    "keep",
    "max_shrink",
    "source",
    "target",
    "input",
    "table",
    "dictionary",
    "exclude",
    "alignments",
}
_LISTED = 50


@dataclass(frozen=True)
class Fingerprints:
    inputs: dict[str, dict[str, str]]
    run: str


def fingerprints(job: Job, corpus: Corpus) -> Fingerprints:
    given = job.inputs
    others = dict(sorted(given.digests.items()))
    others["models"] = {
        model.name: model.key for model in (given.translator, given.tagger, given.encoder) if model
    }
    settings = {name: value for name, value in asdict(job.settings).items() if name not in _NO_BEARING}
    contents = {name: list(files.values()) for name, files in others.items()}
    return Fingerprints({"corpus": corpus.files, **others}, stage_key(corpus.key, contents, settings))


def is_up_to_date(job: Job, prints: Fingerprints) -> bool:
    last = job.previous
    if not last or last["fingerprint"] != prints.run or not job.output.is_whole(last):
        return False
    job.output.link_latest()  # In case the last run was killed between its two switches.
    return all((job.output.folder / last["path"] / name).exists() for name in (ENTITIES, REPORT))


def guard(job: Job, what: str, count: str, now: int) -> None:
    limit = job.settings.max_shrink
    if (
        job.previous
        and limit is not None
        and now < (before := job.previous["counts"][count]) * (1 - limit) - 1e-9
    ):
        raise EntaugError(
            f"The {what} shrank from {before:,} to {now:,} {count}, more than --max-shrink {limit:g} allows. "
            f"Version {job.previous['version']} stays current."
        )


def changes(
    job: Job, counts: dict[str, int], prints: Fingerprints, entities: pa.Table
) -> dict[str, Any] | None:
    last = job.previous
    if not last:
        return None
    old, new = (
        {f: digest for files in inputs.values() for f, digest in files.items()}
        for inputs in (last["inputs"], prints.inputs)
    )
    sheet = job.output.folder / last["path"] / ENTITIES
    names = set(rows_of(entities, "source", "target"))
    old_names = names_in_sheet(sheet.read()) if sheet.exists() else names
    lists: dict[str, list[Any]] = {
        "files_added": sorted(new.keys() - old.keys()),
        "files_changed": sorted(file for file in new.keys() & old.keys() if new[file] != old[file]),
        "files_removed": sorted(old.keys() - new.keys()),
        "entities_added": [" → ".join(name) for name in sorted(names - old_names)],
        "entities_removed": [" → ".join(name) for name in sorted(old_names - names)],
    }
    settings = {
        name: list(value) if isinstance(value, tuple) else value  # As the last manifest's JSON has it.
        for name, value in asdict(job.settings).items()
        if name not in _NO_BEARING
    }
    return {
        "since": last["version"],
        "counts": {
            name: [last["counts"][name], counts[name]]
            for name in ("pairs", "entities", "mentions", "synthetic")
        },
        "settings": {
            n: [last["settings"].get(n), v] for n, v in settings.items() if last["settings"].get(n, v) != v
        },
        "lists": {
            name: {"count": len(items), "first": items[:_LISTED]} for name, items in lists.items() if items
        },
    }
