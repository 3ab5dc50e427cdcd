"""What a scorer is, and what it is told."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import pyarrow as pa

# From a table with the columns source and target, T for each row.
Scorer = Callable[[pa.Table], Sequence[float]]


@dataclass(frozen=True)
class Scoring:
    """The settings that say which model scores, and how."""

    model: str
    langs: tuple[str, str]
    prefix: str = ""
    precision: str = "auto"
    model_data: str = ""
    subwords: tuple[str, ...] = ()
    prompt: str = ""
    check_languages: bool = False  # Whether a model that is loaded to translate must first show that it can.
    served_model: str = ""
    concurrency: int = 8
    only_ranks: bool = (
        False  # Whether T only says which names to try, and so may be rounded as translations are.
    )

    @staticmethod
    def of(settings: Any) -> "Scoring":
        """From any command's settings that has a model. What they lack keeps its default."""
        given = settings.values() | {"prefix": settings.model_prefix}
        own = {one.name: given[one.name] for one in fields(Scoring) if one.name in given}
        return Scoring(**own, langs=(settings.source_lang, settings.target_lang))
