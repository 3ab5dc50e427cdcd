"""Bringing a glossary's terms into a sentence whose plain translation misses them.

Each way is tried only for what the one before left, and a result that costs the rest of the sentence is refused.

1. A language model is told the terms in its prompt.
2. The translation is written into the source, for the model to copy, inflect, and build the sentence around.
3. A place is made for it: that of a stand-in, or of the word that the model chose instead. The model then scores
   each form of the term there, with each article.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import islice, product
from os.path import commonprefix

from entaug.lib.entries import Entry
from entaug.lib.glossary import fitting
from entaug.lib.glossary.checking import size
from entaug.lib.glossary.matching import TermMatcher, Use
from entaug.lib.languages.morphology import morphology
from entaug.lib.models.decoding import Decoder, Request
from entaug.lib.text.placeholders import blanked, broken
from entaug.lib.text.view import Span
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.lossless import sound_drafts
from entaug.lib.translating.masking import STYLES, Masked, StandIn
from entaug.lib.translating.steps import Work, together

Choice = Mapping[str, Entry]  # The translation that each missed name is to get.
_MOST_CHOICES = 6
_BEST_FORMS = 3  # Those that are tried with each article.
_LEAST_SHARE = 0.7  # Of the rest of the plain translation, that another must keep.
_LEAST_GAIN = 2.0  # In nats: how much likelier a source word makes its own translation.
_LEAD = 2.0  # In nats: by how much another form must beat the one that the model wrote.
_WORDS_AFTER = 4  # That are scored, past the last one in which some sentences differ.
_SLOT = 0xE000  # A private character holds each stand-in's place, until its form is chosen.
_WORD = re.compile(r"[^\W\d_]+")
_CORE = re.compile(r"(?:\W*\w{1,2}['’])?\W*(\w.*\w|\w)")  # Of a word: without marks, or an elided article.


class Terms:
    """For one sentence."""

    def __init__(
        self,
        source: str,
        plain: str,
        uses: Sequence[Use],
        matcher: TermMatcher,
        decoder: Decoder,
        letters: Letters,
    ) -> None:
        self._source, self._plain, self._uses = source, plain, uses
        self._matcher, self._decoder, self._letters = matcher, decoder, letters
        self._target = matcher.target

    def translate(self) -> Work[str]:
        """Of several translations, the model picks the one whose sentence it finds likeliest."""
        options = {use.name: use.entries for use in self._missed(self._plain)}
        choices = (dict(zip(options, own, strict=True)) for own in product(*options.values()))
        texts = yield from together(map(self._with, islice(choices, _MOST_CHOICES)))
        return (yield from self._likeliest(self._fewest_missed(texts)))

    def _missed(self, text: str) -> list[Use]:
        found = self._matcher.translations(self._uses, text)
        return [use for use, place in zip(self._uses, found, strict=True) if not place]

    def _fewest_missed(self, texts: Sequence[str]) -> list[str]:
        missed = {text: len(self._missed(text)) for text in texts}
        return [text for text, count in missed.items() if count == min(missed.values())]

    def _likeliest(self, texts: Sequence[str], lead: float = 0) -> Work[str]:
        return (yield from self._ranked(texts, lead))[0]

    def _ranked(self, texts: Sequence[str], lead: float = 0) -> Work[list[str]]:
        """By the source as it was, where the model has no term to copy. The first starts with a `lead`."""
        if len(texts) < 2:
            return list(texts)
        shared = commonprefix([text[::-1] for text in texts])[::-1]
        unread = len("".join(shared.split(" ", _WORDS_AFTER + 1)[_WORDS_AFTER + 1 :]))
        starts = (self._letters.copyable(text[: len(text) - unread].rstrip()) for text in texts)
        scores = yield [Request(self._source, target=start) for start in starts]
        totals = {
            text: sum(own.logs[:-1] if unread else own.logs) for text, own in zip(texts, scores, strict=True)
        }
        return sorted(totals, key=lambda text: -totals[text] - lead * (text == texts[0]))

    def _with(self, choice: Choice) -> Work[str]:
        best = self._plain
        if self._decoder.reads_terms:
            told = tuple((use.name, choice.get(use.name, use.entries[0]).target) for use in self._uses)
            best = yield from self._drafted(
                best, Masked(self._source, self._letters), choice, tuple(dict.fromkeys(told))
            )
        switched = self._masked(choice, ())
        if self._missed(best) and switched.text != Masked(self._source, self._letters).text:
            best = yield from self._drafted(best, switched, choice)
        # A name that was right in the plain translation may have gone wrong since.
        choice = {**{use.name: use.entries[0] for use in self._missed(best)}, **choice}
        for use in self._missed(best):
            if use.is_word and (span := (yield from self._place_of(use, best))):
                text = yield from self._fitted(best, span, use, choice[use.name])
                best = self._better(best, [text])
        coded: set[str] = set()
        for style in range(STYLES):
            if missed := self._missed(best):
                coded |= {use.name for use in missed}
                choice = {**{use.name: use.entries[0] for use in missed}, **choice}
                best = yield from self._drafted(best, self._masked(choice, coded, style), choice)
        return best

    def _masked(self, choice: Choice, coded: Collection[str], style: int = 0) -> Masked:
        swaps = [
            self._swap(at, choice[use.name], use.name in coded)
            for at, use in enumerate(self._uses)
            if use.name in choice
        ]
        return Masked(
            self._source,
            self._letters,
            style,
            [one for one in swaps if "<" not in self._source[one.start : one.end]],
        )

    def _swap(self, at: int, entry: Entry, is_coded: bool) -> StandIn:
        use, rules = self._uses[at], morphology(self._target)
        start, shown = use.start, self._letters.copyable(entry.target)
        # A model that lacks the target's script could only copy a transliteration.
        if is_coded or 2 * sum(one not in shown for one in entry.target) > len(entry.target):
            return StandIn(start, use.end, "", chr(_SLOT + at))
        if self._matcher.article(use, entry):  # It takes the place of the source's.
            last = re.search(r"\w+ $", self._source[:start])
            start = last.start() if last and self._matcher.source.is_article(last[0].strip()) else start
            shown = rules.lower(shown[0]) + shown[1:]
        is_first = self._source[start].isupper() and (use.is_word or start < use.start)
        return StandIn(start, use.end, rules.capitalized(shown) if is_first else shown, "")

    def _drafted(
        self, best: str, masked: Masked, choice: Choice, told: tuple[tuple[str, str], ...] = ()
    ) -> Work[str]:
        if not self._decoder.takes(masked.text):
            return best
        (drafts,) = yield [Request(masked.text, told)]
        is_coded = any(chr(_SLOT + at) in masked.finals for at in range(len(self._uses)))
        results = []
        for _, text in (yield from sound_drafts(masked, drafts)):
            for at, use in enumerate(self._uses):
                if chr(_SLOT + at) in masked.finals:
                    start = text.index(chr(_SLOT + at))
                    text = yield from self._fitted(text, (start, start + 1), use, choice[use.name])
            if self._better(best, [text := self._respelt(text, choice)]) != best:
                results.append(text if is_coded else (yield from self._refitted(text, choice)))
                if self._is_as_given(results[-1], choice):
                    return results[-1]
        return self._better(best, results)

    def _is_as_given(self, text: str, choice: Choice) -> bool:
        """Of the model's drafts, one that lets each name stand as the glossary spells it goes first."""
        return all(
            found
            and (
                use.is_word
                or use.is_inflected
                or use.name not in choice
                or self._matcher.translation(use, found.entry)[1:] in text
            )
            for use, found in zip(self._uses, self._matcher.translations(self._uses, text), strict=True)
        )

    def _respelt(self, text: str, choice: Choice) -> str:
        for use in self._missed(text):
            taken = [one[:2] for one in self._matcher.translations(self._uses, text) if one]
            name = self._matcher.translation(use, choice.get(use.name, use.entries[0]))
            if span := fitting.respelt(name, blanked(text), use.is_word, taken):
                text = next(iter(fitting.placed(text, span, [name], self._target, with_leads=False)))
        return text

    def _refitted(self, text: str, choice: Choice) -> Work[str]:
        for at, use in enumerate(self._uses):
            found = self._matcher.translations(self._uses, text)[at]
            if found and use.name in choice and fitting.may_not_fit(text, found, use, self._matcher):
                fitted = yield from self._fitted(text, found[:2], use, found.entry, is_there=True)
                text = self._fewest_missed([fitted, text])[0]
        return text

    def _fitted(self, text: str, span: Span, use: Use, entry: Entry, is_there: bool = False) -> Work[str]:
        forms = fitting.forms(use, entry, self._matcher)
        written = [text[slice(*span)]] if is_there and len(forms) > 1 else []
        if len(forms) > _BEST_FORMS:
            alone = fitting.placed(text, span, forms, self._target, with_leads=False)
            ranked = yield from self._ranked(list(alone))
            forms = [forms[0], *(alone[one][1] for one in ranked[: _BEST_FORMS - 1])]
        is_noun = not (use.is_word and self._target.code == "de" and forms[0].islower())
        texts = list(
            fitting.placed(
                text, span, [*written, *forms], self._target, is_noun, self._matcher.article(use, entry)
            )
        )
        return (yield from self._likeliest(texts, _LEAD if texts[0] == text else 0))

    def _place_of(self, use: Use, text: str) -> Work[Span | None]:
        """The words that translate a term are those that grow unlikely when the source lacks it."""
        words = list(re.finditer(r"\S+", text))
        if not self._target.spaced:
            return None
        without = f"{self._source[: use.start]}X{self._source[use.end :]}"
        whole, less = yield [
            Request(one, target=self._letters.copyable(text)) for one in (self._source, without)
        ]
        gains = [0.0] * len(words)
        for count, (one, other) in enumerate(zip(whole.logs[:-1], less.logs, strict=False), 1):
            gains[min(len(self._decoder.text_of(whole.tokens[:count]).split()), len(words)) - 1] += (
                one - other
            )
        taken = [one for one in self._matcher.translations(self._uses, text) if one]
        for at, word in enumerate(words):
            is_taken = any(one.start < word.end() and word.start() < one.end for one in taken)
            if (
                is_taken
                or not _WORD.search(word[0])
                or blanked(word[0]) != word[0]
                or self._target.is_function_word(word[0])
            ):
                gains[at] = 0
        first = last = max(range(len(words)), key=gains.__getitem__)
        if (most := gains[first]) < _LEAST_GAIN:
            return None
        for _ in use.name.split()[1:]:
            if first and gains[first - 1] > max(_LEAST_GAIN, most / 4):
                first -= 1
            elif last + 1 < len(words) and gains[last + 1] > max(_LEAST_GAIN, most / 4):
                last += 1
        core = _CORE.match(text, words[first].start(), words[last].end())
        return core.span(1) if core else None

    def _better(self, best: str, texts: Sequence[str]) -> str:
        return self._fewest_missed([best, *filter(self._keeps_the_rest, texts)])[0]

    def _keeps_the_rest(self, text: str) -> bool:
        """No placeholder or clause is lost, no term is there twice, and the source is not merely copied."""
        plain, source = self._plain, self._source
        doubled = [*self._uses, *self._uses]
        spare, spare_before = (
            sum(map(bool, self._matcher.translations(doubled, one)[len(self._uses) :]))
            for one in (text, plain)
        )
        names = sum(size(source[use.start : use.end]) for use in self._uses)
        targets = sum(min(size(entry.target) for entry in use.entries) for use in self._uses)
        own = {word for use in self._uses for entry in use.entries for word in _WORD.findall(entry.target)}
        copied = {word for word in _WORD.findall(source) if word.islower()} & {*_WORD.findall(text)} - {
            *_WORD.findall(plain)
        } - own
        return (
            not broken(source, text)
            and spare <= spare_before
            and size(text) - targets >= _LEAST_SHARE * min(size(plain) - names, size(source) - names) - 5
            and len(copied) < 3
        )
