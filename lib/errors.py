"""The one error that users are meant to see."""

import importlib.util
import re

from entaug.lib.secrets import without_secrets

_MARKED = re.compile(r"EntaugError: (.+)")


class EntaugError(Exception):
    """Something the user can mend. Its one line says what was wrong, where, and what to do."""

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(" ".join(message.splitlines())))


def need_spark() -> None:
    if not importlib.util.find_spec("pyspark"):
        raise EntaugError("pyspark is missing. Install entaug with its extra: entaug[spark].")


def raised_remotely(error: BaseException) -> EntaugError | None:
    """The error of ours that an executor raised, from the traceback that Spark sends back as text."""
    found = _MARKED.findall(str(error))
    return EntaugError(found[-1]) if found else None


def first_line(error: BaseException) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
