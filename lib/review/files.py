"""Reading a review: the file that the report saves, a missed.tsv that was edited, and the output folder's own."""

import logging
from collections.abc import Iterable, Sequence

from entaug.lib.entries import MAX_NAME_LENGTH
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.cells import escape, tsv_bytes
from entaug.lib.formats.common.delimited import read_rows
from entaug.lib.formats.common.glossary import clean
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.hashing import fingerprint
from entaug.lib.review import decisions
from entaug.lib.review.decisions import Decision, Review, applied, edits
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import MISSED, MISSED_FOUND, Output

log = logging.getLogger(__name__)
REVIEW = "review.tsv"  # In the output folder: all the decisions so far.
_WORDS = decisions.ACCEPTED, decisions.REJECTED, decisions.CORRECTED, decisions.UNDECIDED, decisions.NEW


def read_review(output: Output, given: Sequence[Location]) -> Review:
    """Those of the `given` files come after the edits, and both after the stored ones."""
    seen: list[str] = (output.current() or {}).get("reviews", [])
    added, read = list[Decision](), list[str]()
    for file in sorted((output.folder / "versions").files()):
        found = file.parent / MISSED_FOUND
        if file.name == MISSED and found.exists() and (digest := file.digest()) != found.digest():
            read.append(key := fingerprint(file.parent.name, digest))
            added += [] if key in seen else edits(read_decisions(found), read_decisions(file))
    stored = _stored(output.folder)
    for file in given:
        read.append(key := file.digest())
        # A file that a schedule gives every night overrules no later decision.
        decided = applied([*stored, *added]) if key in seen else {}
        own = [one for one in read_decisions(file, needs_decisions=True) if one.pair not in decided]
        if applied([*stored, *added, *own]) == applied([*stored, *added]):
            log.warning(
                "%s has no decision that %s lacks. Is it the file that you saved last?", file, output.folder
            )
        added += own
    return Review(applied([*stored, *added]), tuple(added), tuple(read))


def remember_review(own: Review, output: Location) -> None:
    """Adds to the file as it is now: another run, or the user, may have changed it meanwhile."""
    if own.added:
        rows = sorted(applied([*_stored(output), *own.added]).values())
        (output / REVIEW).write(tsv_bytes([Decision._fields, *(map(escape, row) for row in rows)]))


def _stored(output: Location) -> list[Decision]:
    return read_decisions(output / REVIEW, needs_decisions=True) if (output / REVIEW).exists() else []


def read_decisions(file: Location, needs_decisions: bool = False) -> list[Decision]:
    """The header may stand anywhere, as after sorting. A row with no target counts as deleted."""
    _, numbered = read_rows(read_lines(file, Encoding(setting="")), str(file), lambda _: False)
    rows = [(line, list(map(clean, cells))) for line, cells in numbered]
    headers = [own for _, cells in rows if {"source", "target"} <= set(own := list(map(str.lower, cells)))]
    if not headers or (needs_decisions and "decision" not in headers[0]):
        wanted = "source, target and decision" if needs_decisions else "source and target"
        raise EntaugError(
            f"{file} has no header that names {wanted}, so its review cannot be read. "
            + ("Give the file that the report saves." if needs_decisions else "Put the first line back.")
        )
    found, first = [], next(line for line, cells in rows if list(map(str.lower, cells)) == headers[0])
    for line, cells in rows:
        # Else an editor that turns tabs into spaces would have its rows taken for deleted.
        if line > first and ((len(cells) == 1 and cells[0]) or any(cells[len(headers[0]) :])):
            raise EntaugError(
                f"{file}, line {line} does not have the header's columns. Put one tab between two cells."
            )
        row = dict(zip(headers[0], cells, strict=False))
        one = Decision(*(row.get(name, "") for name in Decision._fields))
        if one.source and one.target and list(map(str.lower, cells)) not in headers:
            if max(map(len, one[:2])) > MAX_NAME_LENGTH:
                raise EntaugError(
                    f"{file}, line {line}: a name is past the limit of {MAX_NAME_LENGTH} characters."
                )
            found.append(one._replace(decision=_decision(one.decision, f"{file}, line {line}")))
    return found


def _decision(cell: str, place: str) -> str:
    if not cell or (word := next((one for one in _WORDS if cell.lower() in _spellings(one)), "")):
        return cell and word
    raise EntaugError(
        f"{place}: the decision is '{cell[:40]}'. Write accepted or rejected, or leave it empty."
    )


def _spellings(word: str) -> Iterable[str]:
    return word, word.removesuffix("ed")
