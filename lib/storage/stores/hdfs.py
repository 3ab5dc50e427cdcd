"""HDFS, whose rename replaces no file. Arrow deletes the old one first, so for a moment there is none."""

from contextlib import suppress

from pyarrow import fs

from entaug.lib.storage.stores.disk import ArrowStore

_TRIES = 5
_BUFFER = 1 << 22


class Hdfs(ArrowStore):
    def __init__(self, root: str) -> None:
        # With no host, it is the file system that Hadoop's core-site.xml names.
        is_default = root.endswith("://")
        super().__init__(
            fs.HadoopFileSystem("default", 0) if is_default else fs.FileSystem.from_uri(f"{root}/")[0]
        )

    def _rename(self, partial: str, path: str) -> None:
        for left in reversed(range(_TRIES)):
            try:
                # A task that runs twice must not take away the first one's file, even for that moment.
                if self._are_equal(partial, path):
                    return self.delete(partial)
                return super()._rename(partial, path)
            except OSError:  # Another writer may have come between the deletion and the rename.
                if not left:
                    raise

    def _are_equal(self, path: str, other: str) -> bool:
        there = self.info(other)
        if there.is_file and there.size == self.info(path).size:
            with suppress(OSError), self.open(path) as ours, self.open(other) as theirs:
                while (data := ours.read(_BUFFER)) == theirs.read(_BUFFER):
                    if not data:
                        return True
        return False
