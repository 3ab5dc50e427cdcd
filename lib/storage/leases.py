"""A sign that a run is at work in an output folder, so that no other run prunes what it needs.

Runs need no lock: each writes its own version, and cached files are named by what they hold.
"""

import json
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from entaug.lib.errors import EntaugError
from entaug.lib.storage.location import Location

_RENEW_SECONDS = 60
_STALE_SECONDS = 15 * 60


@contextmanager
def lease(output: Location, run: str) -> Iterator[None]:
    file = output / "runs" / f"{run}.json"
    owner = json.dumps({"host": socket.gethostname(), "pid": os.getpid()}).encode()
    done = threading.Event()

    def renew() -> None:
        while not done.wait(_RENEW_SECONDS):
            with suppress(EntaugError):  # The run itself will meet the fault, and report it.
                file.write(owner)

    is_new = output.is_local and not output.exists()
    file.write(owner)
    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        file.delete()
        if is_new and list(output.listing()) == [file.parent]:  # A run that failed at once leaves no trace.
            with suppress(OSError):
                os.rmdir(file.parent.path)
                os.rmdir(output.path)


def others_at_work(output: Location, run: str) -> bool:
    """Also clears the leases of runs that died."""
    found = False
    for file, info in (output / "runs").listing().items():
        with suppress(EntaugError, ValueError, KeyError, TypeError):  # It has just ended, or is no lease.
            owner = json.loads(file.read())
            here = owner["host"] == socket.gethostname() and os.name == "posix"
            if time.time() - info.mtime.timestamp() > _STALE_SECONDS or (here and not _alive(owner["pid"])):
                file.delete()
            elif file.name != f"{run}.json":
                found = True
    return found


def _alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True
