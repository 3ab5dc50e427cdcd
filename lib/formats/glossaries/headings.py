"""A glossary's header that names its columns in words of its own: Name, Localized name."""

import re

from entaug.lib.formats.common.columns import language_of_heading
from entaug.lib.formats.common.header import Row
from entaug.lib.formats.common.language_names import fit, is_major
from entaug.lib.text.words import word_set

TAG_HEADINGS = ("tag", "type", "label", "entity type", "entity_type", "category")
_OF_A_TARGET = word_set(
    "target tgt msgstr translation translations translated localized localised localization localisation local foreign "
    "equivalent übersetzung ziel zielsprache traduction cible traducción tradução traduzione перевод překlad 译文 訳語"
)
_OF_A_SOURCE = word_set("source src msgid original quelle ausgangssprache origen 原文")
_OF_EITHER = word_set(
    "name names term terms text string word phrase entity entry key value title product item label language "
    "approved preferred official display begriff benennung nom terme nombre término термин название 名称 术语 用語"
)
_WORD = re.compile(r"[^\W\d_]+")


def _role(cell: str, langs: tuple[str, str]) -> str:
    """source, target, either, or nothing for a cell that reads as a name."""
    words = set(_WORD.findall(re.sub("(?<=[a-z])(?=[A-Z])", " ", cell).lower()))
    known = words & (_OF_A_SOURCE | _OF_A_TARGET | _OF_EITHER)
    tags = [language_of_heading(one) for one in ([cell] if not known else words - known)]
    if not words or not all(map(is_major, tags)):
        return ""
    # A code alone may be a name: IT, Fra.
    named = [
        role for role, code in zip(("source", "target"), langs, strict=True) for tag in tags if fit(tag, code)
    ]
    if words & _OF_A_TARGET or "target" in named:
        return "target"
    return "source" if words & _OF_A_SOURCE or named else "either" if known and not tags else ""


def as_header(row: Row, langs: tuple[str, str]) -> Row | None:
    """The row with its two sides called source and target, if one heading says that it is the translation.

    "Name, Nom" and "Translation, Traduction" are entries.
    """
    roles = [_role(cell, langs) for cell in row]
    sources = [at for wanted in ("source", "either") for at, role in enumerate(roles) if role == wanted]
    sources = [at for at in sources if at < 2 or row[at].lower() not in TAG_HEADINGS]
    if roles.count("target") != 1 or not sources or (len(row) == 2 and row[1].lower() in TAG_HEADINGS):
        return None
    return [
        "source" if at == sources[0] else "target" if roles[at] == "target" else cell
        for at, cell in enumerate(row)
    ]


def may_be_header(source: str, target: str, langs: tuple[str, str]) -> bool:
    """The first row of a file that has no known header."""
    words = [_WORD.findall(cell.lower()) or [""] for cell in (source, target)]
    has_a_heading = words[0][-1] in ("name", "term") or not _OF_A_TARGET.isdisjoint(words[1])
    is_numbered = source != target and source.rstrip("01") == target.rstrip("12")  # _c0 and _c1.
    return (
        (has_a_heading and source != target)
        or is_numbered
        or any(_role(cell, langs) for cell in (source, target))
    )
