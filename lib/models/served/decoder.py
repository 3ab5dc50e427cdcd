"""A served model as a decoder, which asks for each answer once."""

import math
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import diskcache

from entaug.lib.languages.prompts import TO_A_CHAT_MODEL, lead_in, prompt_around
from entaug.lib.meter import Meter
from entaug.lib.models.batches import mapped
from entaug.lib.models.decoding import Decoded, Decoder, Request, Tokens
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.probing import probe_pairs
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.served.endpoint import Endpoint, Reply
from entaug.lib.models.served.replies import translation_in
from entaug.lib.storage.machine import machine_cache

_TOKEN = re.compile(r"[a-zA-Z]{1,6}|\S")  # Roughly: the server's tokenizer is not known.
_ANSWERS_PER_WITNESS, _MOST_WITNESSES = 50, 12
_CHECKS, _FEWEST_WITNESSES = 3, 3  # The first calls that find answers are checked: one is for the probes.
_BY_CHANCE = 0.25  # The share of answers that may differ on a busy server, whose batches vary.
_MADE_UP = "Zorvik"


class ServedDecoder(Decoder):
    """`answers` maps each prompt to its answer. Those that are there already are checked by asking a few again."""

    can_score = False

    def __init__(self, how: Scoring, answers: Any, is_checked: bool = False) -> None:
        self._how, self._endpoint, self.answers = how, Endpoint(how), answers
        self._around = (
            (how.prefix, "") if how.prefix else prompt_around(how.prompt or TO_A_CHAT_MODEL, how.langs)
        )
        self._checks_left = 0 if is_checked else _CHECKS
        self.used: dict[str, Reply] | None = None  # If it is set, each answer that is needed goes there too.

    @cached_property
    def reads_terms(self) -> bool:  # type: ignore[override]
        """A translation model would translate the instruction too."""
        if self._how.prefix:
            return False
        source = probe_pairs(self._how.langs)[0][0]
        word = max(re.findall(r"\w{1,12}", source), key=len)
        ((draft,),) = self.translate([Request(source, ((word, _MADE_UP),))], 1)
        return draft.text.count(_MADE_UP) == 1 and not re.search('["“„«]', draft.text)

    def source_tokens(self, requests: Sequence[Request]) -> Sequence[Tokens]:
        return [_TOKEN.findall(request.source) for request in requests]

    def reads(self, character: str) -> bool:
        return True

    def writes(self, character: str) -> bool:
        return True

    def translate(
        self, requests: Sequence[Request], beam: int, meter: Meter | None = None
    ) -> list[list[Decoded]]:
        prompts = [lead_in(one.terms, one.earlier) + one.source.join(self._around) for one in requests]
        found = {prompt: Reply(*own) for prompt in prompts if (own := self.answers.get(prompt))}
        if found and self._checks_left:
            self._checks_left -= 1
            if changed := self.changed_answers(found):
                found = {}
                if len(changed) >= _FEWEST_WITNESSES:  # Fewer are no reason to drop all that was paid for.
                    self.answers.clear()
                    self._checks_left = 0
        new = [prompt for prompt in dict.fromkeys(prompts) if prompt not in found]
        found |= zip(new, mapped(self._kept, new, self._how.concurrency), strict=True)
        if self.used is not None:
            self.used |= {prompt: own for prompt, own in found.items() if own.text}
        return [
            [self._decoded(one.source, found[prompt])] for one, prompt in zip(requests, prompts, strict=True)
        ]

    def changed_answers(self, earlier: dict[str, Reply]) -> list[str]:
        """The new answers to the longest prompts, if they show another model behind the same address and name."""
        count = min(math.ceil(len(earlier) / _ANSWERS_PER_WITNESS), _MOST_WITNESSES)
        prompts, texts = sorted(earlier, key=lambda prompt: (-len(prompt), prompt)), list[str]()
        for some in (
            prompts[:count],
            prompts[count : _MOST_WITNESSES // 2],
        ):  # One or two may differ by chance.
            texts += [one.text for one in mapped(self._ask, some, self._how.concurrency)]
            differing = sum(
                text != earlier[prompt].text for prompt, text in zip(prompts, texts, strict=False)
            )
            if differing <= _BY_CHANCE * len(texts):
                return []
        return texts if differing > 1 or len(texts) == 1 else []

    def _ask(self, prompt: str) -> Reply:
        return self._endpoint.ask(prompt, 32 + 4 * len(_TOKEN.findall(prompt)))

    def _kept(self, prompt: str) -> Reply:
        if (answer := self._ask(prompt)).text:
            self.answers[prompt] = tuple(answer)
        return answer

    def _decoded(self, source: str, answer: Reply) -> Decoded:
        text = translation_in(answer.text, source, self._how.langs)
        return Decoded(text, answer.is_whole and bool(text))


def load_decoder(files: ModelFiles, how: Scoring, gpu: int | None) -> Decoder:
    """With this machine's answers, of which it keeps a gigabyte for each model."""
    folder = machine_cache("answers") / files.key
    return ServedDecoder(how, diskcache.Cache(str(folder), disk=diskcache.JSONDisk))
