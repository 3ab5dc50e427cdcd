"""A trait of words that a few labelled ones show in their vectors."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np


class Trait:
    """A ridge regression on unit vectors. `vector` gives None for an unknown word."""

    def __init__(self, vector: Callable[[str], Any], labels: Iterable[tuple[str, int]], ridge: float) -> None:
        self._vector, self._direction = vector, None
        if known := [(word, label) for word, label in labels if vector(word) is not None]:
            rows = np.array([self._unit(word) for word, _ in known])
            self._direction = np.linalg.solve(
                rows.T @ rows + ridge * np.eye(rows.shape[1]), rows.T @ [label for _, label in known]
            )

    def score(self, word: str) -> float:
        """On the scale of the labels; 0 for an unknown word."""
        if self._direction is None or self._vector(word) is None:
            return 0.0
        return float(self._unit(word) @ self._direction)

    def _unit(self, word: str) -> Any:
        vector = np.asarray(self._vector(word), np.float64)
        return vector / (np.linalg.norm(vector) or 1)
