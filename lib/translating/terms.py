"""Bringing a glossary's terms into a sentence whose plain translation misses them.

The steps are those of docs/translate.md. Each is taken only for the terms that are still missed, and a result
that costs the rest of the sentence is refused.
"""

import html
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from itertools import islice, product

from entaug.lib.entries import Entry
from entaug.lib.glossary import fitting
from entaug.lib.glossary.lengths import size
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.terms import Use
from entaug.lib.models.decoding import Request
from entaug.lib.text.marks import LOST_LETTER
from entaug.lib.text.placeholders import MARKUP, blanked, broken
from entaug.lib.text.view import Span
from entaug.lib.translating.lossless import sound_drafts
from entaug.lib.translating.masking import STYLES, Masked, StandIn
from entaug.lib.translating.placing import Placer
from entaug.lib.translating.steps import Work, together

Choice = Mapping[str, Entry]  # The translation that each missed name is to get.
_MOST_CHOICES = 6
_LEAST_SHARE = 0.7  # Of the rest of the plain translation, that another must keep.
_SLACK = 5  # In letters, as of an article and a preposition.
_MOST_COPIED = 2  # Further words of the source that it may leave untranslated.
_LEAD_OF_A_TERM = 3.0  # In nats.
_SLOT = 0x100000  # A private character holds each stand-in's place, until its form is chosen.
_WORD = re.compile(r"[^\W\d_]+")


