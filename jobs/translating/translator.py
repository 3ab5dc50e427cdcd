"""`entaug.Translator`: a model that is loaded once, with a glossary that can be replaced."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from entaug.conf.translation import TranslatorSettings
from entaug.jobs.runtime.failures import plain_errors
from entaug.lib.documents.grouping import in_documents, whole_documents, with_ids
from entaug.lib.documents.loading import check_documents, line_translator
from entaug.lib.errors import EntaugError
from entaug.lib.experiments.decoder import FairseqDecoder
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.experiments.translator import check_finished
from entaug.lib.formats.common.glossary import Glossary
from entaug.lib.formats.common.lines import Encoding
from entaug.lib.formats.common.segments import Segments
from entaug.lib.formats.given import given_glossary, line_terms
from entaug.lib.formats.readers import check_length
from entaug.lib.formats.sources import SourceLine
from entaug.lib.glossary.direction import DirectionCheck
from entaug.lib.glossary.forbidden import ForbiddenWords
from entaug.lib.matching.terms import matcher_of
from entaug.lib.models.decoders import ChosenDecoder
from entaug.lib.models.decoding import Decoder
from entaug.lib.models.fairseq.files import CHECKPOINT
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.served.endpoint import is_served
from entaug.lib.models.usage import refuse_other_languages
from entaug.lib.storage.folders import local_folder
from entaug.lib.storage.location import Location
from entaug.lib.translating.lines import TranslatedLine


class Translator:
    """`settings` are the flags of `entaug translate`, with underscores. Raises EntaugError for what you can mend.

    `dictionary` is a file, a mapping, a list of rows, or a DataFrame.
    """

    def __init__(self, model: "str | os.PathLike[str]", dictionary: Any = None, **settings: Any) -> None:
        with plain_errors():
            self._settings = TranslatorSettings.read({"model": model, **settings})
            self._model = find_translator(self._settings)
            self.dictionary = self._settings.dictionary if dictionary is None else dictionary
            decoder, langs = load_decoder(self._model, self._settings), self._model.langs
            self._lines = cache(partial(line_translator, decoder, langs, self._settings.beam))
            self._lines(bool(self._settings.documents))

    @property
    def dictionary(self) -> list[tuple[str, str, str]]:
        """Each source, target and tag. Assign another, or None, and the model stays loaded."""
        return [entry[:3] for entry in self._entries]

    @dictionary.setter
    def dictionary(self, given: Any) -> None:
        with plain_errors():
            glossary = read_dictionary(given, self._settings, langs := self._model.langs)
        self._entries, self._glossary = glossary.entries, matcher_of(glossary.entries, langs)
        self._direction = DirectionCheck(glossary.entries, langs, self._glossary)
        self._forbidden = ForbiddenWords(glossary.forbidden, glossary.entries, langs)

    def translate(
        self,
        lines: Iterable[str],
        terms: Sequence[Mapping[str, Any] | None] | None = None,
        documents: Sequence[object] | None = None,
    ) -> list[str]:
        """For each line, `terms` has a mapping that holds for it alone, and `documents` its document's id."""
        return [one.text for one in self.details(lines, terms, documents)]

    def details(
        self,
        lines: Iterable[str],
        terms: Sequence[Mapping[str, Any] | None] | None = None,
        documents: Sequence[object] | None = None,
    ) -> list[TranslatedLine]:
        """Each with its `text`, the `terms` that it has, its `faults`, and the `edits` by its document."""
        texts = _texts(lines)
        own = [()] * len(texts) if terms is None else list(map(line_terms, terms))
        if len(own) != len(texts):
            raise EntaugError("`terms` must have a mapping or None for each line.")
        check_length("The list", texts)
        self._direction.check(texts)
        some, how = list(map(SourceLine, texts, own)), self._settings.documents
        if documents is not None:
            some = with_ids(some, list(documents))
        elif how:
            some = in_documents(some, how, Segments(Location("", "The list"), texts))
        translator = self._lines(bool(how) or documents is not None)
        found = (
            one for batch in whole_documents(some) for one in translator.translate(batch, self._glossary)
        )
        return [
            one._replace(faults=(*one.faults, *self._forbidden.faults(text, one.text)))
            for text, one in zip(texts, found, strict=True)
        ]


def _texts(lines: Any) -> list[str]:
    """A table or a mapping would give its headings or keys, and a set has no order for the answers."""
    if hasattr(lines, "columns") or isinstance(lines, Mapping | set | frozenset):
        raise EntaugError(
            f"Give a list of strings, not a {type(lines).__name__}. "
            'Of a table, give one column, as in frame["en"], and of a mapping, its values().'
        )
    is_list = isinstance(lines, Iterable) and not isinstance(lines, str)
    texts = list(lines) if is_list else []
    if not (is_list and all(isinstance(text, str) for text in texts)):
        raise EntaugError("Give a list of strings, such as [text] for one.")
    return texts


def find_translator(s: TranslatorSettings) -> ChosenDecoder | ModelFolder:
    s.require("model")
    given, langs = Location.of(s.model), (s.source_lang, s.target_lang)
    if is_served(s.model) or (given.name != CHECKPOINT and not (given / ModelFolder.RECIPE).exists()):
        return ChosenDecoder.find(Scoring.of(s))
    folder = ModelFolder(local_folder(str(given.parent if given.name == CHECKPOINT else given), "--model"))
    check_finished(folder)
    refuse_other_languages(s.model, folder.langs, langs)
    return folder


def load_decoder(model: ChosenDecoder | ModelFolder, s: TranslatorSettings) -> Decoder:
    if s.documents:
        check_documents(model.langs)
    return model.load() if isinstance(model, ChosenDecoder) else FairseqDecoder(model, s.fairseq)


def read_dictionary(given: Any, s: TranslatorSettings, langs: tuple[str, str]) -> Glossary:
    if given is None or (isinstance(given, str) and not given):
        return Glossary()
    if not all(langs):
        raise EntaugError(
            "A glossary is matched by the rules of its languages. Give --source-lang and --target-lang."
        )
    return given_glossary(given, langs, Encoding(s.dictionary_encoding, "--dictionary-encoding"))
