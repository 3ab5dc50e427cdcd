"""A local folder in which a model is trained, and the record of how: its recipe."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from entaug.lib.errors import EntaugError
from entaug.lib.storage.location import Location
from entaug.lib.storage.upgrades import RECIPE_FORMAT, refuse_later_format

Recipe = dict[str, Any]


def local_folder(address: str, setting: str) -> Path:
    location = Location.of(address)
    if not location.is_local or location.info().is_file:
        raise EntaugError(f"{setting} {address} must be a folder on this machine, where the training runs.")
    return Path(location.path)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise EntaugError(f"Another run is at work in {folder}.") from None
    with lock:
        yield


def claim(folder: Path, marker: str) -> None:
    """Refuse a folder that holds files of someone else's."""
    if not (folder / marker).exists():
        if folder.exists() and any(not file.name.startswith(".") for file in folder.iterdir()):
            raise EntaugError(
                f"{folder} is not empty, and this command did not make it. Choose another --output."
            )
        write_recipe(folder / marker, {})


def write_recipe(file: Path, recipe: Recipe) -> None:
    text = json.dumps({"format_version": RECIPE_FORMAT, **recipe}, indent=2, ensure_ascii=False)
    Location.of(file).write(text.encode())


def read_recipe(file: Path) -> Recipe:
    try:
        recipe = json.loads(file.read_bytes())
        version = recipe.pop("format_version")
    except (ValueError, KeyError, TypeError):
        raise EntaugError(f"{file} is not entaug's, or is damaged.") from None
    refuse_later_format(file, version, RECIPE_FORMAT)
    return recipe


def refuse_other_recipe(folder: Path, stored: Recipe, recipe: Recipe) -> None:
    """A rerun goes on only if it would train the same model."""
    if changed := [name for name in recipe if recipe[name] != stored.get(name)]:
        raise EntaugError(
            f"{folder} was trained in another way: its {changed[0].replace('_', '-')} differs. "
            "Choose another --output, or delete that folder."
        )
