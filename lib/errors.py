"""The one error that users are meant to see."""

import importlib.util
import re
from contextlib import suppress

from entaug.lib.secrets import without_secrets

EXTRAS = {
    "azure": ("Azure storage", "azure.storage.blob"),
    "fairseq": ("Creating fairseq's environment", "rattler"),
    "ja": ("Japanese", "sudachidict_core"),
    "ru": ("Russian", "pymorphy3"),
    "spark": ("This command", "pyspark"),
}
_MARKED = re.compile(r"EntaugError: (.+)")


class EntaugError(Exception):
    """Something the user can mend. Its one line says what was wrong, where, and what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(" ".join(message.splitlines())))


def need_extra(extra: str) -> None:
    """Called before the work starts."""
    purpose, module = EXTRAS[extra]
    with suppress(ModuleNotFoundError):
        if importlib.util.find_spec(module):
            return
    raise EntaugError(
        f"{purpose} needs {module}, which is missing. Install it with: pip install 'entaug[{extra}]'"
    )


def raised_remotely(error: BaseException) -> EntaugError | None:
    """The error of ours that an executor raised, from the traceback that Spark sends back as text."""
    found = _MARKED.findall(str(error))
    return EntaugError(found[-1]) if found else None


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
