"""Parsing with spaCy."""

import importlib.util
from collections.abc import Sequence
from typing import Any

from entaug.lib.coref.parsing.first_names import GivenNames
from entaug.lib.coref.parsing.person_nouns import PersonNouns
from entaug.lib.coref.parsing.syntax import Parse, Word
from entaug.lib.errors import EntaugError

# The first that is installed. The Spanish one needs word vectors, for the gender of names.
MODELS = {
    "es": ("es_core_news_md", "es_core_news_lg"),
    "en": ("en_core_web_sm", "en_core_web_md", "en_core_web_lg"),
}


def installed_model(lang: str) -> str:
    if not importlib.util.find_spec("spacy"):
        raise EntaugError("spaCy is missing. Install entaug with its extra: entaug[coref].")
    for name in MODELS[lang]:
        if importlib.util.find_spec(name):
            return name
    name = MODELS[lang][0]
    raise EntaugError(f"spaCy's model {name} is missing. Get it with: python -m spacy download {name}")


class SpacyParser:
    def __init__(self, lang: str) -> None:
        name = installed_model(lang)
        import spacy

        self._pipeline = spacy.load(name)
        vocabulary = self._pipeline.vocab

        def vector(word: str) -> Any:
            return vocabulary.get_vector(word) if vocabulary.has_vector(word) else None

        self._names = GivenNames(vector)
        self._nouns = PersonNouns(vector if lang == "es" else lambda _: None)

    def __call__(self, texts: Sequence[str]) -> list[Parse]:
        tokens = [[token for token in self._pipeline.make_doc(text) if not token.is_space] for text in texts]
        parses = self._pipeline.pipe(map(self._without_spaces, tokens), batch_size=64)
        return [
            Parse(text, [self._word(word, token.idx) for word, token in zip(parse, own, strict=True)])
            for text, own, parse in zip(texts, tokens, parses, strict=True)
        ]

    def _without_spaces(self, tokens: Sequence[Any]) -> Any:
        """spaCy makes a word of a second space, which misleads its parser."""
        from spacy.tokens import Doc

        starts = {token.idx for token in tokens}
        spaces = [token.idx + len(token) not in starts for token in tokens]
        parse = Doc(self._pipeline.vocab, [token.text for token in tokens], spaces)
        for new, old in zip(parse, tokens, strict=True):
            new.norm_ = old.norm_
        return parse

    def _word(self, token: Any, start: int) -> Word:
        grammar = token.lemma_.lower(), token.pos_, token.tag_, str(token.morph), token.head.i, token.dep_
        female = self._names.female(token.text) if token.pos_ == "PROPN" else 0.0
        human = self._nouns.score(token.lower_) if token.pos_ in ("NOUN", "PROPN", "ADJ") else 0.0
        return Word(token.text, start, *grammar, token.ent_type_, female, human)
