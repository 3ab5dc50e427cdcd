"""How far judges agree, beyond chance."""

from collections import Counter
from collections.abc import Sequence


def scotts_pi(items: Sequence[Sequence[str]]) -> float | None:
    """Each item has one label from every judge. Past two judges this is Fleiss's kappa, its extension.

    None where it is undefined: with one judge, no item, or one label throughout.
    """
    labels = Counter(label for item in items for label in item)
    if len(labels) < 2 or (judges := len(items[0])) < 2:
        return None
    agreeing = sum(n * (n - 1) for item in items for n in Counter(item).values())
    observed = agreeing / (len(items) * judges * (judges - 1))
    expected = sum((n / labels.total()) ** 2 for n in labels.values())
    return (observed - expected) / (1 - expected)
