"""URLs and e-mail addresses. A name inside one is no mention: nobody translates it."""

import re

from entaug.lib.text.marks import HAN_AND_KANA
from entaug.lib.text.view import Span

_LETTER = "0-9A-Za-zÀ-ɏͰ-ӿ"
# Chinese goes on after a URL with no space, so it belongs to the URL only where a part of the path starts.
_REST = rf"(?:[/=][{HAN_AND_KANA}·]+|[{_LETTER}/=?#&%+~_.:@-]|[,;'(](?=[{_LETTER}])|!(?=/))*+"
_HOST = rf"[{_LETTER}-]++(?:\.[{_LETTER}-]++)++"
_ADDRESS = re.compile(
    rf"(?<![{_LETTER}_.+-])(?:"
    rf"(?i:(?:https?|s?ftp|file)://|www\.|mailto:){_REST}"
    r"|https? ?: / / \S+(?: [/?=&#_%] \S+)*+"  # Tokenized.
    rf"|[{_LETTER}_.+-]++(?:@| @ ){_HOST}"
    rf"|{_HOST}(?:(?:(?<=\.(?:com|org|net|edu|gov))|(?<=\.[a-z]{{2}})(?=/)|(?<=\.[a-z]{{3}}\.[a-z]{{2}})"
    rf"|(?<=\.(?:co|ac)\.[a-z]{{2}})){_REST})"
    ")"
)
_SIGN = re.compile(r"[.:@](?:[/A-Za-z]| [/a-z])")


def addresses(text: str) -> list[Span]:
    """Each without the punctuation that ends its sentence."""
    if not _SIGN.search(text):
        return []
    return [(found.start(), found.start() + len(found[0].rstrip(".:?"))) for found in _ADDRESS.finditer(text)]
