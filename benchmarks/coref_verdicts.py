"""Judging a translation's pronouns by its reference, with no alignment and none of the editor's analysis."""

import re
from collections import Counter

from entaug.lib.coref.parsing.english_forms import THIRD_PERSON


def words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower())


def kinds(text: str) -> list[str]:
    """Its words, with each pronoun in the form of a subject."""
    return [THIRD_PERSON.get(word, word) for word in words(text)]


def verdict(old: str, new: str, document: dict, line: int) -> str:
    """Does the reference sentence have the new word's kind, or the old one's? If neither sex, the subject's decides."""
    present = set(kinds(document["en"][line]))
    old, new = (next(iter(kinds(text)), "") for text in (old, new))
    if (new in present) != (old in present):
        return "right" if new in present else "wrong"
    if "gender" in document and new in ("he", "she") and not present & {"he", "she"}:
        return "right" if new == document["gender"] else "wrong"
    return "open"


def wrong_masculines(output: list[str], document: dict) -> int:
    """`he`, `his`, `him` and `himself`, in the sentences whose reference has none of them."""
    pairs = zip(output, document["en"], strict=True)
    return sum(kinds(ours).count("he") for ours, theirs in pairs if "he" not in kinds(theirs))


def pronoun_f1(outputs: list[list[str]], found: list[dict]) -> float:
    """Of each sentence's pronouns against its reference's."""
    shared = total = 0
    for output, document in zip(outputs, found, strict=True):
        for pair in zip(output, document["en"], strict=True):
            ours, theirs = (Counter(word for word in words(text) if word in THIRD_PERSON) for text in pair)
            shared, total = shared + 2 * (ours & theirs).total(), total + ours.total() + theirs.total()
    return shared / total
