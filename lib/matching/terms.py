"""Where a glossary's entries stand in a source, and their translations in a target.

Translating and evaluating both ask here, so they agree on what a miss is.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import ahocorasick_rs

from entaug.lib.entries import LOC, ORG, PER, TERM, Entry
from entaug.lib.languages import language
from entaug.lib.languages.language import Language, Span, opens_sentence
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.exact import Searched, Taken, listed_forms, spellings
from entaug.lib.text.access_keys import access_key
from entaug.lib.text.placeholders import MARKUP, blanked, placeholders
from entaug.lib.text.sentences import BREAK
from entaug.lib.text.view import View, folded, plain

_WORD = re.compile(r"[^\W_]+")
_LAST_WORD = re.compile(r"\b(\w+'?) ?$")
# Where a text of its own starts within a line: after a break, in a table's cell, at a step of a menu's path.
_START = re.compile(rf"(?:{BREAK.pattern}|^|[|→›▸]|(?: |-|=)(?:>|&gt;|»)(?= ))[^\w<\\]*")
_MARKED = re.compile(r"\b[^\W_]*+[&_]\w+|&\w+")
_DECIMAL = re.compile(r"\d[.,]\d")
_PEOPLE_AND_PLACES = {PER.lower(), LOC.lower(), "person", "place", "location"}
_LONGEST_ACRONYM = 4  # In capitals, so short a word is another one: WHO, IT.
_NEAR = 12  # In characters.


class Use(NamedTuple):
    """A source name in a sentence."""

    start: int
    end: int
    entries: tuple[Entry, ...]  # One for each of its translations.
    is_inflected: bool = False
    has_article: bool = False  # One that belongs to the sentence, as in "the Hague" and not in "The Trial".

    @property
    def name(self) -> str:
        return self.entries[0].source

    @property
    def wanted(self) -> str:
        """For a message."""
        return f"{self.name} → {' | '.join(entry.target for entry in self.entries)}"

    @property
    def is_word(self) -> bool:
        """Whether it is a common word or phrase, whose translation inflects freely."""
        return self.name.islower() or all(
            one.target.islower() and one.target.isalpha() for one in self.entries
        )


class Found(NamedTuple):
    """A translation in a sentence."""

    start: int
    end: int
    entry: Entry


class _Text:
    """A sentence, made ready for searches in any letter case. Spans are in its view.

    An access key is hidden, unless it is in one of the `marked` words, which are the glossary's own.
    """

    def __init__(self, raw: str, language: Language, marked: Collection[str] = ()) -> None:
        self._raw = raw
        self.view, self.language, self.morphology = View(_parted(raw)), language, morphology(language)
        key = access_key(self.view.text, language.code) if access_key(raw, language.code) else None
        if key and not any(word in marked for word in _MARKED.findall(self.view.text)):
            self.view.hide(key.start, key.end)
        self.text = folded(self.view.text)
        self.small = Searched(self.morphology.lower(self.text), language)

    @cached_property
    def words(self) -> list[re.Match[str]]:
        return list(_WORD.finditer(self.text)) if self.language.spaced else []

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
        near = _WORD.findall(self.text, max(span[0] - _NEAR, 0), span[1] + _NEAR)
        return sum(word[1:].isupper() for word in near) > 2 or self._is_in_capitals

    def opens(self, start: int) -> bool:
        before = self.text[:start].rstrip(" \"“„‘'«»([*•")
        return (
            opens_sentence(self.text, start)
            or not _WORD.search(before)
            or before[-1] in ":….!?"
            or self.text[start - 1] in '"“„«'
            or start in self._starts
        )

    def has_article(self, start: int) -> bool:
        before, first = _LAST_WORD.search(self.text, max(start - 9, 0), start), _WORD.match(self.text, start)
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
        bases, rules = list(_WORD.finditer(name)), self.morphology
        if not bases or bases[0].start() or bases[-1].end() < len(name):
            return
        gaps = _WORD.split(name)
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
            if all(fits) and _WORD.split(self.text[start:end]) == gaps and self.small.place(start, end):
                yield start, end

    def has_case_of(self, span: Span, name: str) -> bool:
        """A name keeps its capitals. A word gains one at a start and in a heading, and a phrase as a label."""
        written, rules = self.text[slice(*span)], self.morphology
        words, bases = _WORD.findall(written), _WORD.findall(plain(name))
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


class TermMatcher:
    """`is_given` is for terms that come with their sentence, which are known to stand there in some form."""

    def __init__(
        self, entries: Iterable[Entry], source: Language, target: Language, is_given: bool = False
    ) -> None:
        self.source, self.target, self._is_given = source, target, is_given
        self._entries: dict[str, tuple[Entry, ...]] = defaultdict(tuple)
        for entry in entries:
            self._entries[plain(entry.source)] += (entry,)
        names = (name for own in self._entries.values() for entry in own for name in entry[:2])
        self._marked = {
            word for name in names if "&" in name or "_" in name for word in _MARKED.findall(name)
        }
        # Working out the forms of every name would take minutes, so a cheap trace finds those worth trying.
        by_trace: dict[str, list[str]] = defaultdict(list)
        for name, own in self._entries.items():
            for form in (name, *(form for entry in own if entry.forms for form in self.listed(entry, 0))):
                by_trace[max(self._traces(form), key=len)].append(name)
        self._by_trace = list(by_trace.values())
        self._search = ahocorasick_rs.AhoCorasick(list(by_trace)).find_matches_as_indexes

    def _traces(self, name: str) -> list[str]:
        """The start of each word, which any form of it has too."""
        rules = morphology(self.source)
        small = rules.lower(name).replace("ё", "е").replace("ß", "ss")
        if not self.source.spaced:
            small = spellings(small, self.source)[-1]
        words = _WORD.findall(small) or [small or " "]
        if not self.source.spaced or rules.before or rules.after:
            return words
        return [f" {word[: max(2, len(word) - 3)] if self.source.inflects else word}" for word in words]

    def listed(self, entry: Entry, side: int) -> list[str]:
        sides = listed_forms(entry.forms, entry.source, entry.target, (self.source, self.target))
        return [form.text for form in sides[side]]

    def _candidates(self, text: _Text) -> Iterable[str]:
        if self._is_given or not self._entries:
            return self._entries
        lemmas = (lemma for word in text.words for lemma in text.morphology.lemmas(word[0]))
        traces = " ".join(["", *_WORD.findall(text.small.searchable), *lemmas, text.small.searchable])
        traces = traces.replace("ё", "е").replace("ß", "ss")
        names = {name for index, _, _ in self._search(traces, True) for name in self._by_trace[index]}
        return [
            name
            for name in sorted(names)
            if all(one in traces for one in self._traces(name))
            or any(one.forms for one in self._entries[name])
        ]

    def uses(self, source: str) -> list[Use]:
        """In order. Of names that overlap, the longest counts. None is inside a placeholder."""
        text = _Text(source, self.source, self._marked)
        found = [
            Use(*text.view.raw_span(*span), self._entries[name], is_inflected, text.has_article(span[0]))
            for name in self._candidates(text)
            for span, is_inflected in self._places_of_source(name, text)
            if text.stands_alone(span)
        ]
        if not found:
            return []
        hidden = placeholders(source)
        found.sort(
            key=lambda use: (use.start - use.end, use.is_inflected, use.name != source[use.start : use.end])
        )
        kept, taken = [], Taken(len(source))
        for use in found:
            is_hidden = any(
                start <= use.start and use.end <= end and (start, end) != use[:2] for start, end in hidden
            )
            if not is_hidden and taken.is_free(use.start, use.end):
                taken.take(use.start, use.end)
                kept.append(use)
        return sorted(kept)

    def _places_of_source(self, name: str, text: _Text) -> list[tuple[Span, bool]]:
        entries, rules = self._entries[name], text.morphology
        forms = [*(form for entry in entries for form in self.listed(entry, 0)), *self.source.forms(name)]
        places = [(span, form) for form in (name, *forms) for span in text.as_written(form)]
        found = [(span, False) for span, form in places if text.has_case_of(span, form)]
        is_person_or_place = any(entry.tag.lower() in _PEOPLE_AND_PLACES for entry in entries)
        may_be_verb = self._is_given or any(
            morphology(self.target).may_be_verb(entry.target) for entry in entries
        )
        for span in (
            text.inflected(name, name.islower()) if self.source.inflects or not is_person_or_place else ()
        ):
            pairs = zip(_WORD.findall(text.text[slice(*span)]), _WORD.findall(name), strict=False)
            changed = [word for word, base in pairs if rules.lower(word) != rules.lower(base)]
            # Williams is no plural of William, but Lancers is one of Lancer.
            is_plural = all(map(rules.is_noun_form, changed)) and (
                name.islower()
                or name.isupper()
                or self.source.inflects
                or entries[0].tag
                or all(map(rules.is_common, changed))
            )
            if changed and (is_plural or (may_be_verb and name.islower())) and text.has_case_of(span, name):
                found.append((span, True))
        if self._is_given:
            loose = [(span, False) for span, _ in places] or [
                (span, True) for span in text.inflected(name, True)
            ]
            return found or loose
        return [one for one in found if not self._is_only_a_word(one[0], name, text)]

    def _is_only_a_word(self, span: Span, name: str, text: _Text) -> bool:
        """At a sentence's start a capital tells nothing: "Will you come?" and "Will came."."""
        if not (name.isalpha() and text.morphology.is_common(name)):
            return False
        if name.isupper():  # Nor does it where all are capitals: "CONTACT US".
            return text.text.isupper() and len(text.words) > 1
        return name.istitle() and text.opens(span[0]) and self.source.reads_as_a_word(text.text, *span)

    def translations(self, uses: Sequence[Use], target: str) -> list[Found | None]:
        """For each use, where the target has it. A place serves once, and the longest translation first."""
        if not uses:
            return []
        text, found = _Text(target, self.target, self._marked), dict[int, Found]()
        taken, offers = Taken(len(text.text)), dict[tuple[object, ...], Iterator[Found]]()
        for at, use in sorted(
            enumerate(uses), key=lambda one: -max(len(entry.target) for entry in one[1].entries)
        ):
            if (key := (use.name, use.is_inflected, use.has_article)) not in offers:
                offers[key] = self._places_of_target(use, text)
            if place := next((one for one in offers[key] if taken.is_free(one.start, one.end)), None):
                taken.take(place.start, place.end)
                found[at] = Found(*text.view.raw_span(place.start, place.end), place.entry)
        return [found.get(at) for at in range(len(uses))]

    def is_title(self, use: Use) -> bool:
        """Whether an article at its start is never to change: by its tag, or since the source has one too."""
        kinds = {entry.tag.lower() for entry in use.entries} - {
            "",
            TERM.lower(),
            ORG.lower(),
            *_PEOPLE_AND_PLACES,
        }
        return not use.has_article and (bool(kinds) or self.source.is_article(use.name.split()[0]))

    def article(self, use: Use, entry: Entry) -> str:
        """The entry's own, if the sentence may change it: "of the Guard" is "der Wache", by the entry "Die Wache"."""
        first, _, rest = entry.target.partition(" ")
        return first if use.has_article and rest and self.target.is_article(first) else ""

    def translation(self, use: Use, entry: Entry) -> str:
        """Without such an article."""
        return entry.target.removeprefix(self.article(use, entry)).lstrip()

    def forms(self, use: Use, entry: Entry) -> list[str]:
        """The translation, and those of its forms that the glossary lists or the grammar allows."""
        name = self.translation(use, entry)
        return list(dict.fromkeys([name, *self.listed(entry, 1), *self.target.forms(plain(name))]))

    def places(self, use: Use, target: str) -> list[Span]:
        """All that might serve one use."""
        text = _Text(target, self.target, self._marked)
        return [text.view.raw_span(one.start, one.end) for one in self._places_of_target(use, text)]

    def _places_of_target(self, use: Use, text: _Text) -> Iterator[Found]:
        """The surest first."""
        entries = sorted(use.entries, key=lambda entry: -len(entry.target))
        for entry in entries:
            own = {
                span
                for form in self.forms(use, entry)
                for span in text.as_written(form)
                if text.has_case_of(span, form)
            }
            yield from (Found(*span, entry) for span in sorted(own, key=lambda span: (span[0], -span[1])))
        for entry in entries:
            yield from (
                Found(*span, entry)
                for span in self._other_forms(use, plain(self.translation(use, entry)), text)
            )

    def _other_forms(self, use: Use, name: str, text: _Text) -> Iterator[Span]:
        rules, is_free = text.morphology, use.is_word or use.is_inflected
        if is_free or self.target.inflects:
            spans = text.inflected(name, is_free or not self.target.knows_grammar)
            # German makes a noun of any word, with a capital.
            yield from (
                span
                for span in spans
                if text.has_case_of(span, name) or (use.is_word and self.target.capitalizes_nouns)
            )
        article, _, rest = name.partition(" ")
        if rest and self.target.is_article(article):  # Declined, or in one word with a preposition: du Caire.
            spans = (span for span in text.as_written(rest) if text.has_case_of(span, rest))
            yield from (span for span in spans if text.has_article(span[0]) and not self.is_title(use))
        if name.isalpha() and not name.isupper():
            for word in text.words:
                if rules.is_compound_of(word[0], name):
                    start = word.start() + rules.lower(word[0]).index(rules.lower(name))
                    if use.is_word or start == word.start():
                        yield start, start + len(name)
        if stem := self.target.stem(name):
            for one in re.finditer(re.escape(stem), text.text):
                span = text.small.place(one.start(), Searched(text.text, self.target).end_of_form(one.end()))
                if span and not rules.lemmas(text.text[slice(*span)].rpartition(" ")[2]):
                    yield span


def matcher_of(entries: Sequence[Entry], langs: tuple[str, str]) -> TermMatcher | None:
    return TermMatcher(entries, language(langs[0]), language(langs[1])) if entries else None


def uses_in_line(
    line: str, terms: Sequence[Entry], glossary: TermMatcher | None, source: Language, target: Language
) -> tuple[TermMatcher | None, list[Use]]:
    """A line's own terms go before the glossary's. Either matcher can then find the translations of both."""
    uses = glossary.uses(line) if glossary else []
    if not terms:
        return glossary, uses
    matcher = TermMatcher(terms, source, target, is_given=True)
    own = matcher.uses(line)
    others = (use for use in uses if not any(one.start < use.end and use.start < one.end for one in own))
    return matcher, sorted([*own, *others])
