"""What a word may look like in a sentence: its letter case, its inflected forms, and what is joined to it.

Lemmas come from simplemma's lexicons, of about fifty languages. The table serves words that those lack.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple

from simplemma.strategies import DefaultDictionaryFactory

from entaug.lib.languages.tokenizing import TokenRules
from entaug.lib.memory import remembered

_SHORTEST_PART, _LONGEST_COMPOUND = 3, 100  # In letters.


class _Rules(NamedTuple):
    endings: tuple[str, ...] = ()  # That a noun may take.
    noun_form: str = ""  # How a noun's forms end, where a verb may have the same lemma: trains, not trained.
    infinitive: str = ""
    joints: tuple[
        str, ...
    ] = ()  # What may stand between the parts of a compound. None if it has no such words.
    derived: tuple[
        str, ...
    ] = ()  # Endings that make a word of its own, which still holds the term: Berliner.
    before: str = ""  # Particles that are written in one word with a name.
    after: str = ""


_KOREAN = (
    "(?:들|님|씨)?(?:에게서?|한테서?|에서?|께서?|으?로[서써]?|부터|까지|보다|처럼|조차|마저|마다|밖에|하고|만큼|"
    "이?(?:랑|나|며|고|라[고는면]?|란|든지?|야|다|지만)|[은는이가을를의와과도만인]|"
    "입니[다까]|이에요|예요|(?:이었|였)[가-힣]{1,4}){0,3}"
)
_SCANDINAVIAN = _Rules(("s",), joints=("", "s", "e"))
_RULES = {
    "ar": _Rules(before="[وف]?[بلك]?(?:ال|ل)?"),
    "cs": _Rules(infinitive="[aeiěíýáu]t$|[cs]t$"),
    "de": _Rules(
        ("e", "n", "s", "en", "es", "er", "em", "ern"),
        "",
        "^[a-zäöü].*n$",
        ("", "s", "es", "n", "en", "e", "er"),
        ("er", "in", "innen"),
    ),
    "en": _Rules(("s", "es"), "(?:[sai]|ae|men|ren|eeth?|eese|ice)$"),
    "es": _Rules(("s", "es"), infinitive="^[^ ]+[aei]r(?:se)?(?: |$)"),
    "fr": _Rules(("s", "x"), infinitive="^(?:se |s')?[^ ]+(?:[^i]er|fier|ir|[dtiu]re)(?: |$)"),
    "he": _Rules(before="ו?(?:כ?ש)?[בלכמ]?ה?"),
    "ko": _Rules(after=_KOREAN),
    "nl": _Rules(("s", "en"), infinitive="en$", joints=("", "s", "en", "e")),
    "pt": _Rules(("s", "es"), infinitive="^[^ ]+[aei]r(?: |$)"),
    "ru": _Rules(infinitive="(?:[^с]ть|ти|чь)(?:ся)?(?: |$)"),
    **dict.fromkeys(("da", "nb", "no", "sv"), _SCANDINAVIAN),
    **dict.fromkeys(("et", "fi", "hu"), _Rules(joints=("", "n"))),
}
_DOTTED = ("tr", "az")  # Their i has the capital İ, and their I the small letter ı.


class Morphology:
    def __init__(self, language: TokenRules) -> None:
        self.language, self._rules = language, _RULES.get(language.code, _Rules())
        self.before, self.after = self._rules.before, self._rules.after
        self.has_compounds = bool(self._rules.joints)
        self.lemmas = remembered(self._lemmas_of)

    def lower(self, text: str) -> str:
        """Each character keeps its offset."""
        if self.language.code in _DOTTED:
            return text.replace("I", "ı").replace("İ", "i").lower()
        return "İ".join(map(str.lower, text.split("İ")))

    def upper(self, text: str) -> str:
        return (text.replace("i", "İ") if self.language.code in _DOTTED else text).upper()

    def capitalized(self, text: str) -> str:
        first = 2 if self.language.code == "nl" and text.startswith("ij") else 1
        return self.upper(text[:first]) + text[first:]

    @cached_property
    def _lemmas(self) -> Mapping[str, str]:
        try:
            return DefaultDictionaryFactory().get_dictionary(self.language.code)
        except ValueError:
            return {}

    @property
    def has_lexicon(self) -> bool:
        return bool(self._lemmas)

    def _lemmas_of(self, word: str) -> frozenset[str]:
        """In lower case, of the word with a capital and without. Empty if the lexicon lacks it."""
        small = self.lower(word)
        found = (self._lemmas.get(one) for one in {word, small, self.capitalized(small)})
        return frozenset(self.lower(lemma) for lemma in found if lemma)

    def is_common(self, word: str) -> bool:
        """Whether the lexicon has it with a small letter."""
        return self._lemmas.get(self.lower(word), "").islower()

    def is_form(self, word: str, base: str) -> bool:
        small, base = self.lower(word), self.lower(base)
        if small == base or base in (lemmas := self.lemmas(word)):
            return True
        has_ending = small.startswith(base) and small[len(base) :] in self._rules.endings
        # "News" is a word of its own, but "Kriminellen" has the lemma of "Kriminelle".
        return has_ending and (not lemmas or small not in lemmas)

    def is_noun_form(self, word: str) -> bool:
        return bool(re.search(self._rules.noun_form, self.lower(word)))

    def may_be_verb(self, term: str) -> bool:
        return bool(re.search(self._rules.infinitive, term))

    def is_compound_of(self, word: str, part: str) -> bool:
        """Whether the rest is words of the lexicon: Polizei in Bundespolizei, but no Niger in Nigeria."""
        word, part = self.lower(word), self.lower(part)
        if not self.has_compounds or len(part) < _SHORTEST_PART or part not in word or part == word:
            return False
        head, _, tail = word.partition(part)
        joints, endings = (
            self._rules.joints,
            (*self._rules.derived, *(("", *self._rules.endings) if head else ())),
        )
        heads, tails = (
            (head.removesuffix(joint) for joint in joints),
            (tail.removeprefix(joint) for joint in joints),
        )
        return (not head or any(map(self.is_words, heads))) and (
            tail in endings or any(map(self.is_words, tails))
        )

    def is_words(self, text: str) -> bool:
        """Whether it is a word of the lexicon or, where the language joins words, two of them."""
        may_be_two = self.has_compounds and len(text) <= _LONGEST_COMPOUND
        cuts = range(_SHORTEST_PART + 1, len(text) - _SHORTEST_PART) if may_be_two else ()
        return self._is_part(text) or any(
            self._is_part(text[:at]) and self._is_part(text[at:]) for at in cuts
        )

    def _is_part(self, word: str) -> bool:
        return (
            len(word) >= _SHORTEST_PART
            and not self.language.is_function_word(word)
            and bool(self.lemmas(word))
        )

    def forms(self, word: str) -> list[str]:
        """The word and its other forms, the likeliest first. The first call turns the lexicon round."""
        found = self._by_lemma.get(word, "").split() or [word + ending for ending in self._rules.endings]
        own = (form for form in found if form[0].isupper() == word[0].isupper() and form.isalpha())
        return list(dict.fromkeys([word, *sorted(own, key=lambda form: (abs(len(form) - len(word)), form))]))

    @cached_property
    def _by_lemma(self) -> Mapping[str, str]:
        forms: dict[str, str] = defaultdict(str)
        for form, lemma in self._lemmas.items():
            forms[lemma] += f" {form}"
        return forms


morphology = cache(Morphology)
