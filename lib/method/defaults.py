"""What each `auto` setting stands for. None takes a step at any size of corpus.

Names grow more slowly in number than pairs do. So a tenth more pairs gives each name dozens in a large corpus, but
only a handful in a small one, which therefore gets a larger share, with several names in each pair.
"""

from collections.abc import Iterable
from typing import Literal

from entaug.lib.languages import language

Auto = Literal["auto"]
SURE_COUNT = 5  # The mentions that confirm a mined entry by themselves, as in the paper.
RARE_COUNT = 2  # Enough where the pairs agree.
_USUAL_BUDGET, _LARGEST_BUDGET, _PAIRS_WANTED = 0.1, 0.4, 40_000
_MOST_NAMES_PER_PAIR = 6


def for_languages(
    min_count: int | Auto, budget: float | Auto | None, langs: Iterable[str]
) -> tuple[int | Auto, float | Auto | None]:
    """Where names inflect, two pairs do not show a base form, and each further swap risks a wrong ending."""
    if not any(language(code).inflects for code in langs):
        return min_count, budget
    return SURE_COUNT if min_count == "auto" else min_count, _USUAL_BUDGET if budget == "auto" else budget


def auto_budget(pairs: int) -> int:
    """In pairs. It never shrinks as the corpus grows."""
    return int(max(_USUAL_BUDGET * pairs, min(_LARGEST_BUDGET * pairs, _PAIRS_WANTED)))


def auto_names_per_pair(pairs: int) -> float:
    """It falls with the budget's share. 2.5 means up to two names in half of the pairs, and three in the others."""
    share = min(max(_PAIRS_WANTED / pairs, _USUAL_BUDGET), _LARGEST_BUDGET)
    return round(
        1 + (_MOST_NAMES_PER_PAIR - 1) * (share - _USUAL_BUDGET) / (_LARGEST_BUDGET - _USUAL_BUDGET), 3
    )


def auto_factors(share_mined: float) -> str:
    """For a rare name, diversity is little more than the logarithm of its count. Dividing by it gives most to the
    rarest names, which is right for names that a user has listed, but those that were mined seldom come again.
    """
    return "difficulty" if share_mined > 1 / 2 else "both"
