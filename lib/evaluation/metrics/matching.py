"""Which place in an output goes to each of the reference's entities. Every entity metric starts from here.

The places are found by lib/matching: a dictionary's entity by the inflected policy, and any other by the exact one.
Only the rules of WMT21's scorer are this file's own: its tokens, its lemmas, and that the nearest place is taken.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from entaug.lib.languages.language import Language
from entaug.lib.languages.unspaced import LATIN
from entaug.lib.matching.exact import NameFinder, Taken, places
from entaug.lib.text.addresses import addresses
from entaug.lib.text.view import Span, View, plain

_NEEDLESS_SPACE = re.compile(f"(?<![{LATIN}]) | (?![{LATIN}])")
_WORD = re.compile(r"\S+")
_NEAREST = 20  # Of a name's places on each side of an entity. Only a whole document has more.


class ReferenceEntity(NamedTuple):
    """A name or term in a reference."""

    text: str
    start: int
    end: int
    tag: str = ""
    source: str = ""
    forms: tuple[str, ...] = ()  # Other translations and forms that are right too.
    base: str = ""  # The dictionary's form of `text`, if it is from a dictionary.
    places: Callable[[str], list[Span]] | None = None  # Where a sentence has it, by the glossary's matcher.


class Match(NamedTuple):
    place: Span | None  # The one that it takes in the output. None is a miss.
    exact: bool  # Whether that place has the reference's own text.
    candidates: list[Span]  # The places near it that have its text, taken or not.


class Pretokenized(Language):
    """Text that its makers have cut into tokens, as WMT21's is: no COVID in COVID-19."""

    segmenter = "none"

    def spans(self, text: str) -> list[Span]:
        return [word.span() for word in _WORD.finditer(text)]

    def is_whole(self, text: str, start: int, end: int) -> bool:
        return text[start - 1 : start] in ("", " ") and text[end : end + 1] in ("", " ")


def respaced(text: str, language: Language) -> str:
    """In the one view of text, and with no space that a segmenter put in: raw and segmented Chinese score the same."""
    text = plain(text)
    return text if language.spaced else _NEEDLESS_SPACE.sub("", text)


class Sentence:
    def __init__(self, given: str, language: Language) -> None:
        self.given = given  # What sacrebleu sees.
        self.text = respaced(given, language)  # What every span refers to.
        self.language = language

    def stands_alone(self, start: int, end: int) -> bool:
        """Whether a search for a name could find it here, and not only inside a word, a URL or a tag."""
        return self.language.is_whole(self.text, start, end) and not self._hidden.intersection(
            range(start, end)
        )

    @cached_property
    def _hidden(self) -> set[int]:
        return {at for span in (*addresses(self.text), *View(self.text).markup) for at in range(*span)}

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
        search = _Search(reference, output, self._names)
        rounds: list[Callable[[ReferenceEntity], _Offers]] = [
            lambda entity: search.offers(entity, (entity.text,), _as_written),
            lambda entity: search.offers(entity, entity.forms, _as_written),
            search.offers_by_glossary,
        ]
        if self._lemma:
            rounds.append(lambda entity: search.offers(entity, (entity.text, *entity.forms), self._inflected))

        taken: dict[int, Span] = {}
        for offered in rounds:
            for at in sorted(range(len(entities)), key=lambda at: -len(entities[at].text)):
                if at not in taken and (place := search.take_nearest(entities[at], offered(entities[at]))):
                    taken[at] = place

        matches = []
        for at, entity in enumerate(entities):
            own = search.candidates(entity, rounds[0](entity))
            if self._lemma and not own:
                own = search.candidates(entity, search.offers(entity, (entity.text,), self._inflected))
            exact = at in taken and output.text[slice(*taken[at])].replace(" ", "") == entity.text.replace(
                " ", ""
            )
            matches.append(Match(taken.get(at), exact, own))
        return matches

    def _inflected(self, form: str, whole: bool, output: Sentence) -> list[Span]:
        assert self._lemma
        wanted = [self._lemma(word) for word in output.language.words(form)]
        lemmas = [self._lemma(word) for word in output.words]
        return [
            (output.spans[at][0], output.spans[at + len(wanted) - 1][1])
            for at in range(len(lemmas))
            if lemmas[at : at + len(wanted)] == wanted
        ]


def _as_written(form: str, whole: bool, output: Sentence) -> list[Span]:
    if whole:
        return places(form, output.text, output.language)
    # The reference has it inside a word, as a segmenter may see it, or inside a URL, so the output may too.
    return [found.span() for found in re.finditer(re.escape(form), output.text)]


class _Offers(NamedTuple):
    """The places of some forms in an output, in order."""

    every: list[Span]
    free: list[Span]  # Without those that were found to be taken.


class _Search:
    """One output. All mentions of a name share its places, so the work grows with the segment, not its square."""

    def __init__(self, reference: Sentence, output: Sentence, names: NameFinder | None) -> None:
        self._reference, self._output = reference, output
        self._longer = sorted(
            (start, end, name) for name, start, end in (names.find(output.text) if names else ())
        )
        self._offers: dict[tuple[object, ...], _Offers] = {}
        self._taken = Taken(len(output.text))

    def offers(
        self, entity: ReferenceEntity, forms: tuple[str, ...], find: Callable[..., list[Span]]
    ) -> _Offers:
        whole = self._reference.stands_alone(entity.start, entity.end)
        if (key := (find, forms, whole or entity.text)) not in self._offers:
            found = sorted(
                span for form in forms for span in find(form, whole or form != entity.text, self._output)
            )
            self._offers[key] = _Offers(found, list(found))
        return self._offers[key]

    def offers_by_glossary(self, entity: ReferenceEntity) -> _Offers:
        if (key := (entity.source, entity.text)) not in self._offers:
            found = sorted(set(entity.places(self._output.text))) if entity.places else []
            self._offers[key] = _Offers(found, list(found))
        return self._offers[key]

    def take_nearest(self, entity: ReferenceEntity, offers: _Offers) -> Span | None:
        while True:
            near = _around(offers.free, entity.start)
            if not (gone := [span for span in near if not self._taken.is_free(*span)]):
                break
            for span in gone:
                del offers.free[bisect_left(offers.free, span)]
        for span in sorted(near, key=lambda span: abs(span[0] - entity.start)):
            if not self._is_hidden(span, entity):
                self._taken.take(*span)
                return span
        return None

    def candidates(self, entity: ReferenceEntity, offers: _Offers) -> list[Span]:
        return [span for span in _around(offers.every, entity.start) if not self._is_hidden(span, entity)]

    def _is_hidden(self, span: Span, entity: ReferenceEntity) -> bool:
        """Whether the place is part of a longer name, which the reference does not have around the entity."""
        if not (index := bisect_left(self._longer, (span[0] + 1,))):
            return False
        start, end, name = self._longer[index - 1]
        return (
            span[1] <= end
            and span != (start, end)
            and name not in entity.forms
            and not self._reference.text.startswith(name, max(0, entity.start - (span[0] - start)))
        )


def _around(spans: list[Span], at: int) -> list[Span]:
    middle = bisect_left(spans, (at,))
    return spans[max(middle - _NEAREST, 0) : middle + _NEAREST]
