"""The formats of stored folders, and how those of earlier releases become today's.

What is read is upgraded in memory. The folder stays as it is, since it may be read-only or in use by that release.
"""

from collections.abc import Callable
from typing import Any

from entaug.lib.errors import EntaugError
from entaug.lib.storage.location import Location

# Of an output folder's manifest, of a training's recipe, and of a tuned model's entaug.json.
MANIFEST_FORMAT, RECIPE_FORMAT, USAGE_FORMAT = 1, 1, 2
Stored = dict[str, Any]


def refuse_later_format(place: object, stored: int, known: int) -> None:
    if stored > known:
        raise EntaugError(f"{place} is in format {stored}, from a later entaug. Upgrade this one.")


def _filled(stored: Stored, **lacking: object) -> Stored:
    """What is in today's format comes back as it is, in its order too."""
    return stored | {name: value for name, value in lacking.items() if name not in stored}


def upgraded_manifest(manifest: Stored) -> Stored:
    """A setting that is newer than the manifest gets the value that describes what was done before it."""
    settings = _filled(manifest["settings"], names_per_pair=1, caution=0.0, dose=0)
    counts = _filled(manifest["counts"], entities_taught=0, pairs_left_out=0)
    whole = _filled(
        manifest, factors=settings["factors"], digests={}, lenders={}, reviews=[], searches=[], shortfalls=[]
    )
    return whole | {"settings": settings, "counts": counts}


def entities_used(version: Location) -> Location:
    """A version's table of entities, without anyone's edits. Release 0.1 kept only the one to edit."""
    copy = version / ".entities.tsv"
    return copy if copy.exists() else version / "entities.tsv"


def upgraded_entities(columns: dict[str, list[str]]) -> dict[str, list[str]]:
    """The cells of entities.tsv, by their headings."""
    blank = [""] * len(columns["source"])
    texts = dict.fromkeys(("certainty", "forms", "mined", "model_accuracy", "model_writes"), blank)
    return _filled(columns, carried=["0"] * len(blank), **texts)


def upgraded_usage(usage: Stored, report: Callable[[], Stored]) -> Stored:
    """A tuned model's entaug.json. In format 1, its names are in the `report` beside the model's folder."""
    if usage.get("format_version", 1) > 1:
        return usage
    names = [[row["source"], row["target"]] for row in report().get("names", [])]
    return usage | {"format_version": 2, "names": names, "answers_below": True}


def upgraded_tuning_recipe(recipe: Stored) -> Stored:
    """Until 0.3, a model was chosen and reported on the same pairs, not on two halves."""
    return _filled(recipe, halves=False)


def upgraded_tuning_report(report: Stored) -> Stored:
    return _filled(report, model_key=None, left=[], strength=1, test_look_alikes=0, test_earlier=0)
