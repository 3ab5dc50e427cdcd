"""Making a sentence agree with what an earlier one said, by a cue: a clause that is put before it.

The model translates the cue itself, so no target language needs rules. Its translation is forced as the output's start,
and cut off again. Of the changes that follow, only those are kept that the cue explains.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product, starmap, zip_longest
from os.path import commonprefix
from string import punctuation
from typing import NamedTuple

from entaug.lib.documents.reading import HE, SHE
from entaug.lib.glossary.untranslated import word_frequencies
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.tokenizing import TokenRules
from entaug.lib.models.decoding import Decoder, Request
from entaug.lib.text.changes import are_forms, stretches
from entaug.lib.text.marks import LOST_LETTER
from entaug.lib.text.placeholders import broken
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.placing import logs_by_word
from entaug.lib.translating.steps import Work, together

# The more nouns that show a gender in the cue, the more often the model keeps to it.
ABOUT = {sex: f"{sex.title()} is a teacher, an artist, an author and a doctor, and" for sex in (SHE, HE)}
_ENDINGS = " it rains.", " we agree."  # What two translations with these have in common is the cue's.
# In nats: by how much a cue must disfavour a word for it to be written again, and favour what replaces it.
_AGAINST, _LEAST_GAIN = 1.0, 1.5
_COMMON = 1 / 1800  # Of all words.
_LETTERS = re.compile(r"\w+")


class Cued(NamedTuple):
    source: str
    start: str  # Of the translation.


def translation_of(cue: str) -> Work[str]:
    drafts = yield [Request(cue + ending) for ending in _ENDINGS]
    shared = commonprefix([own[0].text for own in drafts])
    return shared.rpartition(" ")[0] if " " in shared else shared


def with_cue(cue: str, start: str, source: str, english: TokenRules) -> Cued:
    return Cued(f"{cue} {_as_a_clause(source, english)}", start)


def _is_small(word: str, language: TokenRules) -> bool:
    """An article, a pronoun or the like: one of the language's commonest words."""
    word = word.strip(punctuation)
    return language.is_function_word(word) or (
        word != "I" and word_frequencies(language.code).get(word.lower(), 0) >= _COMMON
    )


def _as_a_clause(text: str, language: TokenRules) -> str:
    return text[0].lower() + text[1:] if _is_small(text.split(" ")[0], language) else text


@dataclass(frozen=True)
class Cuing:
    decoder: Decoder
    letters: Letters
    target: TokenRules

    def agreeing(
        self, source: str, text: str, own: Cued, other: Cued, is_likely: bool, only_small: bool = False
    ) -> Work[str]:
        """The text with the words that the `own` cue favours over the `other`.

        Unless a fault `is_likely`, it is written again only if one of its words goes against the cue.
        """
        # A pronoun may be likely with no cue too, so there it also counts how likely the cue makes it.
        gains_of = partial(self._gains, own=own, other=other, weight=1 + only_small)
        old = yield from gains_of(text)
        if not is_likely and min(old, default=0) > -_AGAINST:
            return text
        (drafts,) = yield [Request(own.source, start=own.start)]
        rests = (one.text.removeprefix(own.start).strip() for one in drafts if one.is_whole)
        texts = [self.letters.mended(rest[:1].upper() + rest[1:], source) for rest in dict.fromkeys(rests)]
        texts = [new for new in texts if new != text and self._is_sound(source, text, new)]
        best, most = text, _LEAST_GAIN
        for new, gains in zip(texts, (yield from together(map(gains_of, texts))), strict=True):
            spliced, gain = self._spliced(text, new, old, gains)
            if only_small and not self._is_one_small_change(text, spliced):
                continue
            if gain > most:
                best, most = spliced if self._has_same_words(text, spliced) else new, gain + _LEAST_GAIN / 2
        return best

    def _spliced(self, text: str, new: str, old: list[float], gains: list[float]) -> tuple[str, float]:
        """With only the stretches of the new text that the cue explains, and how much it favours them."""
        words, others, total = text.split(), new.split(), 0.0
        for before, after in reversed(stretches(words, others)):
            was, now = ({word.lower() for word in own} for own in (words[before], others[after]))
            lost, added = was - now, now - was
            is_small = len(words[before]) == len(others[after]) and all(map(self._is_small, lost | added))
            gain = sum(gains[after]) - sum(old[before])
            if gain > _LEAST_GAIN / 2 and (is_small or any(starmap(are_forms, product(lost, added)))):
                words[before], total = others[after], total + gain
        return " ".join(words), total

    def with_context(self, source: str, text: str, earlier: Sequence[str]) -> Work[str]:
        """For a language model, which needs no cue. A draft that says it in other words is not taken."""
        ((draft, *_),) = yield [Request(source, earlier=tuple(earlier))]
        is_sound = draft.is_whole and self._is_sound(source, text, draft.text)
        return draft.text if is_sound and self._has_same_words(text, draft.text) else text

    def _gains(self, text: str, own: Cued, other: Cued, weight: int) -> Work[list[float]]:
        """How much likelier each word is after the one cue, which has that weight, than after the other."""
        clause = _as_a_clause(text, self.target)
        targets = (f"{one.start} {clause}" if one.start else text for one in (own, other))
        scores = yield [
            Request(one.source, target=self.letters.copyable(target))
            for one, target in zip((own, other), targets, strict=True)
        ]
        first, second = (logs_by_word(self.decoder, one)[-len(text.split()) :] for one in scores)
        return [weight * one - two for one, two in zip(first, second, strict=False)]

    def _is_small(self, word: str) -> bool:
        return _is_small(word, self.target)

    def _is_sound(self, source: str, text: str, new: str) -> bool:
        """It has lost no name, number, placeholder or clause, and has made up no form of a word."""
        before, after, own = (set(_LETTERS.findall(one)) for one in (text, new, source))
        is_word = morphology(self.target).is_words
        return (
            not broken(source, new)
            and new.count(LOST_LETTER) <= text.count(LOST_LETTER)
            and abs(len(new) - len(text)) <= 0.2 * len(text) + 10
            and all(word in new for word in before & own if not word.islower())
            and not any(
                are_forms(word, other) and is_word(other) and not is_word(word)
                for word, other in product(after - before, before - after)
            )
        )

    def _is_one_small_change(self, text: str, new: str) -> bool:
        pairs = [pair for pair in zip_longest(text.split(), new.split(), fillvalue="") if pair[0] != pair[1]]
        return len(pairs) == 1 and all(map(self._is_small, pairs[0]))

    def _has_same_words(self, text: str, new: str) -> bool:
        """But for the small ones, and in any form."""
        before, after = (
            Counter(word for word in _LETTERS.findall(own) if not self._is_small(word)) for own in (text, new)
        )
        lost, added = list((before - after).elements()), list((after - before).elements())
        return len(lost) == len(added) and all(any(are_forms(word, one) for one in added) for word in lost)
