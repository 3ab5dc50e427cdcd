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
    done = threading.Event()

    def write() -> None:
        # With the time, since HDFS leaves a file as it is if the new one is the same.
        file.write(json.dumps({"host": socket.gethostname(), "pid": os.getpid(), "at": time.time()}).encode())

    def renew() -> None:
        while not done.wait(_RENEW_SECONDS):
            with suppress(EntaugError):  # The run itself will meet the fault, and report it.
                write()

    is_new = output.is_local and not output.exists()
    write()
    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        file.delete()
        if is_new and list(output.listing()) == [file.parent]:  # A run that failed at once leaves no trace.
            file.parent.delete_if_empty()
            output.delete_if_empty()


def others_at_work(output: Location, run: str) -> bool:
    """Also clears the leases of runs that died."""
    found = False
    for file, info in (output / "runs").files().items():
        if file.name == f"{run}.json":
            continue
        try:
            owner = json.loads(file.read())
            here = owner["host"] == socket.gethostname() and os.name == "posix"
            is_dead = here and not _alive(owner["pid"])
        except (EntaugError, OSError, ValueError, KeyError, TypeError):
            # It may be in the middle of its renewal. Pruning can wait, and deleting cannot be undone.
            found |= time.time() - info.mtime.timestamp() <= _STALE_SECONDS
            continue
        if is_dead or time.time() - info.mtime.timestamp() > _STALE_SECONDS:
            file.delete()
        else:
            found = True
    return found


def _alive(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True
