"""The task that sizes the entities."""

import numpy as np

from entaug.lib.method import entities
from entaug.lib.method.sizes import Sizing
from entaug.lib.storage.cache import Stage
from entaug.lib.storage.location import Location
from entaug.udfs.parts import Parts


def size_entities(parts: Parts, sizing: Sizing, pairs: int, stages: tuple[Stage, Stage, Stage]) -> Location:
    """One task, since the budget ties every size to every other. Its work grows with the dictionary only."""
    dictionary, diversity, scores = stages
    table = entities.with_contexts(dictionary.read(), diversity.read(entities.CONTEXTS))
    difficulties = entities.look_up(scores.read(), table["entity"], "difficulty", np.nan).to_numpy()
    return parts.write(entities.with_sizes(table, difficulties, sizing, pairs))
