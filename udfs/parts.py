"""Executors' writing of a stage's files."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa

from entaug.lib.storage.location import Location


@dataclass(frozen=True)
class Parts:
    folder: Location
    key: str

    def new(self) -> Location:
        """A name of its own, so that a task that runs twice never touches the first one's file."""
        return self.folder / f"{self.key}-{uuid.uuid4().hex[:16]}.parquet"

    def write(self, table: pa.Table) -> Location:
        file = self.new()
        file.write_table(table)
        return file


def save(parts: Parts, tables: Iterable[pa.Table]) -> tuple[Location, int]:
    table = pa.concat_tables(tables)
    return parts.write(table), len(table)
