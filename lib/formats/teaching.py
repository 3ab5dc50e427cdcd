"""The lists of names to teach and to reject."""

from collections import Counter
from collections.abc import Iterable, Sequence

from entaug.lib.entries import Entry, Rejections
from entaug.lib.formats.cells import escape
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.glossary import Glossary
from entaug.lib.formats.lines import Encoding
from entaug.lib.formats.readers import read_terms
from entaug.lib.storage.location import Location

REJECTED = "rejected.tsv"  # In the output folder: all that its runs were ever told to reject.


def combined(given: Glossary, taught: Glossary, rejected: Rejections) -> Glossary:
    """A taught entry takes the place of its twin in the dictionary, and that one's tag if it has none."""
    entries = {entry[:2]: entry for entry in given.entries}
    for source, target, tag, *_ in taught.entries:
        tag = tag or entries.get((source, target), Entry("", "")).tag
        entries[source, target] = Entry(source, target, tag, taught=True)
    kept = [entry for entry in entries.values() if entry not in rejected]
    dropped = given.dropped + taught.dropped + Counter(rejected=len(entries) - len(kept))
    return Glossary(kept, dropped, (given if given.entries else taught).has_header)


def read_rejections(
    files: Sequence[Location], encoding: Encoding, langs: tuple[str, str], output: Location
) -> Rejections:
    sources = [(file, encoding) for file in files]
    if (output / REJECTED).exists():
        sources.append((output / REJECTED, Encoding(setting="")))
    rows = (row for file, own in sources for row in read_terms(file, own, Columns.usual(*langs)))
    return Rejections(frozenset((row.source, row.target) for row in rows if row.source))


def remember(rejected: Rejections, langs: tuple[str, str], output: Location) -> None:
    if rejected != read_rejections([], Encoding(), langs, output):
        (output / REJECTED).write(glossary_bytes((Entry(*row) for row in sorted(rejected.rows)), 2))


def glossary_bytes(entries: Iterable[Entry], columns: int = 3) -> bytes:
    """As --dictionary, --teach and --reject take it."""
    rows = [Entry._fields[:columns], *(map(escape, entry[:3][:columns]) for entry in entries)]
    return "".join("\t".join(row) + "\n" for row in rows).encode()
