"""Context diversity C (equations 2 and 3)."""

import math
from collections.abc import Mapping


def context_probability(count: int, mentions: int) -> float:
    """Equation 3: the share of an entity's mentions that stand in one context."""
    return count / mentions


def diversity(contexts_by_count: Mapping[int, int]) -> float:
    """Equation 2: the entropy of an entity's contexts, in nats.

    The argument says how many contexts were seen once, twice and so on. Such a table is small for
    even the most frequent name, and its exact sum does not depend on the order of the rows.
    """
    mentions = sum(count * contexts for count, contexts in contexts_by_count.items())
    terms = []
    for count, contexts in contexts_by_count.items():
        p = context_probability(count, mentions)
        terms.append(-contexts * p * math.log(p))
    return abs(math.fsum(terms))  # A single context would give -0.0.
