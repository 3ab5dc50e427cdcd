"""The ways to bring a glossary's terms into a sentence, in the order in which they are tried."""

import re
from collections.abc import Callable, Collection, Mapping

from entaug.lib.entries import Entry
from entaug.lib.glossary import fitting
from entaug.lib.languages.morphology import morphology
from entaug.lib.matching.terms import Use
from entaug.lib.models.decoding import Request
from entaug.lib.text.placeholders import MARKUP, blanked
from entaug.lib.text.view import without_escapes
from entaug.lib.translating.judge import TermJudge
from entaug.lib.translating.lossless import sound_drafts
from entaug.lib.translating.masking import Masked, StandIn
from entaug.lib.translating.placing import Placer
from entaug.lib.translating.steps import Work

Choice = Mapping[str, Entry]  # The translation that each missed name is to get.
_SLOT = 0x100000  # A private character holds each stand-in's place, until its form is chosen.


class Drafter:
    """For one sentence and one choice. A strategy is given the best text so far, and returns it or a rival."""

    def __init__(self, placer: Placer, judge: TermJudge, choice: Choice) -> None:
        self._placer, self._judge, self._choice = placer, judge, choice
        self._source, self._matcher, self._letters = placer.source, placer.matcher, placer.letters
        self._uses = judge.uses

    def prompted(self, best: str) -> Work[str]:
        """A language model is told the terms."""
        if not self._placer.decoder.reads_terms:
            return best
        told = tuple({use.name: self._entry(use).target for use in self._uses}.items())
        return (yield from self._drafted(best, Masked(self._source, self._letters), told))

    def written(self, best: str) -> Work[str]:
        """The translations stand in the source, and the model builds the sentence around them."""
        masked = self._with_stand_ins()
        if not self._judge.missed(best) or masked.text == Masked(self._source, self._letters).text:
            return best
        return (yield from self._drafted(best, masked))

    def replaced(self, best: str) -> Work[str]:
        """In the plain translation, each missed word takes the place of the one that the model chose."""
        text = self._judge.plain
        if not (self._judge.missed(best) or any(map(self._needs_the_plain_frame, self._judge.missed(text)))):
            return best
        for use in self._judge.missed(text):
            is_word = use.is_word or (use.is_inflected and " " not in use.name)
            if is_word and (span := (yield from self._placer.place_of(use, text, self._judge.taken(text)))):
                fitted = yield from self._placer.fitted(text, span, use, self._entry(use))
                text = self._judge.better(text, [fitted])
        return text

    def masked(self, best: str) -> Work[str]:
        """A code holds the place of each name that is still missed, or that has gone wrong since."""
        if not (missed := {use.name for use in self._judge.missed(best)}):
            return best
        return (yield from self._drafted(best, self._with_stand_ins(missed)))

    def as_a_label(self) -> str:
        """A sentence that is nothing but terms needs no model."""
        text, rest, done = "", "", 0
        for use in self._uses:
            if use.is_inflected:
                return ""
            gap, target = self._source[done : use.start], without_escapes(self._entry(use).target)
            text, rest, done = text + gap + self._cased(use, target), rest + gap, use.end
            if use is not self._uses[0] and not gap.strip(" -"):
                return ""  # Two in a row make a phrase.
        if any(map(str.isalnum, blanked(rest + self._source[done:]))):
            return ""
        return self._judge.better(self._judge.plain, [text + self._source[done:]])

    def _entry(self, use: Use) -> Entry:
        return self._choice.get(use.name, use.entries[0])

    def _needs_the_plain_frame(self, use: Use) -> bool:
        """Written into the source, a plural turns singular, and a verb keeps the source's word order."""
        is_verb = use.is_word and morphology(self._matcher.target).may_be_verb(use.entries[0].target)
        return is_verb or use.is_inflected

    def _with_stand_ins(self, coded: Collection[str] = ()) -> Masked:
        own = [
            self._stand_in(at, self._entry(use), use.name in coded)
            for at, use in enumerate(self._uses)
            if (use.name in self._choice or use.name in coded)
            and not MARKUP.search(self._source, use.start, use.end)  # A tag inside it must stay.
        ]
        return Masked(self._source, self._letters, swaps=own)

    def _stand_in(self, at: int, entry: Entry, is_coded: bool) -> StandIn:
        use, shown = self._uses[at], self._letters.copyable(target := without_escapes(entry.target))
        # A model that lacks the target's script could only copy a transliteration.
        if is_coded or 2 * sum(one not in shown for one in target) > len(target):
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

    def _drafted(self, best: str, masked: Masked, told: tuple[tuple[str, str], ...] = ()) -> Work[str]:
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
                text = yield from self._placer.fitted(text, (start, start + 1), use, self._entry(use))
            if self._judge.better(best, [text := self._respelt(text)]) != best:
                results.append(text if coded else (yield from self._refitted(text)))
                if self._is_as_given(results[-1]):
                    return results[-1]
        return self._judge.better(best, results)

    def _is_as_given(self, text: str) -> bool:
        found = list(zip(self._uses, self._judge.found(text), strict=True))
        names = (
            (use, one)
            for use, one in found
            if use.name in self._choice and not (use.is_word or use.is_inflected)
        )
        spelt = (one and self._matcher.translation(use, one.entry)[1:] in text for use, one in names)
        return all(one for _, one in found) and all(spelt)

    def _respelt(self, text: str) -> str:
        for use in self._judge.missed(text):
            name = self._matcher.translation(use, self._entry(use))
            if span := fitting.respelt(name, blanked(text), use.is_word, self._judge.taken(text)):
                text = next(iter(fitting.placed(text, span, [name], self._matcher.target, with_leads=False)))
        return text

    def _refitted(self, text: str) -> Work[str]:
        for at, use in enumerate(self._uses):
            found = self._judge.found(text)[at]
            if found and use.name in self._choice and fitting.may_not_fit(text, found, use, self._matcher):
                fitted = yield from self._placer.fitted(text, found[:2], use, found.entry, is_there=True)
                text = self._judge.fewest_missed([fitted, text])[0]
        return text


STRATEGIES: dict[str, Callable[[Drafter, str], Work[str]]] = {
    "prompted": Drafter.prompted,
    "written": Drafter.written,
    "replaced": Drafter.replaced,
    "masked": Drafter.masked,
}
