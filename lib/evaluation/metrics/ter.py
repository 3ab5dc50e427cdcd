"""TERm: the translation edit rate, where an edit of an entity's token costs more.

The search for shifts is Tercom's, with its limits and its ties, so that equal costs give plain TER.
Tokens are turned into characters: a shift is then a slice, and rapidfuzz bounds its worth at once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from entaug.lib.evaluation.metrics.matching import ReferenceEntity, Sentence
from entaug.lib.matching.exact import Taken

ENTITY_COST = 2
_LONGEST_SHIFT, _FARTHEST_SHIFT, _MOST_SHIFTS_TRIED = 10, 50, 1000
# The table of costs takes the product of the two lengths, so a segment with more tokens is scored in pieces.
_LONGEST_WHOLE, _PIECE = 1000, 250


class _Shift(NamedTuple):
    rank: tuple[int, int, int]  # Of equal gains, the lowest wins: the longest, then the earliest.
    result: str


def term(entities: Sequence[ReferenceEntity], reference: Sentence, output: Sentence) -> float:
    """The cost of the edits, over the reference's plain length."""
    if not reference.words:
        return float(bool(output.words))
    marked = Taken(len(reference.text))
    for entity in entities:
        marked.take(entity.start, entity.end)
    costs = [1 if marked.is_free(*span) else ENTITY_COST for span in reference.spans]
    return edit_cost(output.words, reference.words, costs) / len(reference.words)


