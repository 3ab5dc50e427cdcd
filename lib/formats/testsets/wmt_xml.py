"""WMT's XML since 2021: each document has its source, and any references and systems' outputs."""

from collections.abc import Iterator

from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.elements import Element, elements, name_of, text_of
from entaug.lib.formats.common.language_names import UNKNOWN, best_fits, language_named
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.common.segments import OUTPUT, REFERENCE, SOURCE, Segments, Wanted
from entaug.lib.formats.common.units import Unit
from entaug.lib.storage.location import Location

_ELEMENTS = {SOURCE: "src", REFERENCE: "ref", OUTPUT: "hyp"}
Key = tuple[str, str]


def read_segments(file: Location, encoding: Encoding, wanted: Wanted) -> Segments:
    whole: list[Key] = []
    versions: dict[str, dict[Key, str]] = {}  # By translator or system.
    for document in elements(file, "doc"):
        for part in document:
            kind, texts = name_of(part), _texts(document, part)
            if not wanted.role and kind in ("ref", "hyp"):
                raise EntaugError(
                    f"{file} is WMT's XML with a source and its translations, and this command cannot tell which "
                    "to take. Give that text in a file of its own."
                )
            whole += texts if kind == "src" else ()
            if kind == _ELEMENTS[wanted.role or SOURCE] and (kind == "src" or _is_in(part, wanted.langs[1])):
                name = "" if kind == "src" else part.get("system") or part.get("translator") or ""
                if repeated := versions.setdefault(name, {}).keys() & texts.keys():
                    raise EntaugError(
                        f"{file} has document {min(repeated)[0]} twice. Give each document its own id."
                    )
                versions[name] |= texts
    if not any(versions.values()):
        language = (
            "" if wanted.role in ("", SOURCE) or wanted.langs[1] == UNKNOWN else f" in {wanted.langs[1]}"
        )
        raise EntaugError(f"{file} is WMT's XML, but has no <{_ELEMENTS[wanted.role or SOURCE]}>{language}.")
    name = wanted.system or max(sorted(versions), key=lambda name: len(versions[name]))
    texts = versions[name]
    found = Segments(file, list(texts.values()), list(texts), covered=[key in texts for key in whole])
    if wanted.role == OUTPUT:
        found.systems = list(versions)
    else:  # A reference that lacks a document has the first one's text there, which changes no score.
        others = (own for other, own in sorted(versions.items()) if other != name)
        found.further = [[own.get(key) or text for key, text in texts.items()] for own in others]
    return found


def _texts(document: Element, part: Element) -> dict[Key, str]:
    segments = enumerate(part.iter("{*}seg"), 1)
    return {(document.get("id", ""), seg.get("id", str(number))): text_of(seg) for number, seg in segments}


def _language(part: Element) -> str:
    return part.get("lang") or part.get("language") or ""


def _is_in(part: Element, code: str) -> bool:
    tag = language_named(_language(part))
    return not tag or code == UNKNOWN or bool(best_fits([tag], (UNKNOWN, code))[1])


def read_units(file: Location) -> Iterator[Unit]:
    """Each source sentence with its references."""
    for document in elements(file, "doc"):
        parts = [
            (_language(part), _texts(document, part)) for part in document if name_of(part) in ("src", "ref")
        ]
        for key in parts[0][1] if parts else ():
            yield Unit(document.sourceline, [(code, texts.get(key, "")) for code, texts in parts])
