"""What each stage needs of the settings, with files and models already found."""

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa

from entaug.lib.corpus.exclusions import Exclusions
from entaug.lib.entries import Entry, Rejections
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.models.files import ModelFiles
from entaug.lib.storage.location import Location

Langs = tuple[str, str]


@dataclass(frozen=True)
class Reading:
    """Where the corpus is: in two sides' files, in tables' files, in memory, or else in Spark."""

    sides: list[list[Location]]
    tables: list[Location]
    catalog_table: str
    order_by: str
    encoding: Encoding
    columns: Columns
    check_languages: bool
    in_memory: pa.Table | None = None  # A Python caller's pairs, unless Spark holds them.


@dataclass(frozen=True)
class Matching:
    langs: Langs
    window: int


@dataclass(frozen=True)
class Tagging:
    langs: Langs
    side: int  # Where names are found and typed: 0 for the source, 1 for the target.
    tagger: ModelFiles
    limit: int | None = None  # The most mined entries that a model is asked about.


@dataclass(frozen=True)
class Mining:
    tagging: Tagging
    min_count: int
    aligner: ModelFiles | None  # None where the user gives the alignments.
    alignments: list[Location]
    rejected: Rejections
    has_terms: bool = True  # Whether words in lower case are candidates too.
    accepted: frozenset[tuple[str, str]] = frozenset()  # By a reviewer, which makes them certain.

    @property
    def keys(self) -> dict[str, str]:
        """Its models' fingerprints, by their names."""
        return {model.name: model.key for model in (self.tagging.tagger, self.aligner) if model}


@dataclass(frozen=True)
class HostMining:
    """How to mine names whose sentences serve as hosts, where the dictionary's own are too few."""

    matching: Matching
    mining: Callable[[], Mining | None]  # Asked only when needed, since it may download a model.


@dataclass(frozen=True)
class Untagged:
    """The glossary's entries that have no tag and may be names, and what types them."""

    entries: list[Entry]
    tagging: Tagging


@dataclass(frozen=True)
class Drawing:
    langs: Langs
    seed: int
    short_hosts: float
    exclusions: Exclusions
    names_per_pair: int


@dataclass(frozen=True)
class Mixing:
    originals: float
    synthetic_tag: str
    shuffle: bool
    seed: int
