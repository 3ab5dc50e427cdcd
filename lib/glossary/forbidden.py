"""The words that a glossary marks as forbidden or deprecated, in a translation."""

from collections.abc import Sequence

from entaug.lib.entries import Entry
from entaug.lib.glossary.checking import FORBIDDEN
from entaug.lib.matching.terms import matcher_of
from entaug.lib.text.view import Span


class ForbiddenWords:
    """A row forbids its target where the source has its term or, if it has no term, everywhere."""

    def __init__(self, forbidden: Sequence[Entry], entries: Sequence[Entry], langs: tuple[str, str]) -> None:
        self._for_a_term = matcher_of([one for one in forbidden if one.source], langs)
        alone = [one._replace(source=one.target) for one in forbidden if not one.source]
        self._everywhere = matcher_of(alone, (langs[1], langs[1]))
        self._right = matcher_of(entries if forbidden else [], langs)

    def faults(self, source: str, output: str) -> list[tuple[str, str]]:
        """A word is no fault inside the right translation of an entry."""
        spans: set[Span] = {use[:2] for use in self._everywhere.uses(output)} if self._everywhere else set()
        if matcher := self._for_a_term:
            uses = {use.name: use for use in matcher.uses(source)}
            spans.update(span for use in uses.values() for span in matcher.places(use, output))
        if spans and self._right:
            places = self._right.translations(self._right.uses(source), output)
            right = {at for place in filter(None, places) for at in range(place.start, place.end)}
            spans = {span for span in spans if not right.issuperset(range(*span))}
        return list(dict.fromkeys((FORBIDDEN, output[start:end]) for start, end in sorted(spans)))
