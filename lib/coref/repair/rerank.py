"""Re-ranking: a beam search over the sentences' n-best lists for the most similar document."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

from entaug.lib.coref.analysis.projection import Pair
from entaug.lib.coref.analysis.similarity import Projected, compare, project
from entaug.lib.coref.chains import scores
from entaug.lib.coref.chains.resolver import Resolution
from entaug.lib.coref.mentions.mention import Mention, by_sentence
from entaug.lib.coref.repair.edits import Correction

BEAM = 4
WINDOW = 5  # Sentences. Resolving the whole document at every step would take quadratic time.
MODEL_WEIGHT = 0.3
_SURE = 0.8  # A link less certain than this is no ground to take another hypothesis.


class _Option(NamedTuple):
    rank: int
    cost: float
    projected: Projected
    words: dict[Mention, str]  # For each mention in a source chain.


class _Path(NamedTuple):
    score: float
    last: tuple[int, ...]  # The options that are still in the window.
    earlier: "_Path | None"


def rerank(
    links: Resolution,
    hypotheses: Sequence[Sequence[Pair]],
    model_scores: Sequence[Sequence[float]],
    model_weight: float,
) -> tuple[list[int], list[Correction]]:
    """The rank of the hypothesis chosen for each sentence, and an edit for each that is not the first."""
    mentions = by_sentence(links, len(hypotheses))
    # Systems score on different scales, so the unit is the usual gap between the first two hypotheses.
    unit = fmean([own[0] - own[1] for own in model_scores if own[1:]] or [0]) or 1.0
    options = [
        _merged(number, mentions[number], links, pairs, [(own[0] - score) / unit for score in own])
        for number, (pairs, own) in enumerate(zip(hypotheses, model_scores, strict=True))
    ]

    @cache
    def similarity(end: int, chosen: tuple[int, ...]) -> float:
        numbers = range(end - len(chosen), end)
        translation = [options[number][at].projected for number, at in zip(numbers, chosen, strict=True)]
        return scores.similarity(compare(links, translation))

    beam = [_Path(0.0, (), None)]
    for end, own in enumerate(options, 1):
        paths: dict[tuple[int, ...], _Path] = {}
        for path in beam:
            for at, option in enumerate(own):
                window = (*path.last, at)[-WINDOW:]
                gain = similarity(end, window) if len(beam) * len(own) > 1 else 0.0
                score = path.score + gain - model_weight * option.cost
                if window not in paths or score > paths[window].score:
                    paths[window] = _Path(score, window, path)
        beam = sorted(paths.values(), key=lambda path: -path.score)[:BEAM]

    def whole(chosen: tuple[int, ...]) -> float:
        cost = fmean(own[at].cost for own, at in zip(options, chosen, strict=True))
        return similarity(len(options), chosen) - model_weight * cost

    # The windows only estimate the document's similarity. The system's own choice wins a tie.
    finalists = [(0,) * len(options), *map(_choices, beam)]
    best = max(finalists, key=whole) if len(set(finalists)) > 1 else finalists[0]
    edits = []
    for number, at in enumerate(best):
        if at:
            first, chosen = options[number][0], options[number][at]
            before, after = (similarity(len(options), own) for own in (finalists[0], best))
            mention = _differences(first.words, chosen.words)[0]
            reason = (
                f"Hypothesis {chosen.rank + 1} has “{chosen.words[mention]}” for this mention, not "
                f"“{first.words[mention]}”. The document's similarity goes from {before:.3f} to {after:.3f}."
            )
            old, new = (hypotheses[number][option.rank].target.text for option in (first, chosen))
            edits.append(
                Correction(number, 0, len(old), new, "sentence", mention, links[mention].entity, reason)
            )
    return [own[at].rank for own, at in zip(options, best, strict=True)], edits


def _merged(
    number: int, mentions: list[Mention], links: Resolution, pairs: Sequence[Pair], costs: Sequence[float]
) -> list[_Option]:
    """Of the hypotheses with the same words for the chains' mentions, the model's best.

    A mention that only one of two has is mostly a slip of the parser or the aligner, and tells them not apart.
    """
    distinct: list[_Option] = []
    for rank, (pair, cost) in enumerate(zip(pairs, costs, strict=True)):
        projected = project(pair, number, mentions, links)
        words = {
            mention: pair.target[slot.at].lemma if mention.noun else pair.target[slot.at].lower
            for mention, slot in pair.slots(mentions).items()
            if not (mention.name or slot.is_missing)
            and links[mention].entity.mentions[1:]
            and links[mention].certainty >= _SURE
        }
        if all(_differences(words, other.words) for other in distinct):
            distinct.append(_Option(rank, cost, projected, words))
    return distinct


def _differences(first: dict[Mention, str], second: dict[Mention, str]) -> list[Mention]:
    return [mention for mention, word in first.items() if second.get(mention, word) != word]


def _choices(path: _Path) -> tuple[int, ...]:
    chosen = []
    while path.earlier:
        chosen.append(path.last[-1])
        path = path.earlier
    return tuple(reversed(chosen))
