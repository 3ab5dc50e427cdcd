"""Stage: which pairs the training files hold, and in which order."""

import itertools
import math
from functools import partial

from entaug.jobs.runtime.needs import Mixing
from entaug.jobs.runtime.tasks import Groups
from entaug.jobs.runtime.workspace import Workspace
from entaug.jobs.stages.swaps import Synthetic
from entaug.lib.corpus.blocks import BLOCK_LINES, Corpus
from entaug.lib.corpus.parts import Originals, PairsFile
from entaug.lib.storage.cache import stage_key
from entaug.lib.storage.location import Location
from entaug.udfs.mixing import deal, sort_pile
from entaug.udfs.parts import Parts

Part = Originals | PairsFile


def mix(work: Workspace, corpus: Corpus, synthetic: Synthetic, how: Mixing) -> list[Part]:
    every: list[Part] = [
        *(Originals(block, how.originals, how.seed) for block in corpus.blocks),
        *(PairsFile(file, size, how.synthetic_tag) for file, size in synthetic.parts),
    ]
    parts = [part for part in every if part.size]
    return _shuffled(work, parts, how.seed) if how.shuffle and parts else parts


def _shuffled(work: Workspace, parts: list[Part], seed: int) -> list[Part]:
    """Deal the pairs into piles of a block's size, and sort each. No task holds more than one."""
    *firsts, total = itertools.accumulate((part.size for part in parts), initial=0)
    key, piles = stage_key([part.key for part in parts], seed), math.ceil(total / BLOCK_LINES)

    def compute(folder: Location) -> tuple[list[Location], list[int]]:
        dealt = Groups.of(
            work.spark, partial(deal, seed, piles), list(zip(firsts, parts, strict=True)), piles
        )
        files = dealt.run(partial(sort_pile, Parts(folder, key)))
        return [file for file, _ in files], [size for _, size in files]

    with work.progress.stage("shuffle", f"Shuffling {total:,} pairs"):
        stage = work.cache.stage("shuffled", key, compute)
    return [PairsFile(file, size) for file, size in zip(stage.files, stage.facts, strict=True)]
