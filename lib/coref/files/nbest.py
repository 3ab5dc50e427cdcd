"""N-best lists, as Moses, Marian and fairseq write them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entaug.lib.coref.files.documents import text_lines
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.segments import Segments
from entaug.lib.formats.testsets.fairseq_log import Logged, logged_in
from entaug.lib.storage.location import Location

_SHARED_TRIGRAMS = 0.5  # Subwords, <unk> and casing change a logged source less than this.


class Hypothesis(NamedTuple):
    text: str
    score: float = 0.0  # The model's own. Higher is better, on any scale.


def read_nbest(file: Location, source: Segments) -> list[list[Hypothesis]]:
    """For each line of the source, the best first. A blank line needs no list."""
    lines = text_lines(file)
    logged = list(logged_in(lines))
    lists = defaultdict(list)
    for number, id, text, score in _fairseq(file, logged, source) if logged else _moses(file, lines):
        if id >= len(source.texts):
            raise EntaugError(
                f"{file}, line {number} translates sentence {id}, but {source.file} has only "
                f"{len(source.texts)} lines. The n-best lists must match the source, and count from 0."
            )
        if not math.isfinite(value := _number(score)):
            raise EntaugError(f"{file}, line {number}: the score is {score.strip()[:40]!r}, not a number.")
        if source.texts[id].strip():  # A system makes up a translation for a blank line.
            lists[id].append(Hypothesis(_joined(text).strip(), value))
    for id, text in enumerate(source.texts):
        if text.strip() and id not in lists:
            raise EntaugError(
                f"{file} has no hypothesis for sentence {id}, which is line {id + 1} of {source.file}. "
                "The n-best lists must match the source."
            )
    return [
        sorted(lists.get(id, [Hypothesis("")]), key=lambda one: -one.score) for id in range(len(source.texts))
    ]


def as_moses(lists: Sequence[Sequence[Hypothesis]]) -> str:
    return "".join(
        f"{id} ||| {text} ||| model= {score:.6f} ||| {score:.6f}\n"
        for id, hypotheses in enumerate(lists)
        for text, score in hypotheses
    )


def _joined(subwords: str) -> str:
    return subwords.replace(" ", "").replace("▁", " ") if "▁" in subwords else subwords.replace("@@ ", "")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _moses(file: Location, lines: Sequence[str]) -> Iterator[tuple[int, int, str, str]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        id, *fields = line.split("|||")
        if len(fields) < 2 or not id.strip().isdecimal():
            raise EntaugError(
                f"{file}, line {number} is neither `id ||| text ||| features ||| score` nor fairseq's output. "
                "For a file with one translation a line, use --hypothesis."
            )
        # Alignments may come before the score or after it.
        score = next((field for field in fields[:0:-1] if math.isfinite(_number(field))), fields[-1])
        yield number, int(id), fields[0], score


def _fairseq(file: Location, rows: Sequence[Logged], source: Segments) -> Iterator[tuple[int, int, str, str]]:
    wanted = ("D",) if any(row.letter == "D" for row in rows) else ("H", "")  # D is H without the subwords.
    for number, kind, id, score, text in rows:
        if kind == "S" and id < len(source.texts) and not _resembles(text, source.texts[id]):
            raise EntaugError(
                f"{file}, line {number}: sentence {id} is not line {id + 1} of {source.file}. "
                "The n-best lists must match the source."
            )
        if kind in wanted:
            yield number, id, text, score


def _resembles(logged: str, text: str) -> bool:
    pieces = [re.sub(r"&\w+;|[\W_]", "", piece.lower()) for piece in re.split("<+unk>+", logged)]
    trigrams = [piece[at : at + 3] for piece in pieces for at in range(len(piece) - 2)]
    letters = re.sub(r"[\W_]", "", text.lower())
    return sum(trigram in letters for trigram in trigrams) >= _SHARED_TRIGRAMS * len(trigrams)
