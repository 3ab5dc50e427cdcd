"""Hashes of entaug's code: of all of it, or of what some modules may run and read.

A module may run whatever it names in full, in an import or in a string such as a loader's, and so on from there.
A package's data files belong to it, and a string that names a package stands for everything in it.
Names are found in the text: every Python worker needs them, and parsing would take it a second.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable

from entaug.lib.hashing import digest, fingerprint

FOLDERS = ("conf", "jobs", "lib", "udfs")
_SOURCES = (".py", ".txt", ".tsv", ".json", ".html", ".css", ".js")
_ONLY_IN_A_CHECKOUT = "entaug.jobs.public"  # It is installed as entaug itself.
_NAME = re.compile(r"(entaug(?:\.\w+)+)(?: import (\([^)]*|.*))?")


class SourceTree:
    """The same for a checkout, a wheel and a zip of one release, so that driver and executors agree."""

    def __init__(self, folders: Mapping[str, Traversable]) -> None:
        self._digests = defaultdict[str, dict[str, str]](dict)  # Of each module's files.
        texts = {}
        for name, folder in folders.items():
            for package, file in _files(f"entaug.{name}", folder):
                stem = file.name.removesuffix(".py")
                module = package if stem in (file.name, "__init__") else f"{package}.{stem}"
                data = file.read_bytes().replace(b"\r\n", b"\n")
                self._digests[module][file.name] = digest(data)
                if stem != file.name:
                    texts[module] = data.decode()
        self._uses = {module: set(self._named_in(text)) for module, text in texts.items()}

    def revision(self, modules: Iterable[str] | None = None) -> str:
        """With no modules, that of all the code."""
        reached = self._digests if modules is None else self.reached_from(modules)
        return fingerprint({module: self._digests[module] for module in reached})

    def reached_from(self, modules: Iterable[str]) -> set[str]:
        """Of a module that is not entaug's, nothing is known, so it may run anything."""
        reached, pending = set[str](), set(modules)
        if not pending <= self._digests.keys():
            return set(self._digests)
        while pending:
            reached.add(module := pending.pop())
            used = {module.rpartition(".")[0], *self._uses.get(module, ())}
            pending |= (used - reached) & self._digests.keys()
        return reached

    def _named_in(self, text: str) -> Iterator[str]:
        for found in _NAME.finditer(text):
            name, imported = found.groups("")
            yield from (f"{name}.{one}" for one in re.findall(r"\w+", imported))
            if text[found.start() - 1] in "\"'":
                yield from (module for module in self._digests if module.startswith(f"{name}."))
            while name and name not in self._digests:  # It names something within a module.
                name = name.rpartition(".")[0]
            yield name


def _files(package: str, folder: Traversable) -> Iterator[tuple[str, Traversable]]:
    for item in folder.iterdir():
        if item.name.startswith((".", "__pycache__")) or f"{package}.{item.name}" == _ONLY_IN_A_CHECKOUT:
            continue
        if item.name.endswith(_SOURCES):
            yield package, item
        elif item.is_dir():
            yield from _files(f"{package}.{item.name}", item)


@cache
def _installed() -> SourceTree:
    return SourceTree({name: resources.files(f"entaug.{name}") for name in FOLDERS})


@cache
def code_revision(*modules: str) -> str:
    """A hash of what those modules may run and read. With none, of all the code."""
    return _installed().revision(modules or None)
