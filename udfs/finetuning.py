"""Tasks that fetch real pairs for fine-tuning."""

from entaug.lib.corpus.blocks import Block
from entaug.lib.corpus.parts import Originals

_LONGEST = 400  # In characters. A longer line costs more than it holds the model to.


def fetch_pairs(task: tuple[Block, list[int]]) -> list[tuple[str, str]]:
    block, lines = task
    return list(zip(block.source.take(lines), block.target.take(lines), strict=True))


def sample_pairs(part: Originals) -> list[tuple[str, str]]:
    return [
        pair
        for pair in fetch_pairs((part.block, part.kept().tolist()))
        if all(0 < len(side.strip()) <= _LONGEST for side in pair)
    ]
