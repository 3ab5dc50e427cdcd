"""The release's number, and a hash of the code that decides what the main job writes."""

from collections.abc import Iterator
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable

from entaug.lib.hashing import digest, fingerprint

# The main job imports none of these, which a test checks. Whatever is not listed counts, new folders too.
NOT_IN_THE_JOB = (
    "jobs/coref",
    "jobs/evaluation",
    "jobs/finetuning",
    "jobs/names",
    "jobs/public",
    "jobs/experiments",
    "jobs/translating",
    "lib/coref",
    "lib/documents",
    "lib/evaluation",
    "lib/experiments",
    "lib/finetuning",
)
_SOURCES = (".py", ".txt", ".tsv", ".json", ".html", ".css", ".js")


@cache
def code_revision() -> str:
    """The same for a checkout, a wheel and a zip of one release, so that driver and executors agree."""
    return revision_of({name: resources.files(f"entaug.{name}") for name in ("conf", "jobs", "lib", "udfs")})


def revision_of(folders: dict[str, Traversable]) -> str:
    return fingerprint(sorted(file for name, folder in folders.items() for file in _digests(folder, name)))


def _digests(item: Traversable, path: str) -> Iterator[tuple[str, str]]:
    if item.is_dir() and path not in NOT_IN_THE_JOB:
        for child in item.iterdir():
            if not child.name.startswith("."):
                yield from _digests(child, f"{path}/{child.name}")
    elif path.endswith(_SOURCES):
        yield path, digest(item.read_bytes().replace(b"\r\n", b"\n"))
