"""Users' text in a cell of a TSV file, safe to open in a spreadsheet."""

import re
from collections.abc import Iterable

# A spreadsheet reads these as the start of a formula or of a quoted cell. So that escaping can be
# undone, text that already looks escaped is escaped again.
_RISKY = re.compile(r"""'*[=+\-@"]""")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def escape(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _RISKY.match(cell) else cell


def unquote(cell: str) -> str:
    """Undo the quotes that a spreadsheet puts around a cell of a tab-separated file."""
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def tsv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    """The cells are written as they are, so users' text must be escaped first."""
    return "".join("\t".join(row) + "\n" for row in rows).encode()
