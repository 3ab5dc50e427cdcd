"""What tokenizers do to a name, and the marks that they leave in a text."""

import re
from collections.abc import Sequence

_SPLIT_OFF = r"""&,:;!?/+()\[\]"«»%#*·"""
_MARK = re.compile(f"[{_SPLIT_OFF}']")
_MARK_WITH_SPACES = re.compile(f" ?([{_SPLIT_OFF}]) ?")
_APOSTROPHE = re.compile(" ?' ?")
_JOINT = re.compile(" ?([&/·']) ?")
_SUBWORD_MARKS = {
    "SentencePiece's ▁": re.compile(r"▁\w"),
    "BPE's @@": re.compile(r"[^\s@]@@(?: |$)"),
    "OpenNMT's ￭": re.compile(r"\w￭ |\w ￭\w"),
    "WordPiece's ##": re.compile(r"\w ##\w"),
    "byte-level BPE's Ġ": re.compile(r" Ġ\w.* Ġ\w.* Ġ\w"),
}


def tokenizations(name: str) -> tuple[str, ...]:
    """A plain name, and the same with spaces as tokenizers put them: AT & T, O 'Brien, O' Brien."""
    if not _MARK.search(name):
        return (name,)
    apart = _MARK_WITH_SPACES.sub(r" \1 ", name)
    forms = [
        name,
        _JOINT.sub(r"\1", name),
        *(_APOSTROPHE.sub(own, apart) for own in ("'", " '", "' ", " ' ")),
    ]
    return tuple(dict.fromkeys(" ".join(form.split()) for form in forms))


def subword_fault(texts: Sequence[str]) -> str:
    """What is wrong with a sample of sentences that were cut into subwords. Empty if they were not."""
    full = [text[:1000] for text in texts if text.strip()]
    for name, mark in _SUBWORD_MARKS.items():
        # A large vocabulary leaves many sentences whole, but one stray mark in a crawl means nothing.
        if 5 * sum(bool(mark.search(text)) for text in full) > len(full):
            return f"is cut into subwords, with {name}. Give the text as it was before that step."
    return ""


def without_subword_marks(text: str) -> str:
    return text.replace("▁", " ").replace("@@ ", "")
