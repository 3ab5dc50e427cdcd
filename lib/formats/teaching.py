"""The lists of names to teach and to reject."""

from collections import Counter
from collections.abc import Iterable, Sequence

from entaug.lib.entries import Entry, Rejections
from entaug.lib.formats.common.cells import escape, tsv_bytes
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.glossary import Glossary, clean
from entaug.lib.formats.common.lines import Encoding, extension, read_lines
from entaug.lib.formats.readers import read_terms
from entaug.lib.storage.location import Location
from entaug.lib.text.view import plain

REJECTED = "rejected.tsv"  # In the output folder: all that its runs were ever told to reject.


def combined(given: Glossary, taught: Glossary, rejected: Rejections) -> Glossary:
    """A taught name takes the place of all the dictionary's entries for it, and their tag if it has none."""
    names = {plain(entry.source) for entry in taught.entries}
    tags = {name: entry.tag for entry in given.entries if names and (name := plain(entry.source)) in names}
    others = [entry for entry in given.entries if not tags or plain(entry.source) not in tags]
    kept = [entry for entry in others if entry not in rejected]
    new = [
        one._replace(tag=one.tag or tags.get(plain(one.source), ""), certainty=1.0, mined=False, taught=True)
        for one in taught.entries
    ]
    dropped = Counter(
        rejected=len(others) - len(kept), replaced_by_a_taught_entry=len(given.entries) - len(others)
    )
    return Glossary(
        kept + new, given.dropped + taught.dropped + dropped, (given if kept else taught).has_header
    )


def read_rejections(
    files: Sequence[Location], encoding: Encoding, langs: tuple[str, str], output: Location
) -> Rejections:
    stored = _rows(output / REJECTED, Encoding(setting=""), langs) if (output / REJECTED).exists() else set()
    given = {row for file in files for row in _rows(file, encoding, langs)}
    added = frozenset(given - stored)
    return Rejections(frozenset(stored | given), added, unmatched=added)


def _rows(file: Location, encoding: Encoding, langs: tuple[str, str]) -> set[tuple[str, str]]:
    if extension(file) in ("txt", "tsv"):
        lines = list(filter(None, map(clean, read_lines(file, encoding))))
        if not any(
            "\t" in line for line in read_lines(file, encoding)
        ):  # A name on each line, commas and all.
            return {(plain(line), "") for line in lines}
    return {
        (plain(row.source), plain(row.target))
        for row in read_terms(file, encoding, Columns.usual(*langs))
        if row.source
    }


def remember(rejected: Rejections, langs: tuple[str, str], output: Location) -> None:
    """Adds to the file as it is now: another run, or the user, may have changed it meanwhile."""
    if rejected.added:
        rows = read_rejections([], Encoding(), langs, output).rows | rejected.added
        (output / REJECTED).write(glossary_bytes((Entry(*row) for row in sorted(rows)), ("source", "target")))


def glossary_bytes(entries: Iterable[Entry], columns: Sequence[str] = ("source", "target", "tag")) -> bytes:
    """As --dictionary, --teach and --reject take it."""
    rows = [columns, *([escape(getattr(entry, name)) for name in columns] for entry in entries)]
    return tsv_bytes(rows)
