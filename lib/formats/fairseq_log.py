"""What fairseq-generate prints, whole or after `grep ^H`. Only the ids give the order of the sentences."""

import re

from entaug.lib.errors import EntaugError
from entaug.lib.formats.lines import Encoding, read_lines
from entaug.lib.formats.segments import REFERENCE, SOURCE, Segments, Wanted
from entaug.lib.storage.location import Location

_SCORE = r"-?(?:\d+\.\d+(?:e-?\d+)?|inf|nan)"
# After `cut -c3-`, a line has lost its letter.
_LINE = re.compile(
    rf"(?:([HD])-(\d+)(?:\t[^\t]*(?=\t)|\t{_SCORE}$)?|([ST])-(\d+)|()(\d+)\t{_SCORE})(?:\t(.*)|$)"
)
OPENING = re.compile(rf"(?:.*\n)*?[HDST]-\d+\t|\d+\t(?=-){_SCORE}\t")
# D is H after detokenizing.
_LETTERS = {SOURCE: ["S"], REFERENCE: ["T", "D", "H", ""]}


def read_segments(file: Location, encoding: Encoding, wanted: Wanted) -> Segments:
    by_letter: dict[str, dict[int, str]] = {}
    for line in read_lines(file, encoding):
        if found := _LINE.fullmatch(line):
            letter, number = (part for part in found.groups()[:6] if part is not None)
            by_letter.setdefault(letter, {}).setdefault(int(number), found[7] or "")  # An n-best list's best.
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
