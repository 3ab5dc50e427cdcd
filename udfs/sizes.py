"""The task that sizes the entities."""

from entaug.lib.method import entities
from entaug.lib.method.sizes import Sizing
from entaug.lib.storage.cache import Stage
from entaug.lib.storage.location import Location
from entaug.udfs.parts import Parts


def size_entities(parts: Parts, sizing: Sizing, limit: float, assessed: Stage) -> Location:
    """One task, since the budget ties every size to every other. Its work grows with the dictionary only."""
    table = assessed.read()
    scores, ordinary, tried, missed = (
        table[name].to_numpy() for name in ("difficulty", "ordinary", "tried", "missed")
    )
    # A model learns an ordinary word in many ways, and a swap makes nonsense of one. So only a miss earns it pairs.
    is_known = (ordinary | (tried & (sizing.factors != "uniform"))) & ~missed
    return parts.write(entities.with_sizes(table.drop_columns("difficulty"), scores, sizing, limit, is_known))
