"""The output folder. A run writes a version of its own, and switches readers to it last."""

import json
import os
import re
import uuid
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from entaug.lib.errors import EntaugError
from entaug.lib.storage.cache import Digests
from entaug.lib.storage.location import Location
from entaug.lib.storage.stores.disk import PARTIAL, partial_name
from entaug.lib.storage.upgrades import MANIFEST_FORMAT, refuse_later_format, upgraded_manifest

MANIFEST, ENTITIES, REPORT = "manifest.json", "entities.tsv", "report.html"
LEFT_OUT, MISSED = "left_out.tsv", "missed.tsv"
# Written before anything else in a version. It lists what entaug put there, and what the version uses.
CONTENTS = ".contents.json"
# People correct these files where they lie. Each has a copy that stays as the run wrote it.
ENTITIES_USED, MISSED_FOUND = ".entities.tsv", ".missed.tsv"
EDITABLE = {ENTITIES: ENTITIES_USED, MISSED: MISSED_FOUND}
# The names of the files that versions share, within the output folder.
SHARED = re.compile(
    rf"cache/[a-z]+/[0-9a-f]{{32}}(-[0-9a-f]+)?\.(json|parquet|txt)|cache/models/[0-9a-f]{{32}}/[^/]+"
    rf"|shards/[0-9a-f]{{32}}\.[a-z]+|(cache|shards)/(.*/)?{PARTIAL}"
)
_IN_A_VERSION = re.compile(r"versions/\d{8}T\d{6}\.\d{6}Z-[0-9a-f]{8}/.+")
_END = b"\n}\n"  # Of a whole manifest, and nowhere else in it.
Manifest = dict[str, Any]


def _as_bytes(manifest: Manifest) -> bytes:
    return (json.dumps(manifest, ensure_ascii=False, indent=2) + "\n").encode()


def _read_if_there(file: Location) -> bytes | None:
    try:
        return file.read_settled() if file.exists() else None
    except EntaugError:
        if file.exists():
            raise
        return None


def synthetic_files(folder: Location, manifest: Manifest) -> list[Location]:
    return [folder / path for path in manifest["files"] if path.startswith(f"{manifest['path']}/synthetic/")]


def left_out_bytes(reasons: Mapping[str, list[int]]) -> bytes:
    rows = sorted((line + 1, reason) for reason, lines in reasons.items() for line in lines)
    return "".join(f"{line}\t{reason}\n" for line, reason in [("line", "reason"), *rows]).encode()


def read_left_out(version: Location) -> dict[str, list[int]]:
    reasons = defaultdict(list)
    for row in (version / LEFT_OUT).read().decode().splitlines()[1:] if (version / LEFT_OUT).exists() else ():
        line, reason = row.split("\t")
        reasons[reason].append(int(line) - 1)
    return reasons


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
        if (data := self._manifest_bytes()) is None:
            return None
        try:
            manifest: Manifest = json.loads(data)
            format_version, _ = manifest["format_version"], manifest["entaug"]
            refuse_later_format(file, format_version, MANIFEST_FORMAT)
            return upgraded_manifest(manifest)
        except (ValueError, KeyError, TypeError):
            if any(map(self.wrote, (self.folder / "versions").files())):
                raise EntaugError(
                    f"{file} is damaged. Delete it: the newest whole version is then current."
                ) from None
            raise EntaugError(
                f"{file} is not entaug's, and would be overwritten. Choose another --output."
            ) from None

    def _manifest_bytes(self) -> bytes | None:
        """A manifest that is missing or cut stands for the newest version whose own begins in the same way.

        On HDFS it is missing while it is replaced, and stays so if that run is killed.
        """
        data = _read_if_there(self.folder / MANIFEST)
        if data is None or not data.endswith(_END):
            for file in reversed((self.folder / "versions").files()):
                is_manifest = file == self.version(file.parent.name) / MANIFEST and self.wrote(file)
                own = _read_if_there(file) if is_manifest else None
                if own and own.startswith((data or b"").rstrip(b"\0")) and own.endswith(_END):
                    return own
        return data

    def wrote(self, file: Location) -> bool:
        """Whether a file is, by its name, in a version or shared by versions."""
        file, folder = file.resolved(), self.folder.resolved()
        path = file.relative_to(folder)
        return file.is_inside(folder) and bool(SHARED.fullmatch(path) or _IN_A_VERSION.fullmatch(path))

    def intact(self, manifest: Manifest, digests: Digests) -> dict[Location, str]:
        """The version's data files that are as they were published, with their digests."""
        known = {self.folder / path: digest for path, digest in manifest["digests"].items()}
        sizes = {self.folder / path: size for path, size in manifest["files"].items()}
        sizes = {file: size for file, size in sizes.items() if file in known and file.has_size(size)}
        return {
            file: digest for file, digest in zip(sizes, digests(sizes), strict=True) if digest == known[file]
        }

    def begin(self, name: str, files: list[str], uses: list[str]) -> None:
        """`files` are named within the version, and `uses` within the output folder."""
        (self.version(name) / CONTENTS).write(
            json.dumps({"files": [*files, MANIFEST], "uses": uses}).encode()
        )

    def publish(self, manifest: Manifest) -> None:
        """Each step is on the disk before the next, so that a power cut cannot make half a version current."""
        version = self.version(manifest["version"])
        files = {*version.files(), *(self.folder / path for path in manifest["files"])}
        for one in (*files, *{file.parent for file in files}, version.parent):
            one.flush()
        for folder in (version, self.folder):
            (folder / MANIFEST).write(_as_bytes(manifest))
            (folder / MANIFEST).flush()
            folder.flush()
        self.link_latest()
        self.folder.flush()  # Before the last version is pruned.

    def finish_switch(self, manifest: Manifest) -> None:
        """Whatever a kill has left undone of publishing the current version."""
        if not (_read_if_there(self.folder / MANIFEST) or b"").endswith(_END):
            (self.folder / MANIFEST).write(_as_bytes(manifest))
        self.link_latest()

    def link_latest(self) -> None:
        """Point `latest` at the current version, again if another run has published meanwhile."""
        linked = None
        while self.folder.is_local and (manifest := self.current()) and manifest["path"] != linked:
            linked = manifest["path"]
            if os.path.islink(self.latest.path) and os.readlink(self.latest.path) == linked:
                continue
            link = self.folder / partial_name()
            with suppress(OSError):  # Volumes and some mounts have no links. The manifest serves there.
                os.symlink(linked, link.path)
                os.replace(link.path, self.latest.path)

    def readable_path(self, manifest: Manifest) -> Location:
        linked = self.folder.is_local and os.path.islink(self.latest.path)
        return self.latest if linked else self.folder / manifest["path"]
