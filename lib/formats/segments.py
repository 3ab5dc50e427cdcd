"""The segments of a test set or of a system's output: a sentence a line, or WMT's SGM."""

import html
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from entaug.lib.errors import EntaugError
from entaug.lib.formats.lines import Encoding, extension, read_lines
from entaug.lib.storage.location import Location

MAX_CHARACTERS = 20_000  # The edit distance takes memory by the square of the length.
_ATTRIBUTES = r"""((?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+?))*)\s*(/?)"""
# Only these tags are markup: WMT's files have a bare < in their text.
_TAG = re.compile(rf"<(/?)(doc|seg|term){_ATTRIBUTES}>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))""")
_BROKEN_TAG = re.compile(r"</?(?:seg|term)\b", re.IGNORECASE)
_OPENING = re.compile(r"\s*<(?:\?xml|(?:src|ref|tst)set|mteval|doc\s|seg\s)", re.IGNORECASE)
_REFERENCE = re.compile(r"&#?\w+;")


class Term(NamedTuple):
    start: int
    end: int
    source: str
    forms: tuple[str, ...]


@dataclass
class Segments:
    file: Location
    texts: list[str] = field(default_factory=list)
    keys: list[tuple[str, str]] = field(default_factory=list)  # In SGM, each one's document and id.
    terms: list[list[Term]] = field(default_factory=list)

    def in_order_of(self, other: "Segments") -> list[str]:
        """The texts that go with the other file's: by id if both are SGM, else by line."""
        if len(self.texts) != len(other.texts):
            raise EntaugError(
                f"{self.file} has {self._size} and {other.file} has {other._size.rstrip(',')}. "
                "They must be of equal length, one for each sentence."
            )
        if not (self.keys and other.keys):
            return self.texts
        for part in (slice(2), slice(1, 2)):  # A system may name the documents in its own way.
            by_key = {key[part]: text for key, text in zip(self.keys, self.texts, strict=True)}
            if by_key.keys() == {key[part] for key in other.keys} and len(by_key) == len(self.texts):
                return [by_key[key[part]] for key in other.keys]
        if [number for _, number in self.keys] == [number for _, number in other.keys]:
            return self.texts
        document, number = min(set(other.keys) - set(self.keys))
        raise EntaugError(
            f"{self.file} lacks segment {number} of document {document}, which {other.file} has."
        )

    @property
    def _size(self) -> str:
        size = f"{len(self.texts)} {'segments' if self.keys else 'lines'}"
        return size if self.texts[-1].strip() else f"{size}, the last of them empty,"


def read_segments(file: Location) -> Segments:
    if not file.info().is_file:
        raise EntaugError(f"{file} is a folder. Name one file." if file.exists() else f"No such file: {file}")
    lines = list(read_lines(file, Encoding(setting="")))
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise EntaugError(f"{file} is empty.")
    if "\0" in first:
        raise EntaugError(f"{file} is not UTF-8 text. Save it as UTF-8.")
    is_sgm = extension(file) in ("sgm", "sgml") or _OPENING.match(first)
    segments = _read_sgm(file, "\n".join(lines)) if is_sgm else Segments(file, lines)
    for number, text in enumerate(segments.texts, 1):
        if len(text) > MAX_CHARACTERS:
            raise EntaugError(
                f"{file}, segment {number} is past the limit of {MAX_CHARACTERS:,} characters. "
                "Give one sentence a line."
            )
    return segments


def _read_sgm(file: Location, content: str) -> Segments:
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
    if not segments.texts:
        raise EntaugError(f"{file} has no <seg>. Give SGM, or plain text under a name that ends in .txt.")
    (document, number), times = Counter(segments.keys).most_common(1)[0]
    if times > 1:
        raise EntaugError(
            f"{file} has segment {number} of document {document} {times} times. "
            "Give one source, reference or system in each file."
        )
    return segments


def _unescaped(text: str) -> str:
    # Only with its semicolon: html.unescape alone would read the &copy of a URL.
    return _REFERENCE.sub(lambda found: html.unescape(found[0]), text)
