"""Deleting old versions, and the cached stages and shards that only they used. Nothing else goes."""

import json
import re
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from pyarrow import fs

from entaug.lib.storage.cache import PREPARED
from entaug.lib.storage.leases import others_at_work
from entaug.lib.storage.location import Location
from entaug.lib.storage.stores.disk import PARTIAL
from entaug.lib.storage.versions import CONTENTS, EDITABLE, MANIFEST, MISSED, MISSED_FOUND, SHARED, Output

_DELETES_PER_LOOK = 25
_PREPARED_SECONDS = 7 * 24 * 3600


@dataclass(frozen=True)
class _Version:
    """As one listing showed it. Asking for each file is less safe: on HDFS any fault reads as a missing file."""

    folder: Location
    files: dict[str, fs.FileInfo]  # By their paths within the folder.

    def contents(self, part: str) -> set[str] | None:
        """Nothing, if the list is damaged."""
        if CONTENTS not in self.files:
            return set()
        try:
            return set(json.loads((self.folder / CONTENTS).read())[part])
        except (ValueError, KeyError, TypeError):
            return None

    def delete(self) -> None:
        if (own := self.contents("files")) is None:
            (self.folder / MANIFEST).delete()  # Its files may be the user's, but its shards are about to go.
            return
        own -= {name for name in EDITABLE if self._is_edited(name)}  # That work is the user's.
        own -= {MISSED_FOUND} if self._is_edited(MISSED) else set()  # It shows what a review has changed.
        (self.folder / MANIFEST).delete()  # First, so that nobody takes what is left for a whole version.
        # In this order, a file never outlasts the copy that shows it to be unedited.
        for path in sorted(self.files, key=lambda path: path not in EDITABLE):
            if path != MANIFEST and (path in own or _is_partial(path)):
                (self.folder / path).delete()
        (self.folder / CONTENTS).delete()
        for folder in (self.folder / "synthetic", self.folder):
            folder.delete_if_empty()

    def _is_edited(self, name: str) -> bool:
        if name not in self.files:
            return False
        if EDITABLE[name] in self.files:
            return (self.folder / name).digest() != (self.folder / EDITABLE[name]).digest()
        return MANIFEST not in self.files or self.files[name].mtime_ns > self.files[MANIFEST].mtime_ns


def _is_partial(path: str) -> bool:
    return bool(re.fullmatch(PARTIAL, path.rpartition("/")[2]))


def _versions(output: Output, name: str = "") -> dict[str, _Version]:
    """All of them by name, or just that one."""
    top = output.folder / "versions"
    found: dict[str, dict[str, fs.FileInfo]] = defaultdict(dict)
    for file, info in (top / name if name else top).files().items():
        folder, _, path = file.relative_to(top).partition("/")
        found[folder][path] = info
    return {
        folder: _Version(top / folder, files)
        for folder, files in found.items()
        if CONTENTS in files or all(map(_is_partial, files))  # A kill may come as that list is written.
    }


def prune(output: Output, keep: int, run: str) -> int:
    """Keep the current version and the newest others, `keep` in all. Returns how many went."""
    # Listed before the look for other runs, so that nothing of a run that starts later is in the lists.
    shared = [file for name in ("cache", "shards") for file in (output.folder / name).files()]
    versions = _versions(output)
    if others_at_work(output.folder, run):
        return 0
    # Read after that look, so that a run that has just ended cannot have published unseen.
    current = (output.current() or {}).get("version")
    finished = [name for name, version in versions.items() if MANIFEST in version.files]
    if current not in finished:  # A listing that lacks this one may lack anything.
        return 0
    kept = sorted(finished, key=lambda name: (name == current, name))[-keep:]
    uses = [versions[name].contents("uses") for name in kept]
    for name in versions.keys() - kept:
        versions[name].delete()
    if None not in uses:
        used = {path for paths in uses for path in paths or ()}
        used |= _prepared(output, used)
        paths = {file.relative_to(output.folder): file for file in shared}
        for at, path in enumerate(path for path in paths if path not in used and SHARED.fullmatch(path)):
            # These are named by their content, so a run that has started since may have found one and need it.
            if at and not at % _DELETES_PER_LOOK and others_at_work(output.folder, run):
                break
            paths[path].delete()
    return len(finished) - len(kept)


def _prepared(output: Output, used: set[str]) -> set[str]:
    """What `prepare` and `score` have set aside for a later run, with their lists of it."""
    waiting = set()
    for file, info in (output.folder / "cache" / PREPARED).files().items():
        with suppress(ValueError, TypeError):
            own = set(json.loads(file.read()))
            if not own <= used and time.time() - info.mtime.timestamp() < _PREPARED_SECONDS:
                waiting |= {*own, file.relative_to(output.folder)}
    return waiting


def discard_if_unfinished(output: Output, run: str) -> None:
    version = _versions(output, run).get(run)
    if version and MANIFEST not in version.files:
        version.delete()
