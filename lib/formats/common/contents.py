"""What the cells of a column hold: sentences, or what corpora keep beside them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

TEXT, NUMBERS, URLS = "text", "numbers", "URLs"
_KINDS = {
    NUMBERS: re.compile(r"[-+\d.,:/% ]*\d(?:[eE][-+]?\d+)?[-+.%]?"),
    URLS: re.compile(r"(?:[a-z]+://|www\.|[\w-]+(?:\.[\w-]+)+/)\S*"),
    "ids": re.compile(r"(?=[!-~]*\d)[!-~]{9,}[^\W_]", re.ASCII),
}
_LABEL = re.compile(r"[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?")
_LETTER = re.compile(r"[^\W\d_]")


def kind_of_cells(cells: Sequence[str]) -> str:
    """Real text has a few dates and addresses, so it takes most of the cells."""
    full = [cell.strip()[:500] for cell in cells if cell.strip()]
    for kind, pattern in _KINDS.items():
        if full and sum(bool(pattern.fullmatch(cell)) for cell in full) >= 0.8 * len(full):
            return kind
    is_code = 0 < 2 * len(set(full)) <= len(full) and all(map(_LABEL.fullmatch, full))
    return "language codes" if is_code else TEXT


def most(fitting: Iterable[object]) -> bool:
    """One line decides nothing: a crawl may hold anything."""
    votes = list(map(bool, fitting))
    return 2 * sum(votes) > len(votes)


def worded(cells: Iterable[str]) -> Iterator[str]:
    """Those that may be sentences, unlike an id or a score."""
    return filter(_LETTER.search, cells)


def strings_in(value: Any) -> Iterator[str]:
    """Every text of a record that may be a sentence, however deep."""
    if isinstance(value, str):
        yield from worded([value.encode(errors="replace").decode()])
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings_in(inner)
