"""Where an output has the reference's entities. Every entity metric starts from here."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from entaug.lib.languages.language import Language, Span
from entaug.lib.languages.unspaced import LATIN
from entaug.lib.method.mentions import NameFinder, places

_NEEDLESS_SPACE = re.compile(f"(?<![{LATIN}]) | (?![{LATIN}])")
_WORD = re.compile(r"\S+")


class ReferenceEntity(NamedTuple):
    """A name or term in a reference."""

    text: str
    start: int
    end: int
    tag: str = ""
    source: str = ""
    forms: tuple[str, ...] = ()  # Other translations that are right too.


class Match(NamedTuple):
    place: Span | None  # The one that it takes in the output. None is a miss.
    exact: bool  # Whether that place has the reference's own text.
    candidates: list[Span]  # Every place that has its text, taken or not.


class Pretokenized(Language):
    """Text that its makers have cut into tokens, as WMT21's is: no COVID in COVID-19."""

    segmenter = "none"

    def spans(self, text: str) -> list[Span]:
        return [word.span() for word in _WORD.finditer(text)]

    def is_whole(self, text: str, start: int, end: int) -> bool:
        return text[start - 1 : start] in ("", " ") and text[end : end + 1] in ("", " ")


def composed(text: str) -> str:
    """An accent may be stored apart from its letter, and it is the same name."""
    return unicodedata.normalize("NFC", text)


def respaced(text: str, language: Language) -> str:
    """With single spaces, and none that a segmenter put in: raw and segmented Chinese score the same."""
    text = " ".join(composed(text).split())
    return text if language.spaced else _NEEDLESS_SPACE.sub("", text)


class Sentence:
    def __init__(self, given: str, language: Language) -> None:
        self.given = given  # What sacrebleu sees.
        self.text = respaced(given, language)  # What every span refers to.
        self.language = language

    @cached_property
    def spans(self) -> list[Span]:
        return self.language.spans(self.text)

    @cached_property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


class Matcher:
    """`names` finds the dictionary's translations: with it, South Sudan is no match for Sudan."""

    def __init__(self, names: NameFinder | None = None, lemma: Callable[[str], str] | None = None) -> None:
        self._names = names
        self._lemma = lemma

    def match(
        self, entities: Sequence[ReferenceEntity], reference: Sentence, output: Sentence
    ) -> list[Match]:
        """Each place in the output is used once: for the entity's own text first, and longest first."""
        if not entities:
            return []
        longer = self._names.find(output.text) if self._names else []

        def find(
            entity: ReferenceEntity, forms: Iterable[str], search: Callable[..., list[Span]]
        ) -> list[Span]:
            found = (span for form in forms for span in search(form, entity, reference, output))
            return [span for span in found if not _is_hidden(span, entity, reference, longer)]

        own = [find(entity, [entity.text], _as_written) for entity in entities]
        rounds: list[Callable[[int], list[Span]]] = [
            lambda at: own[at],
            lambda at: find(entities[at], entities[at].forms, _as_written),
        ]
        if self._lemma:
            rounds.append(
                lambda at: find(entities[at], [entities[at].text, *entities[at].forms], self._inflected)
            )

        taken: dict[int, Span] = {}
        for offered in rounds:
            for at in sorted(range(len(entities)), key=lambda at: -len(entities[at].text)):
                if at not in taken and (free := [s for s in offered(at) if not overlaps(s, taken.values())]):
                    taken[at] = min(free, key=lambda span: abs(span[0] - entities[at].start))
        if self._lemma:
            own = [
                spans or find(e, [e.text], self._inflected) for e, spans in zip(entities, own, strict=True)
            ]
        return [
            Match(taken.get(at), at in taken and output.text[slice(*taken[at])] == entity.text, own[at])
            for at, entity in enumerate(entities)
        ]

    def _inflected(
        self, form: str, entity: ReferenceEntity, reference: Sentence, output: Sentence
    ) -> list[Span]:
        assert self._lemma
        wanted = [self._lemma(word) for word in output.language.words(form)]
        lemmas = [self._lemma(word) for word in output.words]
        return [
            (output.spans[at][0], output.spans[at + len(wanted) - 1][1])
            for at in range(len(lemmas))
            if lemmas[at : at + len(wanted)] == wanted
        ]


def _as_written(form: str, entity: ReferenceEntity, reference: Sentence, output: Sentence) -> list[Span]:
    if form != entity.text or reference.language.is_whole(reference.text, entity.start, entity.end):
        return places(form, output.text, output.language)
    # The reference has it inside a word, as a segmenter may see it, so the output may too.
    return [found.span() for found in re.finditer(re.escape(form), output.text)]


def _is_hidden(
    span: Span, entity: ReferenceEntity, reference: Sentence, names: list[tuple[str, int, int]]
) -> bool:
    """Whether the place is part of a longer name, which the reference does not have around the entity."""
    return any(
        start <= span[0]
        and span[1] <= end
        and span != (start, end)
        and name not in entity.forms
        and not reference.text.startswith(name, max(0, entity.start - (span[0] - start)))
        for name, start, end in names
    )