class Terms:
    """For one sentence."""

    def __init__(self, plain: str, uses: Sequence[Use], placer: Placer, is_in_markup: bool) -> None:
        self._plain, self._uses, self._placer = plain, uses, placer
        self._source, self._matcher, self._letters = placer.source, placer.matcher, placer.letters
        self._found = cache(partial(self._matcher.translations, uses))
        self._is_in_markup = is_in_markup

    def translate(self) -> Work[str]:
        """Of several translations, the model picks the one whose sentence it finds likeliest."""
        options = {use.name: use.entries for use in self.missed(self._plain)}
        choices = (dict(zip(options, own, strict=True)) for own in product(*options.values()))
        texts = yield from together(map(self._with, islice(choices, _MOST_CHOICES)))
        return (yield from self._placer.ranked(self.fewest_missed(texts)))[0]

    def if_it_fits(self, taken: Sequence[Span]) -> Work[str]:
        """For one term that nobody has asked for. It replaces the model's word, if the model finds it likely there.

        Where it does not, the source's word has another sense in this sentence. `taken` are places to leave alone.
        """
        (use,), plain = self._uses, self._plain
        if not (span := (yield from self._placer.place_of(use, plain, taken))):
            return plain
        text = self._better(plain, [(yield from self._placer.fitted(plain, span, use, use.entries[0]))])
        if text == plain or (yield from self._placer.ranked([text, plain], _LEAD_OF_A_TERM))[0] == plain:
            return plain
        return (yield from self._finished(text, {use.name: use.entries[0]}))

    def _taken(self, text: str) -> list[Span]:
        return [one[:2] for one in self._found(text) if one]

    def missed(self, text: str) -> list[Use]:
        return [use for use, place in zip(self._uses, self._found(text), strict=True) if not place]

    def fewest_missed(self, texts: Sequence[str]) -> list[str]:
        missed = {text: len(self.missed(text)) for text in texts}
        return [text for text, count in missed.items() if count == min(missed.values())]

    def _with(self, choice: Choice) -> Work[str]:
        if label := self.as_a_label(choice):
            return (yield from self._finished(label, choice))
        best = yield from self._told(choice)
        if self.missed(best) and (switched := self._masked(choice)).text != self._masked({}).text:
            best = yield from self._drafted(best, switched, choice)
        best = yield from self._edited(best, choice)
        if any(map(self._needs_the_plain_frame, self.missed(self._plain))):
            edited = yield from self._edited(self._plain, choice)
            best = (yield from self._placer.ranked(self.fewest_missed([best, edited])))[0]
        return (yield from self._finished((yield from self._coded(best, choice)), choice))

    def as_a_label(self, choice: Choice) -> str:
        """A sentence that is nothing but terms needs no model."""
        text, rest, done = "", "", 0
        for use in self._uses:
            if use.is_inflected:
                return ""
            gap, entry = self._source[done : use.start], choice.get(use.name, use.entries[0])
            text, rest, done = text + gap + self._cased(use, entry.target), rest + gap, use.end
            if use is not self._uses[0] and not gap.strip(" -"):
                return ""  # Two in a row make a phrase.
        if any(map(str.isalnum, blanked(rest + self._source[done:]))):
            return ""
        return self._better(self._plain, [text + self._source[done:]])

    def _told(self, choice: Choice) -> Work[str]:
        if not self._placer.decoder.reads_terms:
            return self._plain
        told = {use.name: choice.get(use.name, use.entries[0]).target for use in self._uses}
        return (yield from self._drafted(self._plain, self._masked({}), choice, tuple(told.items())))

    def _needs_the_plain_frame(self, use: Use) -> bool:
        """Written into the source, a plural turns singular, and a verb keeps the source's word order."""
        is_verb = use.is_word and morphology(self._matcher.target).may_be_verb(use.entries[0].target)
        return is_verb or use.is_inflected

    def _edited(self, text: str, choice: Choice) -> Work[str]:
        """With each missed word in the place of the one that the model chose."""
        for use in self.missed(text):
            is_word = use.is_word or (use.is_inflected and " " not in use.name)
            if is_word and (span := (yield from self._placer.place_of(use, text, self._taken(text)))):
                fitted = yield from self._placer.fitted(text, span, use, choice.get(use.name, use.entries[0]))
                text = self._better(text, [fitted])
        return text

    def _coded(self, best: str, choice: Choice) -> Work[str]:
        coded: set[str] = set()
        for style in range(STYLES):
            if missed := self.missed(best):  # Also a name that was right at first, and has gone wrong since.
                coded |= {use.name for use in missed}
                choice = {use.name: use.entries[0] for use in missed} | dict(choice)
                best = yield from self._drafted(best, self._masked(choice, coded, style), choice)
        return best

    def _finished(self, text: str, choice: Choice) -> Work[str]:
        """Each new term is joined to its neighbours as the language wants, and escaped where it stands in markup."""
        for at, use in enumerate(self._uses):
            if use.name in choice and (found := self._found(text)[at]) and not self.as_a_label(choice):
                text = self._better_or_as_good(text, (yield from self._placer.continued(text, found.end)))
            if use.name in choice and (found := self._found(text)[at]):
                joined = yield from self._placer.compounded(text, found[:2], use)
                before, name, after = text[: found.start], text[found.start : found.end], text[found.end :]
                name = (
                    html.escape(name, quote=False)
                    if self._is_in_markup and name in found.entry.target
                    else name
                )
                if joined == text:
                    is_fixed = self._matcher.is_title(use)
                    joined = (
                        before + name if is_fixed else self._matcher.target.contracted(before, name)
                    ) + after
                text = self.fewest_missed([joined, text])[0]
        return text

    def _masked(self, choice: Choice, coded: Collection[str] = (), style: int = 0) -> Masked:
        own = [
            self._stand_in(at, choice[use.name], use.name in coded)
            for at, use in enumerate(self._uses)
            if use.name in choice
            and not MARKUP.search(self._source, use.start, use.end)  # A tag inside it must stay.
        ]
        return Masked(self._source, self._letters, style, own)

    def _stand_in(self, at: int, entry: Entry, is_coded: bool) -> StandIn:
        use, shown = self._uses[at], self._letters.copyable(entry.target)
        # A model that lacks the target's script could only copy a transliteration.
        if is_coded or 2 * sum(one not in shown for one in entry.target) > len(entry.target):
            return StandIn(use.start, use.end, "", chr(_SLOT + at))
        if not self._matcher.article(use, entry):
            return StandIn(use.start, use.end, self._cased(use, shown), "")
        last = re.search(r"(\w+) $", self._source[: use.start])  # The entry's article replaces the source's.
        start = last.start() if last and self._matcher.source.is_article(last[1]) else use.start
        initial = shown[0].upper() if self._source[start].isupper() else shown[0].lower()
        return StandIn(start, use.end, initial + shown[1:], "")

    def _cased(self, use: Use, text: str) -> str:
        has_gained = use.name.islower() and self._source[use.start].isupper()
        return morphology(self._matcher.target).capitalized(text) if has_gained else text

    def _drafted(
        self, best: str, masked: Masked, choice: Choice, told: tuple[tuple[str, str], ...] = ()
    ) -> Work[str]:
        """Of the model's drafts, one that lets each name stand as the glossary spells it goes first."""
        if not self._placer.decoder.takes(masked.text):
            return best
        (drafts,) = yield [Request(masked.text, told)]
        coded = {
            chr(_SLOT + at): use for at, use in enumerate(self._uses) if chr(_SLOT + at) in masked.finals
        }
        results = []
        for _, text in (yield from sound_drafts(masked, drafts)):
            for slot, use in coded.items():
                start = text.index(slot)
                text = yield from self._placer.fitted(text, (start, start + 1), use, choice[use.name])
            if self._better(best, [text := self._respelt(text, choice)]) != best:
                results.append(text if coded else (yield from self._refitted(text, choice)))
                if self._is_as_given(results[-1], choice):
                    return results[-1]
        return self._better(best, results)

    def _is_as_given(self, text: str, choice: Choice) -> bool:
        found = list(zip(self._uses, self._found(text), strict=True))
        names = (
            (use, one) for use, one in found if use.name in choice and not (use.is_word or use.is_inflected)
        )
        spelt = (one and self._matcher.translation(use, one.entry)[1:] in text for use, one in names)
        return all(one for _, one in found) and all(spelt)

    def _respelt(self, text: str, choice: Choice) -> str:
        for use in self.missed(text):
            name = self._matcher.translation(use, choice.get(use.name, use.entries[0]))
            if span := fitting.respelt(name, blanked(text), use.is_word, self._taken(text)):
                text = next(iter(fitting.placed(text, span, [name], self._matcher.target, with_leads=False)))
        return text

    def _refitted(self, text: str, choice: Choice) -> Work[str]:
        for at, use in enumerate(self._uses):
            found = self._found(text)[at]
            if found and use.name in choice and fitting.may_not_fit(text, found, use, self._matcher):
                fitted = yield from self._placer.fitted(text, found[:2], use, found.entry, is_there=True)
                text = self.fewest_missed([fitted, text])[0]
        return text

    def _better(self, best: str, texts: Sequence[str]) -> str:
        return self.fewest_missed([best, *filter(self._keeps_the_rest, texts)])[0]

    def _better_or_as_good(self, text: str, other: str) -> str:
        return self.fewest_missed([other, text])[0] if other != text and self._keeps_the_rest(other) else text

    def _keeps_the_rest(self, text: str) -> bool:
        """No placeholder, letter or clause is lost, no term is there twice, and the source is not merely copied."""
        plain, source, uses = self._plain, self._source, self._uses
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
        return sum(map(bool, self._matcher.translations([*self._uses] * 2, text))) - len(self._taken(text))
