"""A run beside the one before it: is anything new, has too much gone, and what changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from entaug.conf.declaring import Affects
from entaug.conf.settings import Settings
from entaug.jobs.runtime.inputs import Inputs
from entaug.jobs.runtime.needs import HostMining
from entaug.lib.corpus.blocks import Corpus
from entaug.lib.errors import EntaugError
from entaug.lib.formats.outputs.sheet import names_in_sheet
from entaug.lib.hashing import fingerprint
from entaug.lib.rows import rows_of
from entaug.lib.secrets import without_secrets
from entaug.lib.storage.cache import Digests
from entaug.lib.storage.revision import code_revision
from entaug.lib.storage.upgrades import entities_used
from entaug.lib.storage.versions import ENTITIES, MISSED, MISSED_FOUND, REPORT, Manifest, Output

_LISTED = 50


@dataclass(frozen=True)
class Outcome:
    corpus: Corpus
    manifest: Manifest
    is_new: bool


@dataclass(frozen=True)
class Fingerprints:
    inputs: dict[str, dict[str, str]]
    run: str


def fingerprints(given: Inputs, corpus: Corpus) -> Fingerprints:
    """Any change to the code, even to the report alone, makes a new version. Its stages may come from the cache."""
    others = dict(sorted(given.digests.items()))
    others["models"] = {model.name: model.key for model in given.models if model.key}
    contents = {name: list(files.values()) for name, files in others.items()}
    run = fingerprint(code_revision(), corpus.key, contents, _decisive(given.settings), given.makes_pairs)
    return Fingerprints(without_secrets({"corpus": corpus.files, **others}), run)


def _decisive(settings: Settings) -> dict[str, Any]:
    return settings.affecting(Affects.INPUTS, Affects.SYNTHETIC)


def is_up_to_date(
    output: Output, last: Manifest, prints: Fingerprints, host_mining: HostMining, digests: Digests
) -> bool:
    if last["fingerprint"] != prints.run or len(output.intact(last, digests)) < len(last["files"]):
        return False
    if last["lenders"] and (mining := host_mining.mining()) and mining.keys != last["lenders"]:
        return False
    output.finish_switch(last)
    version = output.folder / last["path"]
    needed = [ENTITIES, REPORT, *([MISSED] if (version / MISSED_FOUND).exists() else [])]
    return all((version / name).exists() for name in needed)


@dataclass(frozen=True)
class Guard:
    """Stops a run whose input has shrunk by more than `limit` since the last version."""

    last: Manifest | None
    limit: float | None

    def check_pairs(self, now: int) -> None:
        if self.last:
            self._check(self.last, "corpus", "pairs", self.last["counts"]["pairs"], now)

    def check_usable(self, now: int) -> None:
        """Of the pairs, those that are not left out and have two sides."""
        if last := self.last:
            empty = last["dropped"].get("never_searched", {}).get("pairs_with_an_empty_side", 0)
            before = last["counts"]["pairs"] - last["counts"]["pairs_left_out"] - empty
            self._check(last, "corpus", "usable pairs", before, now)

    def check_entities(self, now: int, dropped: Mapping[str, Mapping[str, int]]) -> None:
        """Without the taught ones, whose list is meant to get shorter. What the user has rejected is no loss."""
        if last := self.last:
            before = last["counts"]["entities"] - last["counts"]["entities_taught"]
            since, earlier = (
                sum(one.get("rejected", 0) for one in own.values()) for own in (dropped, last["dropped"])
            )
            self._check(last, "dictionary", "entities", before - max(since - earlier, 0), now)

    def _check(self, last: Manifest, what: str, count: str, before: int, now: int) -> None:
        if self.limit is not None and now < before * (1 - self.limit) - 1e-9:
            raise EntaugError(
                f"The {what} shrank from {before:,} to {now:,} {count}, more than --max-shrink {self.limit:g} "
                f"allows. Version {last['version']} stays current. To accept the loss, run once with "
                "--max-shrink none."
            )


def changes(
    output: Output,
    last: Manifest,
    settings: Settings,
    counts: dict[str, int],
    prints: Fingerprints,
    entities: pa.Table,
) -> dict[str, Any]:
    old, new = (
        {f: digest for files in inputs.values() for f, digest in files.items()}
        for inputs in (last["inputs"], prints.inputs)
    )
    sheet = entities_used(output.folder / last["path"])
    names = set(rows_of(entities, "source", "target"))
    old_names = names_in_sheet(sheet.read()) if sheet.exists() else names
    lists: dict[str, list[Any]] = {
        "files_added": sorted(new.keys() - old.keys()),
        "files_changed": sorted(file for file in new.keys() & old.keys() if new[file] != old[file]),
        "files_removed": sorted(old.keys() - new.keys()),
        "entities_added": [" → ".join(name) for name in sorted(names - old_names)],
        "entities_removed": [" → ".join(name) for name in sorted(old_names - names)],
    }
    return {
        "since": last["version"],
        "counts": {
            name: [last["counts"][name], counts[name]]
            for name in ("pairs", "entities", "mentions", "synthetic")
        },
        "settings": {
            n: [last["settings"].get(n), v]
            for n, v in without_secrets(_decisive(settings)).items()
            if last["settings"].get(n, v) != v
        },
        "lists": {
            name: {"count": len(items), "first": items[:_LISTED]} for name, items in lists.items() if items
        },
    }
