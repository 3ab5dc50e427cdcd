"""A stand-in for a Databricks volume: a folder in which this process cannot append, update or link."""

import builtins
import errno
import io
import os
from contextlib import contextmanager

import pytest


@contextmanager
def as_a_volume(folder):
    def refusing(function, refuses):
        def guarded(*arguments, **options):
            paths = [os.fspath(one) for one in arguments[:2] if isinstance(one, (str, os.PathLike))]
            if any(path.startswith(f"{folder}/") for path in paths) and refuses(*arguments, **options):
                raise OSError(errno.EOPNOTSUPP, "Operation not supported", paths[0])
            return function(*arguments, **options)

        return guarded

    with pytest.MonkeyPatch.context() as patch:
        guarded_open = refusing(io.open, lambda file, mode="r", *_, **__: "a" in mode or "+" in mode)
        patch.setattr(io, "open", guarded_open)
        patch.setattr(builtins, "open", guarded_open)
        for name in ("link", "symlink", "chmod"):
            patch.setattr(os, name, refusing(getattr(os, name), lambda *_, **__: True))
        yield folder