def edit_cost(output: Sequence[str], reference: Sequence[str], costs: Sequence[int]) -> int:
    """`costs` has the price of adding or replacing each reference token. Any other edit costs 1."""
    letters = {token: chr(number) for number, token in enumerate(dict.fromkeys(reference), 1)}
    text = "".join(letters.get(token, "\0") for token in output)
    goal = "".join(map(letters.__getitem__, reference))
    if max(len(text), len(goal)) <= _LONGEST_WHOLE:
        return _cost(text, Goal(goal, costs), _MOST_SHIFTS_TRIED)
    cuts = _cuts(text, goal)
    return sum(
        _cost(text[start:end], Goal(goal[first:last], costs[first:last]), _MOST_SHIFTS_TRIED // 10)
        for (start, first), (end, last) in pairwise(cuts)
    )


def _cuts(text: str, goal: str) -> list[tuple[int, int]]:
    """Points on the cheapest path without shifts, which rapidfuzz finds in little memory."""
    cuts = [(0, 0)]
    for _, start, end, first, last in Levenshtein.opcodes(text, goal).as_list():
        for step in range(max(end - start, last - first)):
            point = min(start + step, end), min(first + step, last)
            if max(point[0] - cuts[-1][0], point[1] - cuts[-1][1]) >= _PIECE:
                cuts.append(point)
    return [*cuts, (len(text), len(goal))]


def _cost(text: str, goal: "Goal", most_tried: int) -> int:
    surcharge = goal.least_surcharge(text)
    table = goal.table(text)
    made = tried = 0
    while True:
        shifts = []
        for group in _shifts(text, goal.text, *goal.align(text, table)):
            shifts += group
            if tried + len(shifts) >= most_tried:
                return made + int(table[-1, -1])
        tried += len(shifts)
        best, chosen = (int(table[-1, -1]), (-_LONGEST_SHIFT - 1, 0, 0)), None
        bounds = ((Levenshtein.distance(s.result, goal.text) + surcharge, s) for s in shifts)
        for bound, shift in sorted(bounds):
            if (bound, shift.rank) >= best:
                break
            own = goal.table(shift.result, table[: min(shift.rank[1:]) + 1])
            if (outcome := (int(own[-1, -1]), shift.rank)) < best:
                best, chosen = outcome, (shift.result, own)
        if chosen is None:
            return made + best[0]
        text, table = chosen
        made += 1


class Goal:
    """A reference, and the cost of reaching it with no shift."""

    def __init__(self, text: str, costs: Sequence[int]) -> None:
        self.text, self._costs = text, costs
        self._sums = np.array([0, *costs], np.int32).cumsum(dtype=np.int32)
        self._codes = np.array([*map(ord, text)], np.int32)
        self._one = np.ones(len(text), np.int32)  # Adds faster than a Python int.
        self._saved: dict[str, NDArray[np.int32]] = {}

    def least_surcharge(self, text: str) -> int:
        """What any order of the output pays above the plain distance, for dear tokens that it lacks."""
        dear = Counter(letter for letter, cost in zip(self.text, self._costs, strict=True) if cost > 1)
        return sum(max(0, count - text.count(letter)) for letter, count in dear.items())

    def table(self, text: str, known: NDArray[np.int32] | None = None) -> NDArray[np.int32]:
        """The cost from each prefix of the output to each of the reference. `known` is its first rows."""
        # Counted from the cost of adding that prefix whole, a row is a running minimum.
        table = np.zeros((len(text) + 1, len(self.text) + 1), np.int32)
        first = 1 if known is None else len(known)
        if known is not None:
            table[:first] = known - self._sums
        table[:, 0] = np.arange(len(table))
        rows = (table[first - 1 : -1, 1:], table[first - 1 : -1, :-1], table[first:, 1:], table[first:])
        for letter, above, diagonal, rest, row in zip(text[first - 1 :], *rows, strict=True):
            np.minimum(above + self._one, diagonal - self._savings(letter), out=rest)
            np.minimum.accumulate(row, out=row)
        table += self._sums
        return table

    def _savings(self, letter: str) -> NDArray[np.int32]:
        if letter not in self._saved:
            self._saved[letter] = (self._codes == ord(letter)) * (self._sums[1:] - self._sums[:-1])
        return self._saved[letter]

    def align(self, text: str, table: NDArray[np.int32]) -> tuple[list[int], list[bool], list[bool]]:
        """The output position of each reference token, and which tokens of each side are wrong."""
        row, column = len(text), len(self.text)
        positions, wrong, missing = [-1] * column, [True] * row, [True] * column
        while row and column:
            here, same = table.item(row, column), text[row - 1] == self.text[column - 1]
            positions[column - 1] = row - 1
            if here == table.item(row - 1, column - 1) + (0 if same else self._costs[column - 1]):
                row, column = row - 1, column - 1
                wrong[row] = missing[column] = not same
            elif here == table.item(row - 1, column) + 1:
                row -= 1
            else:
                column -= 1
        positions[:column] = [-1] * column
        return positions, wrong, missing


def _shifts(
    text: str, goal: str, positions: list[int], wrong: list[bool], missing: list[bool]
) -> Iterator[list[_Shift]]:
    """For each run of the output that is wrong here and missing there, its moves to that place."""
    to_wrong, to_missing = _steps_to_next(wrong), _steps_to_next(missing)
    for start, letter in enumerate(text):
        if to_wrong[start] >= _LONGEST_SHIFT:
            continue
        there = max(0, start - _FARTHEST_SHIFT) - 1
        while (there := goal.find(letter, there + 1, start + _FARTHEST_SHIFT + 1)) >= 0:
            shortest = max(to_wrong[start], to_missing[there]) + 1
            for end in range(start + shortest, min(start + _LONGEST_SHIFT, len(text)) + 1):
                if not goal.startswith(text[start:end], there) or start <= positions[there] < end:
                    break
                targets = {
                    positions[at] + 1 if at >= 0 else 0 for at in range(there - 1, there + end - start)
                }
                yield [_moved(text, start, end, target) for target in targets]


def _steps_to_next(flags: list[bool]) -> list[int]:
    steps, distance = [], _LONGEST_SHIFT
    for flag in reversed(flags):
        distance = 0 if flag else distance + 1
        steps.append(distance)
    return steps[::-1]


def _moved(text: str, start: int, end: int, target: int) -> _Shift:
    rest, cut = text[:start] + text[end:], target - (end - start) if target > end else target
    return _Shift((start - end, start, target), rest[:cut] + text[start:end] + rest[cut:])
