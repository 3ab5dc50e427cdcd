"""What the model's scores tell about one sentence: where a term belongs, and which form and article fit there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix

from entaug.lib.entries import Entry
from entaug.lib.glossary import fitting
from entaug.lib.matching.terms import TermMatcher, Use
from entaug.lib.models.decoding import Decoder, Request, Scored
from entaug.lib.text.changes import until_it_rejoins
from entaug.lib.text.placeholders import blanked
from entaug.lib.text.view import Span
from entaug.lib.translating.letters import Letters
from entaug.lib.translating.steps import Work

_BEST_FORMS = 3  # Those that are tried with each article.
_FINALISTS, _NEAR = 2, 4  # So many are scored as whole sentences, after all were with so many words around.
_LEAST_GAIN = 2.0  # In nats: how much likelier a source word makes its own translation.
_LEAD = 2.0  # In nats: by how much another form must beat the one that the model wrote.
_LEAD_OF_A_COMPOUND = 6.0  # A model that has copied one noun is slow to join it to the next.
_NAME_BEFORE = re.compile(r"(?<=\w )([A-Z]\w+) $")
_NEXT_WORDS, _UNLIKELY = re.compile(r"\S*(?: \S+){0,2}"), -3.0  # In nats.
_SLACK = 3  # In characters.
_WORDS_AFTER = 4  # That are scored, past the last one in which some sentences differ.
_CORE = re.compile(r"(?:\W*\w{1,2}['’])?\W*(\w.*\w|\w)")  # Of a word: without marks, or an elided article.


def logs_by_word(decoder: Decoder, scored: Scored) -> list[float]:
    """The log-probability of each word of a scored text, between spaces."""
    counts = [len(decoder.text_of(scored.tokens[:at]).split()) for at in range(1, len(scored.logs))]
    logs = [0.0] * max([1, *counts])
    for count, log in zip(counts, scored.logs, strict=False):
        logs[max(count, 1) - 1] += log
    return logs


def _around(text: str, before: int, after: int, left: int, right: int) -> str:
    """Of the characters `before` and `after` its middle, only so many whole words."""
    end = len(text) - after
    return (
        " ".join(text[:before].split(" ")[-left - 1 :])
        + text[before:end]
        + " ".join(text[end:].split(" ")[: right + 1])
    )


@dataclass(frozen=True)
class Placer:
    source: str  # As it was given, so that the model has no term to copy.
    matcher: TermMatcher
    decoder: Decoder
    letters: Letters

    def ranked(self, texts: Sequence[str], lead: float = 0) -> Work[list[str]]:
        """The likeliest first. The first that is given starts with a `lead`."""
        if len(texts) < 2:
            return list(texts)
        shared = commonprefix([text[::-1] for text in texts])[::-1]
        unread = len("".join(shared.split(" ", _WORDS_AFTER + 1)[_WORDS_AFTER + 1 :]))
        scores = yield [self._scoring(self.source, text[: len(text) - unread].rstrip()) for text in texts]
        totals = {
            text: sum(own.logs[:-1] if unread else own.logs) for text, own in zip(texts, scores, strict=True)
        }
        return sorted(totals, key=lambda text: -totals[text] - lead * (text == texts[0]))

    def _scoring(self, source: str, text: str) -> Request:
        return Request(source, target=self.letters.copyable(text))

    def fitted(self, text: str, span: Span, use: Use, entry: Entry, is_there: bool = False) -> Work[str]:
        """With the entry's translation in that place. `is_there` if the model has written it there itself."""
        target, forms = self.matcher.target, fitting.forms(use, entry, self.matcher)
        written = [text[slice(*span)]] if is_there and len(forms) > 1 else []
        if len(forms) > _BEST_FORMS:
            alone = fitting.placed(text, span, forms, target, with_leads=False)
            forms = [
                forms[0],
                *(alone[one] for one in (yield from self._likeliest(list(alone), use, _BEST_FORMS - 1))),
            ]
        is_noun = not (use.is_word and target.capitalizes_nouns and forms[0].islower())
        texts = list(
            fitting.placed(text, span, [*written, *forms], target, is_noun, self.matcher.article(use, entry))
        )
        texts = list(dict.fromkeys([texts[0], *(yield from self._likeliest(texts, use, _FINALISTS))]))
        return (yield from self.ranked(texts, _LEAD if texts[0] == text else 0))[0]

    def _likeliest(self, texts: list[str], use: Use, count: int) -> Work[list[str]]:
        """By the few words around a term on each side, which cost a third as much to score as the sentences."""
        if len(texts) <= count:
            return texts
        source = _around(self.source, use.start, len(self.source) - use.end, _NEAR, _NEAR)
        before, after = (len(commonprefix([text[::way] for text in texts])) for way in (1, -1))
        after = min(after, min(map(len, texts)) - before)
        scores = yield [self._scoring(source, _around(text, before, after, _NEAR - 1, 2)) for text in texts]
        totals = {text: sum(own.logs[:-1]) for text, own in zip(texts, scores, strict=True)}
        return sorted(totals, key=lambda text: -totals[text])[:count]

    def continued(self, text: str, end: int) -> Work[str]:
        """Where the model would not go on as the text does after a term, with its own ending and next words.

        It reads the true source, and so knows the number and case that a copied or masked term did not show.
        """
        if not self.decoder.can_score:
            return text
        start, next_words = self.letters.copyable(text[:end]), _NEXT_WORDS.match(text, end)
        assert next_words
        (scored,) = yield [self._scoring(self.source, text[: next_words.end()])]
        shared = len(commonprefix([list(scored.tokens), list(self.decoder.target_tokens([start])[0])]))
        if min(scored.logs[shared:-1], default=0) > _UNLIKELY:
            return text
        ((draft, *_),) = yield [Request(self.source, start=start)]
        if not (draft.is_whole and draft.text.startswith(start)):
            return text
        rest = until_it_rejoins(text[end:], self.letters.mended(draft.text[len(start) :], self.source))
        if len(rest.split()) < len(text[end:].split()) and len(rest) < len(text[end:]) - _SLACK:
            return text  # It has left a word out, which any model finds likelier.
        return (yield from self.ranked(list(dict.fromkeys([text, text[:end] + rest])), _LEAD))[0]

    def compounded(self, text: str, span: Span, use: Use) -> Work[str]:
        """With nouns that stand in a row in the source as one word, if the target has such and the model agrees."""
        is_modifier = self.matcher.source.is_modifier(self.source, use.start, use.end)
        before = _NAME_BEFORE.search(self.source[: use.start]) if use.is_word else None
        joined = self.matcher.target.compounded(text, span, is_modifier, before[1] if before else "")
        return (yield from self.ranked(list(dict.fromkeys([joined, text])), _LEAD_OF_A_COMPOUND))[0]

    def place_of(self, use: Use, text: str, taken: Sequence[Span]) -> Work[Span | None]:
        """The words that translate a term are those that grow unlikely when the source lacks it."""
        words, target = list(re.finditer(r"\S+", text)), self.matcher.target
        if not (target.spaced and words):
            return None
        without = f"{self.source[: use.start]}X{self.source[use.end :]}"
        whole, less = yield [self._scoring(source, text) for source in (self.source, without)]
        logs = zip(logs_by_word(self.decoder, whole), logs_by_word(self.decoder, less), strict=True)
        gains = ([one - other for one, other in logs] + [0.0] * len(words))[: len(words)]
        for at, word in enumerate(words):
            is_taken = any(start < word.end() and word.start() < end for start, end in taken)
            is_text = any(map(str.isalpha, word[0])) and blanked(word[0]) == word[0]
            gains[at] *= is_text and not (is_taken or target.is_function_word(word[0]))
        first = last = max(range(len(words)), key=gains.__getitem__)
        if gains[first] < _LEAST_GAIN:
            return None
        enough = max(_LEAST_GAIN, gains[first] / 4)
        for _ in use.name.split()[1:]:
            if first and gains[first - 1] > enough:
                first -= 1
            elif last + 1 < len(words) and gains[last + 1] > enough:
                last += 1
        core = _CORE.match(text, words[first].start(), words[last].end())
        return core.span(1) if core else None
