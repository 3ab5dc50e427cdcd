"""A glossary as Python's callers give it: a file's name, a mapping, a list of rows, or a DataFrame."""

import os
from collections.abc import Mapping
from typing import Any

from entaug.lib.entries import MAX_ENTRIES, Entry
from entaug.lib.formats.columns import Columns
from entaug.lib.formats.frames import table_from, terms_in_table
from entaug.lib.formats.glossary import GlossaryRow, clean, glossary_of
from entaug.lib.formats.lines import Encoding
from entaug.lib.formats.readers import read_glossary
from entaug.lib.storage.location import Location

_NAME, _UTF8 = "`dictionary`", Encoding()


def given_entries(given: Any, langs: tuple[str, str], encoding: Encoding = _UTF8) -> list[Entry]:
    """None, or one that is empty, has no entry."""
    if isinstance(given, str | os.PathLike) and given:
        return read_glossary(Location.of(given).expand(), encoding, *langs, may_be_empty=True).entries
    if hasattr(type(given), "sparkSession"):
        given = given.limit(MAX_ENTRIES + 1).collect()
    if given is None or (hasattr(given, "__len__") and not len(given)):
        return []
    if isinstance(given, Mapping) and not isinstance(given.get("source"), list):
        pairs = (
            (name, one)
            for name, own in given.items()
            for one in (own if isinstance(own, list | tuple) else [own])
        )
        rows = (
            GlossaryRow(at, clean(str(name)), clean(str(one)))
            for at, (name, one) in enumerate(pairs, 1)
            if one
        )
        return glossary_of({_NAME: rows}, may_be_empty=True).entries
    return glossary_of(
        {_NAME: terms_in_table(_NAME, table_from(given, _NAME), Columns.usual(*langs))}
    ).entries
