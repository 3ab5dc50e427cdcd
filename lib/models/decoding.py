"""The one loop that translates, whatever runs the model. A backend only supplies tokens, search and scores."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from entaug.lib.meter import Meter
from entaug.lib.models.batches import TOKENS_PER_BATCH, run_in_batches
from entaug.lib.models.usage import Taught

Tokens = Sequence[Any]  # Ids or pieces, as the backend has them.
Searched = list[list[tuple[Tokens, bool]]]
# Models that learnt from sentences leave parts out long before they reach their own limit.
_LONGEST_SOURCE = 200
# Each step reads all the weights for one token of each sentence, so a CPU needs more sentences than in scoring.
_TOKENS_PER_STEP = TOKENS_PER_BATCH | {"cpu": 4096}


class Request(NamedTuple):
    source: str
    terms: tuple[tuple[str, str], ...] = ()  # For the prompt of a model that `reads_terms`.
    target: str | None = None  # A translation to score. Without one, the source is to be translated.
    start: str = ""  # The words that the translation must begin with, if the model `can_score`.
    earlier: tuple[str, ...] = ()  # The sentences before it, for the prompt of a model that `reads_terms`.


class Decoded(NamedTuple):
    text: str
    is_whole: bool  # False if the search was stopped at the limit of length.


class Scored(NamedTuple):
    tokens: Tokens
    logs: Sequence[float]  # The log-probability of each token. The last is that of the sentence's end.


class Decoder:
    reads_terms = False
    can_score = True  # If not, `score` finds all translations equally likely, and no `start` is forced.
    device = "cpu"
    workers = 1  # The batches that it runs at once.
    taught = Taught()
    positions = 512  # The most tokens that the model takes, or writes.

    def source_tokens(self, requests: Sequence[Request]) -> Sequence[Tokens]:
        raise NotImplementedError

    def target_tokens(self, texts: Sequence[str]) -> Sequence[Tokens]:
        raise NotImplementedError

    def text_of(self, tokens: Tokens) -> str:
        """Without special tokens, and with LOST_LETTER for the unknown one."""
        raise NotImplementedError

    def is_unknown(self, source_token: Any) -> bool:
        raise NotImplementedError

    def search(self, sources: Sequence[Tokens], starts: Sequence[Tokens], beam: int, most: int) -> Searched:
        """Each source's translations, the best first, with whether they ended within `most` tokens.

        They begin with its start, which is as `target_tokens` gives it.
        """
        raise NotImplementedError

    def force(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[Scored]:
        raise NotImplementedError

    def translate(
        self, requests: Sequence[Request], beam: int, meter: Meter | None = None
    ) -> list[list[Decoded]]:
        """Up to `beam` drafts for each, the best first."""
        distinct = list(dict.fromkeys(requests))
        if not distinct:
            return []
        sources, starts = self.source_tokens(distinct), self.target_tokens([one.start for one in distinct])

        def run(rows: list[int]) -> list[list[Decoded]]:
            most = min(self.positions - 2, max(2 * len(sources[row]) + len(starts[row]) for row in rows) + 10)
            found = self.search([sources[row] for row in rows], [starts[row] for row in rows], beam, most)
            if meter is not None:
                meter.update(len(rows))
            return [[Decoded(self._line(tokens), is_whole) for tokens, is_whole in own] for own in found]

        tokens = _TOKENS_PER_STEP[self.device] // beam
        drafts = dict(
            zip(
                distinct,
                run_in_batches([(len(own),) for own in sources], run, tokens, self.workers),
                strict=True,
            )
        )
        return [drafts[request] for request in requests]

    def _line(self, tokens: Tokens) -> str:
        return " ".join(self.text_of(tokens).strip().splitlines())

    def score(self, requests: Sequence[Request]) -> list[Scored]:
        if not (requests and self.can_score):
            return [Scored((), ()) for _ in requests]
        sources, targets = (
            self.source_tokens(requests),
            self.target_tokens([one.target or "" for one in requests]),
        )

        def run(rows: list[int]) -> list[Scored]:
            return self.force([sources[row] for row in rows], [targets[row] for row in rows])

        lengths = [(len(source), len(target)) for source, target in zip(sources, targets, strict=True)]
        return run_in_batches(lengths, run, TOKENS_PER_BATCH[self.device], self.workers)

    def takes(self, text: str) -> bool:
        """Whether a text is short enough to be translated at once."""
        own, prompt = map(len, self.source_tokens([Request(text), Request("")]))
        return own - prompt <= _LONGEST_SOURCE and own < self.positions

    def reads(self, character: str) -> bool:
        """False if the tokenizer makes it an unknown token, or drops it."""
        digit, empty = self.source_tokens([Request("1"), Request("")])
        side = "1" * (sum(map(self.is_unknown, digit)) == sum(map(self.is_unknown, empty)))
        within, without = self.source_tokens([Request(side + character + side), Request(side * 2)])
        return within != without and sum(map(self.is_unknown, within)) <= sum(map(self.is_unknown, without))

    def writes(self, character: str) -> bool:
        return character in self.text_of(self.target_tokens([f"1{character}1"])[0])
