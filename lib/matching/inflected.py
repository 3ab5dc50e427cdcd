"""The inflected policy: the exact one's places, and also other letter cases, the lexicon's forms and compounds."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from entaug.lib.languages.inflecting import FormRules
from entaug.lib.languages.morphology import morphology
from entaug.lib.languages.tokenizing import opens_sentence
from entaug.lib.matching.exact import Searched
from entaug.lib.text.access_keys import access_key
from entaug.lib.text.placeholders import MARKUP, blanked, placeholders
from entaug.lib.text.sentences import BREAK
from entaug.lib.text.view import Span, View, folded, plain

WORD = re.compile(r"[^\W_]+")
_LAST_WORD = re.compile(r"\b(\w+'?) ?$")
# Where a text of its own starts within a line: after a break, in a table's cell, at a step of a menu's path.
_START = re.compile(rf"(?:{BREAK.pattern}|^|[|→›▸]|(?: |-|=)(?:>|&gt;|»)(?= ))[^\w<\\]*")
MARKED = re.compile(r"\b[^\W_]*+[&_]\w+|&\w+")
_DECIMAL = re.compile(r"\d[.,]\d")
_LONGEST_ACRONYM = 4  # In capitals, so short a word is another one: WHO, IT.
_NEAR = 12  # In characters.
_ENDING = re.compile(r"(?<=\w{4})(?:e[mnrs]|[aeiouyаеиоуыяйьáéíýě]{1,2}|s)$")


class Inflected:
    """A sentence, made ready for searches in any letter case and form. Spans are in its view.

    An access key is hidden, unless it is in one of the `marked` words, which are the glossary's own.
    """

    def __init__(self, raw: str, language: FormRules, marked: Collection[str] = ()) -> None:
        self._raw = raw
        self.view, self.language, self.morphology = View(_parted(raw)), language, morphology(language)
        key = access_key(self.view.text, language.code) if access_key(raw, language.code) else None
        if key and not any(word in marked for word in MARKED.findall(self.view.text)):
            self.view.hide(key.start, key.end)
        self.text = folded(self.view.text)
        self.small = Searched(self.morphology.lower(self.text), language)

    @cached_property
    def words(self) -> list[re.Match[str]]:
        return list(WORD.finditer(self.text)) if self.language.spaced else []

    @cached_property
    def is_heading(self) -> bool:
        words = [word[0] for word in self.words if not self.language.is_function_word(word[0])]
        return len(words) > 1 and not any(word[0].islower() for word in words)

    @cached_property
    def _starts(self) -> set[int]:
        bare = MARKUP.sub(lambda tag: tag[0] if BREAK.match(tag[0]) else " " * len(tag[0]), self._raw)
        return {self.view.span(one.end(), one.end())[0] for one in _START.finditer(bare)}

    def stands_alone(self, span: Span) -> bool:
        """It is no part of a number, as 3 is of 3.5, and does not run from one item of a list into the next."""
        is_in_number = any(at >= 0 and _DECIMAL.match(self.text, at) for at in (span[0] - 2, span[1] - 1))
        return not (is_in_number or BREAK.search(self._raw, *self.view.raw_span(*span)))

    @cached_property
    def _is_in_capitals(self) -> bool:
        return blanked(self.text).isupper()

    def _is_among_capitals(self, span: Span) -> bool:
        near = WORD.findall(self.text, max(span[0] - _NEAR, 0), span[1] + _NEAR)
        return sum(word[1:].isupper() for word in near) > 2 or self._is_in_capitals

    def opens(self, start: int) -> bool:
        before = self.text[:start].rstrip(" \"“„‘'«»([*•")
        return (
            opens_sentence(self.text, start)
            or not WORD.search(before)
            or before[-1] in ":….!?"
            or self.text[start - 1] in '"“„«'
            or start in self._starts
        )

    def has_article(self, start: int) -> bool:
        before, first = _LAST_WORD.search(self.text, max(start - 9, 0), start), WORD.match(self.text, start)
        return bool(before and self.language.is_article(before[1])) or bool(
            first and first[0].islower() and self.language.is_article(first[0])
        )

    def as_written(self, form: str) -> list[Span]:
        """In any letter case, and with any particle joined to it."""
        small, rules = self.morphology.lower(form), self.morphology
        if rules.before or rules.after:
            pattern = rf"(?<!\w)(?:{rules.before})({re.escape(plain(small))})(?={rules.after}(?!\w))"
            return [one.span(1) for one in re.finditer(pattern, self.small.text)]
        return [span for one in {small, small.replace("ß", "ss")} for span in self.small.places(one)]

    def _may_be(self, word: str, base: str) -> bool:
        """A quick look, which most words fail."""
        return word[0].lower() == base[0].lower() or self.morphology.lower(base) in self.morphology.lemmas(
            word
        )

    def inflected(self, name: str, every_word: bool) -> Iterator[Span]:
        """With its last word in another form, or any of them."""
        name = plain(name)
        bases, rules = list(WORD.finditer(name)), self.morphology
        if not bases or bases[0].start() or bases[-1].end() < len(name):
            return
        gaps = WORD.split(name)
        for at in range(len(self.words) - len(bases) + 1):
            if not self._may_be(self.words[at][0], bases[0][0]):
                continue
            words = self.words[at : at + len(bases)]
            fits = (
                rules.is_form(word[0], base[0])
                if every_word or base is bases[-1]
                else rules.lower(word[0]) == rules.lower(base[0])
                for word, base in zip(words, bases, strict=True)
            )
            start, end = words[0].start(), words[-1].end()
            if all(fits) and WORD.split(self.text[start:end]) == gaps and self.small.place(start, end):
                yield start, end

    def in_compounds(self, name: str, anywhere: bool) -> Iterator[Span]:
        """As the first part of a longer word, or as any part."""
        rules = self.morphology
        for word in self.words if name.isalpha() and not name.isupper() else ():
            if rules.is_compound_of(word[0], name):
                start = word.start() + rules.lower(word[0]).index(rules.lower(name))
                if anywhere or start == word.start():
                    yield start, start + len(name)

    def by_stem(self, name: str) -> Iterator[Span]:
        """The words that start like it, and that the lexicon does not know as others."""
        for span in Searched(self.text, self.language).places_of_stem(name):
            if not self.morphology.lemmas(self.text[slice(*span)].rpartition(" ")[2]):
                yield span

    def has_case_of(self, span: Span, name: str) -> bool:
        """A name keeps its capitals. A word gains one at a start and in a heading, and a phrase as a label."""
        written, rules = self.text[slice(*span)], self.morphology
        words, bases = WORD.findall(written), WORD.findall(plain(name))
        if written.isupper() and not name.isupper():
            return len(written) > _LONGEST_ACRONYM or self._is_among_capitals(span)
        if len(words) != len(bases):
            return True  # A segmenter has cut it.
        for at, (word, base) in enumerate(zip(words, bases, strict=True)):
            if (word[0].isupper(), word[1:2].isupper()) == (base[0].isupper(), base[1:2].isupper()):
                continue
            has_gained = word.startswith(rules.capitalized(base[:2]))
            if not (
                (len(bases) > 1 and self.language.is_function_word(base))
                or (has_gained and (self.is_heading or (not at and (len(bases) > 1 or self.opens(span[0])))))
            ):
                return False
        return True


def _parted(raw: str) -> str:
    """With no letter in the likes of %s and \\n, which would join the next word. No offset moves."""
    for start, end in placeholders(raw) if "%" in raw or "\\" in raw else ():
        if BREAK.fullmatch(raw, start, end) or (raw[start] == "%" and raw[end : end + 1].isalpha()):
            raw = raw[:start] + "%" * (end - start) + raw[end:]
    return raw


def holds(name: str, text: str) -> bool:
    """Whether any trace of it is there: its words in any order, letter case or ending, and inside other words too.

    That is no mention. It gives a text the benefit of the doubt, and costs next to nothing.
    """
    small, words = plain(text).lower(), re.findall(r"\w+", plain(name).lower())
    return all(_ENDING.sub("", word) in small for word in words)
