"""The one judge of all attempts to bring a glossary's terms into a sentence. It needs no model."""

import re
from collections.abc import Sequence
from functools import cache, partial

from entaug.lib.glossary.lengths import size
from entaug.lib.matching.terms import TermMatcher, Use
from entaug.lib.text.marks import LOST_LETTER
from entaug.lib.text.placeholders import broken
from entaug.lib.text.view import Span

_LEAST_SHARE = 0.7  # Of the rest of the plain translation, that another must keep.
_SLACK = 5  # In letters, as of an article and a preposition.
_MOST_COPIED = 2  # Further words of the source that it may leave untranslated.
_WORD = re.compile(r"[^\W\d_]+")


class TermJudge:
    """A text is better if it misses fewer terms, unless that costs the rest of the `plain` translation."""

    def __init__(self, source: str, plain: str, uses: Sequence[Use], matcher: TermMatcher) -> None:
        self._source, self.plain, self.uses, self._matcher = source, plain, uses, matcher
        self.found = cache(partial(matcher.translations, uses))

    def taken(self, text: str) -> list[Span]:
        return [one[:2] for one in self.found(text) if one]

    def missed(self, text: str) -> list[Use]:
        return [use for use, place in zip(self.uses, self.found(text), strict=True) if not place]

    def fewest_missed(self, texts: Sequence[str]) -> list[str]:
        missed = {text: len(self.missed(text)) for text in texts}
        return [text for text, count in missed.items() if count == min(missed.values())]

    def better(self, best: str, texts: Sequence[str]) -> str:
        """Of equals, the first."""
        return self.fewest_missed([best, *filter(self.keeps_the_rest, texts)])[0]

    def keeps_the_rest(self, text: str) -> bool:
        """No placeholder, letter or clause is lost, no term is there twice, and the source is not merely copied."""
        plain, source, uses = self.plain, self._source, self.uses
        names = sum(size(source[use.start : use.end]) for use in uses)
        targets = sum(min(size(entry.target) for entry in use.entries) for use in uses)
        expected = {
            *_WORD.findall(" ".join([plain, *(entry.target for use in uses for entry in use.entries)]))
        }
        copied = {word for word in _WORD.findall(source) if not word.istitle()}.intersection(
            _WORD.findall(text)
        ) - expected
        rest, kept = min(size(plain), size(source)) - names, size(text) - targets
        return (
            not broken(source, text)
            and text.count(LOST_LETTER) <= plain.count(LOST_LETTER)
            and kept >= _LEAST_SHARE * rest - _SLACK
            and not (len(uses) > 1 and rest >= _SLACK and kept <= 0)  # Only a list of the names is left.
            and self._spare(text) <= self._spare(plain)
            and len(copied) <= _MOST_COPIED
        )

    def _spare(self, text: str) -> int:
        """How many more translations it has than the source calls for."""
        return sum(map(bool, self._matcher.translations([*self.uses] * 2, text))) - len(self.taken(text))
