"""entaug's public names. Everything in its subpackages is internal, and may change in any release."""

from typing import TYPE_CHECKING, Any

from entaug.lib.errors import EntaugError

if TYPE_CHECKING:
    from entaug._api import Augmented, augment
    from entaug.jobs.documents.corpus import repair_documents
    from entaug.lib.evaluation.metrics.entity_aware import EntityBLEU, EntityCHRF

__all__ = ["Augmented", "EntaugError", "EntityBLEU", "EntityCHRF", "augment", "repair_documents"]


def __getattr__(name: str) -> Any:
    # On first use, so that importing entaug needs no pyspark.
    if name in ("Augmented", "augment"):
        from entaug import _api

        return getattr(_api, name)
    if name in ("EntityBLEU", "EntityCHRF"):
        from entaug.lib.evaluation.metrics import entity_aware

        return getattr(entity_aware, name)
    if name == "repair_documents":
        from entaug.jobs.documents.corpus import repair_documents

        return repair_documents
    raise AttributeError(f"module 'entaug' has no attribute {name!r}")
