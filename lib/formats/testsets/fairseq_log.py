"""What fairseq-generate prints, whole or after `grep ^H`. Only the ids give the order of the sentences."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.contents import most
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.common.segments import REFERENCE, SOURCE, Segments, Wanted
from entaug.lib.storage.location import Location

_SCORE = r"-?(?:\d+\.\d+(?:e-?\d+)?|inf|nan)"
# After `cut -c3-`, a line has lost its letter.
_LINE = re.compile(
    rf"(?:([HD])-(\d+)(?:\t([^\t]*(?=\t)|{_SCORE}$))?|([ST])-(\d+)()|()(\d+)\t({_SCORE}))(?:\t(.*)|$)"
)
_LABELLED = re.compile(rf"[A-Z]-\d+\t|\d+\t(?=-){_SCORE}\t")
_SCORED = re.compile(rf"[HD]-\d+\t{_SCORE}(?:\t|$)")
# D is H after detokenizing.
_LETTERS = {SOURCE: ["S"], REFERENCE: ["T", "D", "H", ""]}


class Logged(NamedTuple):
    line: int
    letter: str
    sentence: int
    score: str
    text: str


def logged_in(lines: Iterable[str]) -> Iterator[Logged]:
    for at, line in enumerate(lines, 1):
        if found := _LINE.fullmatch(line):
            first = next(group for group in (1, 4, 7) if found[group] is not None)
            yield Logged(at, found[first], int(found[first + 1]), found[first + 2] or "", found[10] or "")


def fits(lines: list[str]) -> bool:
    """A whole log starts with any number of messages."""
    first = next((at for at, line in enumerate(lines) if _SCORED.match(line)), 0)
    return most(_LABELLED.match(line) for line in lines[first:] if " | INFO | " not in line) and any(
        map(_LINE.fullmatch, lines)
    )


def read_segments(file: Location, encoding: Encoding, wanted: Wanted) -> Segments:
    by_letter: dict[str, dict[int, str]] = {}
    last: dict[str, int] = {}
    for at, letter, number, _, text in logged_in(read_lines(file, encoding)):
        own = by_letter.setdefault(letter, {})
        if number in own and last[letter] != number:
            raise EntaugError(
                f"{file}, line {at}: sentence {number} comes again. Give the output of one run of fairseq."
            )
        own.setdefault(number, text)  # An n-best list's best.
        last[letter] = number
    letters = _LETTERS.get(wanted.role, ["D", "H", ""])
    texts = next((by_letter[letter] for letter in letters if letter in by_letter), None)
    if texts is None:
        raise EntaugError(
            f"{file} is fairseq's output, but has no {letters[0]}- lines for the {wanted.role or 'output'}."
        )
    if (lacking := next((number for number in range(len(texts)) if number not in texts), None)) is not None:
        raise EntaugError(
            f"{file} is fairseq's output, and lacks sentence {lacking}, counted from 0. Join all of its shards, and "
            "translate without --skip-invalid-size-inputs-valid-test."
        )
    return Segments(file, [texts[number] for number in range(len(texts))])
