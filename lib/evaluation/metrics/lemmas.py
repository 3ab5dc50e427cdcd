"""Lemmas, for terms that a language inflects."""

from collections.abc import Callable

import simplemma

from entaug.lib.errors import EntaugError


def lemmatizer(code: str) -> Callable[[str], str]:
    engine = simplemma.Lemmatizer()
    try:
        engine.lemmatize("word", code)
    except ValueError:
        raise EntaugError(f"There are no lemmas for the language {code}. Leave out --lemmas.") from None
    return lambda word: engine.lemmatize(word, code)
