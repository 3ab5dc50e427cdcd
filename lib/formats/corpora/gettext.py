"""gettext's catalogs, as .po or .mo. A message's id is in one of the two languages, and its string in the other."""

import gettext
import re
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polib
import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.language_names import fit, language_named
from entaug.lib.formats.common.lines import Encoding, extension, read_bytes
from entaug.lib.formats.common.units import table_of
from entaug.lib.storage.location import Location

_MAX_BYTES = 256 << 20  # A catalog is read whole.
_SEVERAL = 5
_PLURAL = re.compile(r"plural *=([^;]+)")
# Older programs put it before the text: Menu|Open, female^Mage.
_CONTEXT = re.compile(r"(?:[a-z]\w*(?: \w+)?|\w+)(\^(?=[^\s\d])|\|(?=[A-Z]))")


def _read(file: Location) -> tuple[str, list[tuple[str, str]]]:
    """Its language, and each text with its translation. That is empty if it is missing or fuzzy."""
    with tempfile.TemporaryDirectory() as folder:  # polib finds a catalog's encoding only in a local file.
        with (copy := Path(folder, "catalog")).open("wb") as stream:
            for piece in read_bytes(file):
                stream.write(piece)
                if stream.tell() > _MAX_BYTES:
                    raise EntaugError(
                        f"{file} is past the limit of {_MAX_BYTES >> 20} MB for a catalog. Split it."
                    )
        try:
            catalog = polib.mofile(str(copy)) if extension(file) == "mo" else polib.pofile(str(copy))
            return catalog.metadata.get("Language", ""), list(_pairs(catalog))
        except (OSError, ValueError, struct.error) as error:
            said = first_line(error).replace(f"{copy} ", "")
            raise EntaugError(f"{file} cannot be read as a gettext catalog: {said}") from None


def _pairs(catalog: polib.POFile | polib.MOFile) -> Iterator[tuple[str, str]]:
    """A message with plurals gives two."""
    rule = _PLURAL.search(catalog.metadata.get("Plural-Forms", ""))
    form_for = gettext.c2py(rule[1] if rule and rule[1] != "EXPRESSION" else "n != 1")  # A template's.
    for message in catalog:
        pairs = [(message.msgid, message.msgstr)]
        if message.msgid_plural:
            counted = (message.msgid, 1), (message.msgid_plural, _SEVERAL)
            pairs = [(text, message.msgstr_plural.get(form_for(count), "")) for text, count in counted]
        for text, string in () if message.obsolete or message.msgid == "translator-credits" else pairs:
            context = _CONTEXT.match(text)
            is_fuzzy = "fuzzy" in getattr(message, "flags", ())
            yield (
                text[context.end() :] if context and context[1] not in string else text,
                "" if is_fuzzy else string,
            )


def read_pairs(file: Location, _: Encoding, columns: Columns) -> Iterator[pa.Table]:
    """A folder may hold the catalogs of many languages. All the messages of another one are left out."""
    code, every = _read(file)
    own = language_named(code.partition("@")[0])
    as_source, as_target = (fit(own, code) for code in columns.langs)
    pairs = [pair for pair in every if pair[1].strip()] if as_source or as_target or not own else []
    yield table_of(
        [pair[::-1] for pair in pairs] if as_source > as_target else pairs, columns, len(every) - len(pairs)
    )


def read_sentences(file: Location, _: Encoding) -> Iterator[str]:
    return (text for pair in _read(file)[1] for text in pair)
