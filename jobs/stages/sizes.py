"""Stage: how many new mentions each entity gets."""

from dataclasses import asdict
from functools import partial

from entaug.jobs.runtime.tasks import run_each
from entaug.jobs.runtime.workspace import Workspace
from entaug.lib.method.sizes import Sizing
from entaug.lib.storage.cache import Stage, stage_key
from entaug.lib.storage.location import Location
from entaug.udfs.parts import Parts
from entaug.udfs.sizes import size_entities


def share_out(work: Workspace, assessed: Stage, sizing: Sizing, limit: float) -> Stage:
    """The table of entities with their sizes. `limit` is the most mentions that the budget may buy."""
    key = stage_key(assessed.key, asdict(sizing), str(limit))

    def compute(folder: Location) -> tuple[list[Location], None]:
        task = partial(size_entities, Parts(folder, key), sizing, limit)
        return run_each(work.spark, task, [assessed]), None

    with work.progress.stage("sizes", "Sharing out the new mentions"):
        return work.cache.stage("entities", key, compute)
