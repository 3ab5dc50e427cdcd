"""What `auto` means in a small corpus.

Names grow more slowly in number than pairs do. So a tenth more pairs gives each name dozens in a large corpus,
but only a handful in a small one, where there is also time to mine the rarer names.
"""

from collections.abc import Iterable

from entaug.lib.languages import language

SMALL_CORPUS = 200_000  # Pairs.
# For any other. The count is of the mentions that confirm a mined entry by themselves, as in the paper.
USUAL_BUDGET, SURE_COUNT = 0.1, 5
_SMALL_BUDGET, _RARE_COUNT, _NAMES_PER_PAIR = 0.4, 2, 6


def suits(langs: Iterable[str]) -> bool:
    """Where names inflect, two pairs do not show a base form, and each further swap risks a wrong ending."""
    return not any(language(code).inflects for code in langs)


def auto_min_count(pairs: int) -> int:
    return _RARE_COUNT if pairs <= SMALL_CORPUS else SURE_COUNT


def auto_budget(pairs: int) -> int:
    """In pairs. It never shrinks as the corpus grows."""
    return int(max(USUAL_BUDGET * pairs, min(_SMALL_BUDGET * pairs, _SMALL_BUDGET * SMALL_CORPUS / 2)))


def auto_factors(pairs: int, share_mined: float) -> str:
    """In a small corpus, diversity is little more than the logarithm of the count. Dividing by it gives most to the
    rarest names, which is right for names that a user has listed, but those that were mined seldom come again.
    """
    return "difficulty" if pairs <= SMALL_CORPUS and share_mined > 1 / 2 else "both"


def auto_names_per_pair(pairs: int) -> int:
    return _NAMES_PER_PAIR if pairs <= SMALL_CORPUS else 1
