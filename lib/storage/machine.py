"""What this machine keeps from one run to the next, whatever the output folder."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from entaug.lib.errors import EntaugError


def machine_cache(name: str) -> Path:
    """A folder that only its user can read. An executor in a container often has no home."""
    for top in (platformdirs.user_cache_path("entaug"), Path(tempfile.gettempdir(), f"entaug-{os.getuid()}")):
        with suppress(OSError):
            top.mkdir(0o700, parents=True, exist_ok=True)
            if top.stat().st_uid == os.getuid():
                (top / name).mkdir(0o700, exist_ok=True)
                if os.access(top / name, os.W_OK):
                    return top / name
    raise EntaugError("entaug has no folder for its cache. Set XDG_CACHE_HOME to one that you can write to.")
