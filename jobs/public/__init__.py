"""entaug's public names. Everything in its subpackages is internal, and may change in any release."""

from typing import TYPE_CHECKING, Any

from entaug.lib.errors import EntaugError

if TYPE_CHECKING:
    from entaug.jobs.api import Augmented, augment

__all__ = ["Augmented", "EntaugError", "augment"]


def __getattr__(name: str) -> Any:
    # On first use, so that importing entaug needs no pyspark.
    if name in ("Augmented", "augment"):
        from entaug.jobs import api

        return getattr(api, name)
    raise AttributeError(f"module 'entaug' has no attribute {name!r}")
