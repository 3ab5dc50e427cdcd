"""Knowing entaug's own training files again, wherever they were copied, by the manifest that lies beside them."""

import json
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import upgraded_manifest
from entaug.lib.storage.versions import MANIFEST

PILING_UP = "Synthetic pairs would count as real ones, and pile up with each run."


class _Written(NamedTuple):
    name: str
    size: int
    digest: str


def refuse_earlier_output(files: Iterable[Location]) -> None:
    written = cache(_written)
    for file in files:
        own = file.resolved()
        for folder in dict.fromkeys((file.parent, own.parent, own.parent.parent)):
            if any(_is_copy(own, folder, one) for one in written(folder)):
                raise EntaugError(
                    f"{file} was written by an earlier run, as {folder / MANIFEST} shows. {PILING_UP} "
                    "Name the original corpus."
                )


def _written(folder: Location) -> list[_Written]:
    """Nothing, unless the folder has a manifest of entaug's, of a run that made pairs."""
    try:
        if not (folder / MANIFEST).info().is_file:
            return []
        manifest = upgraded_manifest(json.loads((folder / MANIFEST).read()))
        files = manifest["files"] if manifest["entaug"] and manifest["counts"]["synthetic"] else {}
        digests = manifest["digests"]
        return [
            _Written(path.rpartition("/")[2], size, digests.get(path, "")) for path, size in files.items()
        ]
    except (EntaugError, OSError, ValueError, KeyError, TypeError, AttributeError):
        return []


def _is_copy(file: Location, folder: Location, written: _Written) -> bool:
    """The name alone shows an edited or compressed copy, but not at the top of OUT, where users keep files too."""
    has_name = file.name.startswith(written.name)
    if has_name and folder == file.parent and not (folder / "versions").exists():
        return True
    return file.has_size(written.size) and (file.digest() == written.digest if written.digest else has_name)
