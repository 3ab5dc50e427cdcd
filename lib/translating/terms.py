"""Bringing a glossary's terms into a sentence whose plain translation misses them.

Each strategy may offer a text. The judge keeps the one that misses the fewest, and the model settles a tie.
"""

import html
from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple

from entaug.lib.matching.terms import Use
from entaug.lib.text.view import Span, without_escapes
from entaug.lib.translating.judge import TermJudge
from entaug.lib.translating.placing import Placer
from entaug.lib.translating.steps import Work, together
from entaug.lib.translating.strategies import STRATEGIES, Choice, Drafter

LABEL, SPLIT = "label", "split"  # The strategies that come before and after those of the table.
_MOST_CHOICES = 6
_LEAD_OF_A_TERM = 3.0  # In nats.


class Won(NamedTuple):
    text: str
    strategy: str = ""  # Empty where none did better than the plain translation.


class Terms:
    """For one sentence."""

    def __init__(self, plain: str, uses: Sequence[Use], placer: Placer, is_escaped: bool) -> None:
        self._plain, self._uses, self._placer, self._matcher = plain, uses, placer, placer.matcher
        self._is_escaped = is_escaped
        self.judge = TermJudge(placer.source, plain, uses, placer.matcher)
        self.is_label = bool(Drafter(placer, self.judge, {}).as_a_label())

    def translate(self) -> Work[Won]:
        """Of several translations, the model picks the one whose sentence it finds likeliest."""
        options = {use.name: use.entries for use in self.judge.missed(self._plain)}
        choices = (dict(zip(options, own, strict=True)) for own in product(*options.values()))
        return (yield from self._best((yield from together(map(self._with, islice(choices, _MOST_CHOICES))))))

    def if_it_fits(self, taken: Sequence[Span]) -> Work[str]:
        """For one term that nobody has asked for. It replaces the model's word, if the model finds it likely there.

        Where it does not, the source's word has another sense in this sentence. `taken` are places to leave alone.
        """
        (use,), plain = self._uses, self._plain
        if not (span := (yield from self._placer.place_of(use, plain, taken))):
            return plain
        text = self.judge.better(plain, [(yield from self._placer.fitted(plain, span, use, use.entries[0]))])
        if text == plain or (yield from self._placer.ranked([text, plain], _LEAD_OF_A_TERM))[0] == plain:
            return plain
        return (yield from self._finished(text, {use.name: use.entries[0]}))

    def _with(self, choice: Choice) -> Work[Won]:
        drafter, best = Drafter(self._placer, self.judge, choice), Won(self._plain)
        if self.is_label:
            best = yield from self._challenged(best, Won(drafter.as_a_label(), LABEL))
        else:
            for name, strategy in STRATEGIES.items():
                best = yield from self._challenged(best, Won((yield from strategy(drafter, best.text)), name))
        return best._replace(text=(yield from self._finished(best.text, choice)))

    def _challenged(self, best: Won, rival: Won) -> Work[Won]:
        return best if rival.text in (best.text, self._plain) else (yield from self._best([best, rival]))

    def _best(self, results: Sequence[Won]) -> Work[Won]:
        by_text = {one.text: one for one in results}
        return by_text[(yield from self._placer.ranked(self.judge.fewest_missed(list(by_text))))[0]]

    def _finished(self, text: str, choice: Choice) -> Work[str]:
        """Each new term is joined to its neighbours as the language wants, and escaped where its line is."""
        for at, use in enumerate(self._uses):
            if use.name in choice and (found := self.judge.found(text)[at]) and self._may_go_on(use):
                continued = yield from self._placer.continued(text, found.end)
                if continued != text and self.judge.keeps_the_rest(continued):
                    text = self.judge.fewest_missed([continued, text])[0]
            if use.name in choice and (found := self.judge.found(text)[at]):
                joined = yield from self._placer.compounded(text, found[:2], use)
                before, name, after = text[: found.start], text[found.start : found.end], text[found.end :]
                if self._is_escaped and name in without_escapes(found.entry.target):
                    name = html.escape(name, quote=False)
                if joined == text:
                    is_fixed = self._matcher.is_title(use)
                    joined = (
                        before + name if is_fixed else self._matcher.target.contracted(before, name)
                    ) + after
                text = self.judge.fewest_missed([joined, text])[0]
        return text

    def _may_go_on(self, use: Use) -> bool:
        """After a name of several words, a model that reads the true source would translate some of them again."""
        return not self.is_label and (use.is_word or use.is_inflected or " " not in use.name)
