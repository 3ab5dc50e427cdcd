"""The entity weight of BLEU and chrF+: what the n-grams inside entities add to sacrebleu's statistics.

An n-gram inside a reference entity counts `weight` times in the reference's total. Where the output
has that whole entity, it also counts `weight` times in the matches and in the output's total.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from sacrebleu.metrics import BLEU, CHRF

from entaug.lib.evaluation.metrics.matching import Match, ReferenceEntity, Sentence
from entaug.lib.text.view import plain

WEIGHT = 4


def weighted(usual: Sequence[float], inside: Sequence[int], weight: float) -> list[float]:
    return [count + (weight - 1) * extra for count, extra in zip(usual, inside, strict=True)]


class Inside:
    """The tokens that lie inside each entity of one reference, as one metric cuts them."""

    def __init__(
        self, entities: Sequence[ReferenceEntity], reference: Sentence, cut: Callable[[str], list[str]]
    ) -> None:
        self._cut = cut
        tokens = cut(plain(reference.given)) if entities else []
        # Tokenizers mostly add spaces, but may also drop a marker such as <skipped>.
        only_spaced = len("".join(tokens)) == len(reference.text) - reference.text.count(" ")
        pieces = str.split if only_spaced else cut
        # Offsets are counted without spaces, in which tokens and text agree.
        offsets = {0: 0}
        for before, at in pairwise(sorted({0, *(at for e in entities for at in (e.start, e.end))})):
            offsets[at] = offsets[before] + len("".join(pieces(reference.text[before:at])))
        starts = [0, *accumulate(map(len, tokens))]
        self._tokens = [
            tokens[bisect_left(starts, offsets[e.start]) : bisect_right(starts, offsets[e.end]) - 1]
            for e in entities
        ]

    def totals(self, order: int) -> list[int]:
        return [sum(max(0, len(tokens) - n) for tokens in self._tokens) for n in range(order)]

    def matched(self, matches: Sequence[Match], output: Sentence, order: int) -> list[int]:
        """Clipped as usual: the output may have the entity, but joined to another token."""
        kept = [tokens for tokens, match in zip(self._tokens, matches, strict=True) if match.exact]
        counts = [0] * order
        if kept:
            have = self._cut(plain(output.given))
            for n in range(1, min(order, max(map(len, kept))) + 1):
                wanted = Counter(gram for tokens in kept for gram in _ngrams(tokens, n))
                counts[n - 1] = (wanted & Counter(_ngrams(have, n))).total()
        return counts


def _ngrams(tokens: list[str], n: int) -> Iterator[tuple[str, ...]]:
    return zip(*(tokens[at:] for at in range(n)), strict=False)


def bleu_tokens(metric: BLEU, text: str) -> list[str]:
    return BLEU._preprocess_segment(metric, text).split()


def chrf_words(metric: CHRF, text: str) -> list[str]:
    return metric._remove_punctuation(CHRF._preprocess_segment(metric, text))


def bleu_inside(metric: BLEU, inside: Inside, matches: Sequence[Match], output: Sentence) -> list[int]:
    """In the layout of BLEU's statistics. The lengths, and so the brevity penalty, stay plain."""
    matched = inside.matched(matches, output, metric.max_ngram_order)
    return [0, 0, *matched, *matched]


def chrf_inside(
    metric: CHRF,
    entities: Sequence[ReferenceEntity],
    inside: Inside,
    matches: Sequence[Match],
    output: Sentence,
) -> list[int]:
    """In chrF's layout: for each order, the output's total, the reference's, the matches."""
    lengths = [len(e.text) - (0 if metric.whitespace else e.text.count(" ")) for e in entities]
    found = [length for length, match in zip(lengths, matches, strict=True) if match.exact]
    totals, matched = (
        [sum(length - n for length in own if length > n) for n in range(metric.char_order)]
        for own in (lengths, found)
    )
    totals += inside.totals(metric.word_order)
    matched += inside.matched(matches, output, metric.word_order)
    return [count for total, hits in zip(totals, matched, strict=True) for count in (hits, total, hits)]
