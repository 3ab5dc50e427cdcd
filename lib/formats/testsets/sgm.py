"""WMT's SGM, with the <term> tags of its terminology task."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from entaug.lib.entries import TERM
from entaug.lib.errors import EntaugError
from entaug.lib.formats.common.columns import Columns
from entaug.lib.formats.common.contents import most
from entaug.lib.formats.common.glossary import GlossaryRow, clean
from entaug.lib.formats.common.lines import Encoding, read_lines
from entaug.lib.formats.common.segments import Segments, Term, Wanted
from entaug.lib.storage.location import Location

_ATTRIBUTES = r"""((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+?))*)\s*(/?)"""
# Only these tags are markup: WMT's files have a bare < in their text.
_TAG = re.compile(rf"<(/?)(doc|seg|term){_ATTRIBUTES}>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))""")
_BROKEN_TAG = re.compile(r"</?(?:seg|term)\b", re.IGNORECASE)
_OPENING = re.compile(r"\s*<(?:\?xml|(?:src|ref|tst)set|mteval|doc\s|seg\s)", re.IGNORECASE)
_REFERENCE = re.compile(r"&#?\w+;")
_ANY_TAG = re.compile(r"<[^<>]*>")


def fits(lines: list[str]) -> bool:
    has_markup = any("<seg" in line.lower() for line in lines) or most(
        line.lstrip()[0] == "<" for line in lines
    )
    return has_markup and bool(_OPENING.match(lines[0]))


def read_segments(file: Location, encoding: Encoding, wanted: Wanted) -> Segments:
    segments = _parse(file, "\n".join(read_lines(file, encoding)))
    if not segments.texts:
        raise EntaugError(f"{file} has no <seg>. Give SGM, or plain text under a name that ends in .txt.")
    (document, number), times = Counter(segments.keys).most_common(1)[0]
    if times > 1:
        raise EntaugError(
            f"{file} has segment {number} of document {document} {times} times. "
            "Give one source, reference or system in each file."
        )
    return segments


def read_terms(file: Location, encoding: Encoding, columns: Columns) -> Iterator[GlossaryRow]:
    """Each translation of each tagged term, with its segment's number."""
    for number, terms in enumerate(read_segments(file, encoding, Wanted()).terms, 1):
        for term in terms:
            yield from (GlossaryRow(number, clean(term.source), clean(form), TERM) for form in term.forms)


def read_sentences(file: Location, encoding: Encoding) -> Iterator[str]:
    """The text of every segment, of however many references. In XML that has none, that of every line."""
    lines = list(read_lines(file, encoding))
    for text in _parse(file, "\n".join(lines)).texts or map(_unescaped, lines):
        yield from {text, _ANY_TAG.sub("", text)}


def _parse(file: Location, content: str) -> Segments:
    def broken(at: int, what: str) -> EntaugError:
        return EntaugError(f"{file}, line {content.count(chr(10), 0, at) + 1}: {what}. Mend the markup.")

    segments, document, at = Segments(file), "", 0
    text: str | None = None  # Of the open segment.
    opened: list[tuple[int, dict[str, str]]] = []
    for tag in _TAG.finditer(content):
        if stray := _BROKEN_TAG.search(content, at, tag.start()):
            raise broken(stray.start(), "this tag cannot be read")
        if text is not None:
            text += _unescaped(content[at : tag.start()]).replace("\n", " ")
        name, at = tag[1] + tag[2].lower(), tag.end()
        attributes = {key.lower(): _unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[3])}
        if text is None and name in ("doc", "/doc"):
            document = attributes.get("docid", attributes.get("id", ""))
        elif text is None and name == "seg":
            segments.keys.append((document, attributes.get("id", str(len(segments.keys) + 1))))
            segments.terms.append([])
            if tag[4]:
                segments.texts.append("")
            else:
                text = ""
        elif text is not None and name == "/seg" and not opened:
            segments.texts.append(text)
            text = None
        elif text is not None and name == "term":
            opened.append((len(text), attributes))
        elif text is not None and name == "/term" and opened:
            start, own = opened.pop()
            if text[start:].strip():
                forms = tuple(form for form in own.get("tgt", "").split("|") if form.strip())
                segments.terms[-1].append(Term(start, len(text), own.get("src", ""), forms))
        else:
            raise broken(tag.start(), f"<{name}> is out of place, or a tag before it is not closed")
    if text is not None:
        raise broken(at, "the last <seg> is not closed")
    return segments


def _unescaped(text: str) -> str:
    # Only with its semicolon: html.unescape alone would read the &copy of a URL.
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text)
