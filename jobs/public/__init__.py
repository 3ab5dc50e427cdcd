"""entaug's public names. Everything in its subpackages is internal, and may change in any release."""

import pkgutil
from typing import TYPE_CHECKING, Any

from entaug.lib.errors import EntaugError

if TYPE_CHECKING:
    from entaug._api import Augmented, Findings, augment, find, finetune
    from entaug.jobs.coref.corpus import repair_documents
    from entaug.jobs.evaluation.function import evaluate
    from entaug.jobs.translating.corpus import translate
    from entaug.jobs.translating.translator import Translator
    from entaug.lib.evaluation.metrics.entity_aware import EntityBLEU, EntityCHRF

__all__ = [
    "Augmented",
    "EntaugError",
    "EntityBLEU",
    "EntityCHRF",
    "Findings",
    "Translator",
    "augment",
    "evaluate",
    "find",
    "finetune",
    "repair_documents",
    "translate",
]
_MODULES = {
    "Augmented": "_api",
    "EntityBLEU": "lib.evaluation.metrics.entity_aware",
    "EntityCHRF": "lib.evaluation.metrics.entity_aware",
    "Findings": "_api",
    "Translator": "jobs.translating.translator",
    "augment": "_api",
    "evaluate": "jobs.evaluation.function",
    "find": "_api",
    "finetune": "_api",
    "repair_documents": "jobs.coref.corpus",
    "translate": "jobs.translating.corpus",
}


def __getattr__(name: str) -> Any:
    # On first use, so that importing entaug needs no pyspark.
    if name not in _MODULES:
        raise AttributeError(f"module 'entaug' has no attribute {name!r}")
    return pkgutil.resolve_name(f"entaug.{_MODULES[name]}:{name}")
