"""The articles that common nouns take, from the corpus. A new name may start with one: la mosquée Bleue."""

from collections import Counter, defaultdict
from collections.abc import Iterable

_LONGEST_ENDING = 5
_OF_USES, _OF_NOUNS, _LEAST_NOUNS = 0.7, 0.85, 3


class Nouns:
    def __init__(self, seen: Iterable[tuple[str, str]], known: Iterable[str] = ()) -> None:
        """`seen` has a lower-case noun and its article for each use. `known` are nouns from elsewhere."""
        self._articles: dict[str, Counter[str]] = defaultdict(Counter)
        for noun, article in seen:
            self._articles[noun][article] += 1
        self._known = {*self._articles, *known}
        self._endings: dict[str, Counter[str]] = defaultdict(Counter)
        for noun, articles in self._articles.items():
            for length in range(1, min(len(noun), _LONGEST_ENDING + 1)):
                self._endings[noun[-length:]][articles.most_common(1)[0][0]] += 1

    def __contains__(self, noun: str) -> bool:
        return noun in self._known

    def articles(self, noun: str) -> Counter[str]:
        return self._articles.get(noun, Counter())

    def likeliest(self, noun: str, among: Iterable[str]) -> str:
        """By the noun's own uses, else by those of the nouns that end most like it. The first wins a tie."""
        among = list(among)
        endings = (self._endings.get(noun[-length:]) for length in range(_LONGEST_ENDING, 0, -1))
        for votes in filter(None, (self.articles(noun), *endings)):
            if any(votes[article] for article in among):
                return max(among, key=votes.__getitem__)
        return among[0]

    def surest(self, noun: str) -> str:
        """The article of most of its uses or, if it has none, of nearly all the nouns that end like it. Or nothing."""
        if uses := self.articles(noun):
            return next((article for article, count in uses.items() if count >= _OF_USES * uses.total()), "")
        endings = (self._endings.get(noun[-length:], Counter()) for length in range(_LONGEST_ENDING, 1, -1))
        compounds = self._endings.get(noun) if len(noun) <= _LONGEST_ENDING else None
        votes = compounds or next((own for own in endings if own.total() >= _LEAST_NOUNS), Counter())
        return next((article for article, count in votes.items() if count >= _OF_NOUNS * votes.total()), "")
