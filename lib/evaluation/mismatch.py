"""An output that is stored unlike its reference. Its names are still found, but BLEU and chrF suffer."""

from collections.abc import Sequence

from entaug.lib.languages.tokenizing import TokenRules
from entaug.lib.text.style import style_of


def storage_warning(
    name: str, outputs: Sequence[str], references: Sequence[str], language: TokenRules
) -> str:
    """Empty if the two are alike."""
    own, theirs = (style_of(texts, language.shows_tokens) for texts in (outputs, references))
    escaped = dict(own.escapes).keys() ^ dict(theirs.escapes).keys()
    # A trait differs only where the other text shows its opposite, not where it has no occasion to.
    differs = {
        "tokenized": language.spaced
        and own.tokenized != theirs.tokenized
        and False in map(language.shows_tokens, references if own.tokenized else outputs),
        "escaped": bool(own.escapes) != bool(theirs.escapes)
        and any(c in text for text in (references if own.escapes else outputs) for c in escaped),
        "decomposed (NFD)": own.decomposed != theirs.decomposed
        and not all(map(str.isascii, references if own.decomposed else outputs)),
    }
    has = dict(zip(differs, (own.tokenized, bool(own.escapes), own.decomposed), strict=True))
    sentences = [
        f"{first} is {' and '.join(traits)}, and {second} is not."
        for first, second, in_output in ((name, "the reference", True), ("The reference", name, False))
        if (traits := [trait for trait in differs if differs[trait] and has[trait] == in_output])
    ]
    return (
        " ".join([*sentences, "That lowers BLEU and chrF. Give both in the same form."]) if sentences else ""
    )
