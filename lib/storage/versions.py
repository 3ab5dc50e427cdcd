"""The output folder. A run writes a version of its own, and switches readers to it last."""

import json
import os
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from entaug.lib.errors import EntaugError
from entaug.lib.storage.location import Location

FORMAT_VERSION = 1
MANIFEST, ENTITIES, REPORT = "manifest.json", "entities.tsv", "report.html"
# Written before anything else in a version. It lists what entaug put there, and what the version uses.
CONTENTS = ".contents.json"
Manifest = dict[str, Any]


def unique_name() -> str:
    """Names sort by time."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-{uuid.uuid4().hex[:8]}"


@dataclass(frozen=True)
class Output:
    folder: Location

    @property
    def latest(self) -> Location:
        return self.folder / "latest"

    def version(self, name: str) -> Location:
        return self.folder / "versions" / name

    def current(self) -> Manifest | None:
        """The manifest of the current version. Refuses a folder that is someone else's."""
        if self.folder.info().is_file:
            raise EntaugError(f"--output {self.folder} is a file. Name a folder.")
        if self.latest.exists() and self.folder.is_local and not os.path.islink(self.latest.path):
            raise EntaugError(f"{self.latest} is in the way: entaug keeps a link there. Move it.")
        file = self.folder / MANIFEST
        if not file.exists():
            return None
        try:
            manifest: Manifest = json.loads(file.read())
            format_version, _ = manifest["format_version"], manifest["entaug"]
        except (ValueError, KeyError, TypeError):
            raise EntaugError(
                f"{file} is not entaug's, and would be overwritten. Choose another --output."
            ) from None
        if format_version > FORMAT_VERSION:
            raise EntaugError(f"{file} is in format {format_version}, from a later entaug. Upgrade this one.")
        return manifest

    def intact(self, manifest: Manifest) -> set[Location]:
        """The version's data files that nobody has touched since it was published."""
        published = (self.folder / manifest["path"] / MANIFEST).info().mtime_ns or 0
        infos = {
            self.folder / path: ((self.folder / path).info(), size)
            for path, size in manifest["files"].items()
        }
        return {
            file for file, (info, size) in infos.items() if info.size == size and info.mtime_ns <= published
        }

    def is_whole(self, manifest: Manifest) -> bool:
        return len(self.intact(manifest)) == len(manifest["files"])

    def begin(self, name: str, files: list[str], uses: list[str]) -> None:
        """`files` are named within the version, and `uses` within the output folder."""
        (self.version(name) / CONTENTS).write(
            json.dumps({"files": [*files, MANIFEST], "uses": uses}).encode()
        )

    def publish(self, manifest: Manifest) -> None:
        data = (json.dumps(manifest, ensure_ascii=False, indent=2) + "\n").encode()
        (self.version(manifest["version"]) / MANIFEST).write(data)
        (self.folder / MANIFEST).write(data)
        self.link_latest()

    def link_latest(self) -> None:
        """Point `latest` at the current version, again if another run has published meanwhile."""
        linked = None
        while self.folder.is_local and (manifest := self.current()) and manifest["path"] != linked:
            linked = manifest["path"]
            if os.path.islink(self.latest.path) and os.readlink(self.latest.path) == linked:
                continue
            link = self.folder / f".{uuid.uuid4().hex}.partial"
            with suppress(OSError):  # Volumes and some mounts have no links. The manifest serves there.
                os.symlink(linked, link.path)
                os.replace(link.path, self.latest.path)

    def readable_path(self, manifest: Manifest) -> Location:
        linked = self.folder.is_local and os.path.islink(self.latest.path)
        return self.latest if linked else self.folder / manifest["path"]
