"""Stage: each entity's count, its diversity C, and how the corpus uses its name."""

from functools import partial

from entaug.jobs.runtime.tasks import Groups
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.mentions import Mentions
from entaug.lib.storage.cache import Stage
from entaug.lib.storage.location import Location
from entaug.udfs.diversity import store_contexts, tally_blocks, total_tallies
from entaug.udfs.parts import Parts

_BLOCKS_PER_TALLY = 12


def measure_diversity(work: Workspace, mentions: Mentions) -> Stage:
    """A task holds a few blocks' worth of rows, however frequent a name is."""

    def compute(folder: Location) -> tuple[list[Location], None]:
        files = mentions.files
        tasks = [files[at : at + _BLOCKS_PER_TALLY] for at in range(0, len(files), _BLOCKS_PER_TALLY)]
        count = len(tasks)
        tallies = Groups.of(work.spark, partial(tally_blocks, count), tasks, count)
        histograms = tallies.regroup(partial(total_tallies, count))
        return histograms.run(partial(store_contexts, Parts(folder, mentions.key))), None

    with work.progress.stage("diversity", "Counting contexts"):
        return work.cache.stage("contexts", mentions.key, compute)
