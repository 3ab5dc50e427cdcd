"""Swapping a name in a language: how the corpus uses it, the slot that it leaves, and the repair for another."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from entaug.lib.languages.naming import NameRules
from entaug.lib.languages.nouns import Nouns
from entaug.lib.languages.slots import Edit, Habit, Name, Pass, Slot, habit_from
from entaug.lib.languages.tokenizing import APOSTROPHE, TOKEN, opens_sentence
from entaug.lib.text.marks import NAME_DOTS
from entaug.lib.text.words import word_set

_JOINERS = f"-‐‑–/&@#_{NAME_DOTS}"
_GOES_ON = re.compile(r"\.[a-z]|['’](?![sS]\b)[^\W\d]")  # Chinanews.com, Xi'an, Ut'Tan.
_POSSESSIVE = re.compile(rf"{APOSTROPHE}s?")
_OWNER = re.compile(rf"\w+{APOSTROPHE}s?")
_ELIDED_DE = re.compile(rf"^d{APOSTROPHE} ?")
_INITIAL = re.compile(r"(\w|[SM]t|(?:\w\.)+\w)\.")


class SwapRules(NameRules):
    feminine = word_set("")  # Pronouns, titles and nouns that give a person's gender away.
    masculine = word_set("")
    pronouns = word_set("")  # Those of them that are evidence about the nearest name before.
    has_noun_genders = False  # Whether `nouns_in` finds any.

    def cues(self, text: str, start: int, end: int) -> str:
        """What one mention shows of how its name is used, as `trait:value` votes with spaces between."""
        return ""

    def nouns_in(self, text: str) -> Iterator[tuple[str, str]]:
        """Each common noun whose determiner shows its gender, in lower case, with its definite article."""
        return iter(())

    def guessed_cues(self, name: str, translation: str, kind: str, nouns: Nouns) -> str:
        """Votes as from `cues`, for a name whose article the corpus does not show."""
        return ""

    def described_cues(self, name: str, nouns: Nouns) -> str | None:
        """Votes for a name that is built on a common noun. None if its article is needed and cannot be told."""
        return ""

    def habit(self, name: str, votes: Mapping[str, int]) -> Habit:
        return habit_from(votes)

    def slot(self, text: str, start: int, end: int, old: Name) -> Slot | Pass:
        """The place that a name leaves in a sentence, or why no other name can stand there."""
        return self.longer_name(text, start, end) or Slot(start, end, opens=opens_sentence(text, start))

    def fit(self, slot: Slot, old: Name, new: Name) -> Edit | Pass:
        """The edit that puts a name into a slot, with any repair, or why it does not fit."""
        return Edit(slot.start, slot.end, new.text)

    def longer_name(self, text: str, start: int, end: int) -> Pass | None:
        """Whether the span is part of a longer name: New York Times, Bank of China, US-China."""
        if (start and text[start - 1] in _JOINERS) or (end < len(text) and text[end] in _JOINERS):
            return Pass.LONGER_NAME
        if _GOES_ON.match(text, end):
            return Pass.LONGER_NAME
        before, after = text[:start].rsplit(None, 3)[-3:], text[end:].split(None, 3)[:3]
        if not text[end : end + 1].isspace():
            # An apostrophe may go on with the name: People's Daily.
            after = ["of", *after[1:]] if after and _POSSESSIVE.fullmatch(after[0]) else []
        if after and _ELIDED_DE.match(after[0]):
            after = _ELIDED_DE.sub("de ", " ".join(after)).split()  # États-Unis d'Amérique.
        if self._continues(after) or (after and after[0][0].isdigit()):
            return Pass.LONGER_NAME
        if before and before[-1].lower().rstrip(".") in self.titles:
            return None
        if before and (initial := _INITIAL.fullmatch(before[-1])):
            return Pass.LONGER_NAME if initial[0][0].isupper() else None
        inward = [word.lstrip('"“‘«([') for word in reversed(before)]
        if inward and inward[0][:1].isupper() and _OWNER.fullmatch(inward[0]):
            return None if len(inward[0]) <= 3 else Pass.LONGER_NAME  # An elided article is no name.
        inward = [word if word[-1:].isalnum() or word[-1:] in ("'", "’") else "," for word in inward]
        return Pass.LONGER_NAME if self._continues(inward) else None

    def _continues(self, words: Sequence[str]) -> bool:
        for word in words:
            if word not in self.connectors:
                return word[0].isupper() and word.lower().rstrip("'’") not in self.function_words
        return False

    def genders(self, text: str) -> set[str]:
        """The genders, f and m, that the sentence's words show."""
        words = set(TOKEN.findall(text.lower()))
        return {gender for gender, of in (("f", self.feminine), ("m", self.masculine)) if words & of}

    def gender_cue(self, text: str, before: str, end: int) -> str:
        """A title before the name, else the first pronoun after it, if no other name is nearer."""
        if before in self.titles and (gender := self._gender_of(before)):
            return f" gender:{gender} gender:{gender}"  # Surer than a pronoun.
        found = self._next_pronoun.match(text, end)
        return f" gender:{self._gender_of(found[1])}" if found else ""

    def _gender_of(self, word: str) -> str:
        return "f" if word in self.feminine else "m" if word in self.masculine else ""

    @cached_property
    def _next_pronoun(self) -> re.Pattern[str]:
        return re.compile(rf"[^A-ZÀ-Þ\"“«]{{0,100}}? ({'|'.join(sorted(self.pronouns))})\b")
