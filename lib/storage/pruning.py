"""Deleting old versions, and the cached stages and shards that only they used. Nothing else goes."""

import json
import os
import re
from contextlib import suppress

from entaug.lib.storage.leases import others_at_work
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import CONTENTS, ENTITIES, MANIFEST, Output

_PARTIAL = r"\.[0-9a-f]{32}\.partial"
_STORED = re.compile(
    rf"cache/[a-z]+/[0-9a-f]{{32}}(-[0-9a-f]+)?\.(json|parquet|txt)|cache/models/[0-9a-f]{{32}}/[^/]+"
    rf"|shards/[0-9a-f]{{32}}\.[a-z]+|(cache|shards)/(.*/)?{_PARTIAL}"
)


def prune(output: Output, keep: int, run: str) -> int:
    """Keep the current version and the newest others, `keep` in all. Returns how many went."""
    stored = output.folder / "cache", output.folder / "shards"
    # Listed before the look for other runs, so that nothing of a run that starts later is in the list.
    files = [
        file for folder in stored for file, info in folder.listing(recursive=True).items() if info.is_file
    ]
    versions = [folder for folder in (output.folder / "versions").listing() if _is_version(folder)]
    current = output.current()
    if others_at_work(output.folder, run) or not current:
        return 0
    finished = [folder for folder in versions if (folder / MANIFEST).exists()]
    kept = sorted(finished, key=lambda folder: (folder.name == current["version"], folder.name))[-keep:]
    for folder in versions:
        if folder not in kept:
            _delete_version(folder)
    used = {path for folder in kept for path in json.loads((folder / CONTENTS).read())["uses"]}
    for file in files:
        path = file.relative_to(output.folder)
        if path not in used and _STORED.fullmatch(path):
            file.delete()
    return len(finished) - len(kept)


def discard_if_unfinished(output: Output, run: str) -> None:
    folder = output.version(run)
    if _is_version(folder) and not (folder / MANIFEST).exists():
        _delete_version(folder)


def _is_version(folder: Location) -> bool:
    return not folder.info().is_file and (folder / CONTENTS).exists()


def _delete_version(folder: Location) -> None:
    own = set(json.loads((folder / CONTENTS).read())["files"])
    listing = {file: info for file, info in folder.listing(recursive=True).items() if info.is_file}
    manifest = listing.get(folder / MANIFEST)
    (folder / MANIFEST).delete()  # First, so that nobody takes what is left for a whole version.
    for file, info in listing.items():
        # People correct entities.tsv where it lies, and that work is theirs.
        edited = file.name == ENTITIES and manifest and info.mtime_ns > manifest.mtime_ns
        if not edited and (file.relative_to(folder) in own or re.fullmatch(_PARTIAL, file.name)):
            file.delete()
    (folder / CONTENTS).delete()
    if folder.is_local:
        for empty in (folder / "synthetic", folder):
            with suppress(OSError):
                os.rmdir(empty.path)
