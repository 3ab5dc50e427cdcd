"""Chains from Stanza's neural resolver."""

import importlib.util
from collections.abc import Sequence
from typing import Any

from entaug.lib.coref.files.annotations import Annotation, Span
from entaug.lib.errors import EntaugError, first_line


class StanzaResolver:
    def __init__(self, lang: str) -> None:
        if not importlib.util.find_spec("stanza"):
            raise EntaugError("Stanza is missing. Install entaug with its extra: entaug[stanza].")
        try:
            import stanza

            self._pipeline = stanza.Pipeline(
                lang, processors="tokenize,coref", tokenize_pretokenized=True, verbose=False
            )
        except Exception as error:  # Its own errors, its HTTP client's and torch's share no class.
            raise EntaugError(
                f"Cannot load Stanza's resolver for {lang} ({first_line(error)[:200]}). Leave out --resolver."
            ) from error

    def __call__(self, id: str, sentences: Sequence[list[str]]) -> Annotation:
        return from_stanza(id, self._pipeline(list(sentences)))


def from_stanza(id: str, parsed: Any) -> Annotation:
    document = Annotation(id, [[word.text for word in sentence.words] for sentence in parsed.sentences])
    starts = document.starts
    for chain in parsed.coref:
        # A dropped subject starts and ends at a pair: the words before it, and its own number.
        document.chains[f"e{chain.index + 1}"] = [
            Span(
                *(
                    starts[m.sentence] + (at[0] if isinstance(at, tuple) else at)
                    for at in (m.start_word, m.end_word)
                )
            )
            for m in chain.mentions
        ]
    return document
