"""A causal language model in CTranslate2."""

from collections.abc import Sequence
from typing import Any

import ctranslate2
import transformers

from entaug.lib.models.converted.model import Converted
from entaug.lib.models.decoding import Request, Scored, Searched, Tokens
from entaug.lib.models.prompting import Prompting
from entaug.lib.models.scoring import Scoring


class ConvertedGenerator(Converted):
    def __init__(self, folder: str, original: str, how: Scoring) -> None:
        tokenizer = transformers.AutoTokenizer.from_pretrained(original)
        self._prompting = Prompting(tokenizer, original, how.langs, how.prefix, how.prompt)
        self._generator = self._open(ctranslate2.Generator, folder, how, None)
        self._pieces, self.reads_terms = tokenizer.convert_ids_to_tokens, self._prompting.reads_terms

    def source_tokens(self, requests: Sequence[Request]) -> Sequence[Tokens]:
        return self._prompting.prompts(requests)

    def target_tokens(self, texts: Sequence[str]) -> Sequence[Tokens]:
        return self._prompting.encode([""], texts)[1]

    def text_of(self, tokens: Tokens) -> str:
        return self._prompting.text_of(tokens)

    def is_unknown(self, source_token: Any) -> bool:
        return bool(source_token == self._prompting.tokenizer.unk_token_id)

    def search(self, sources: Sequence[Tokens], starts: Sequence[Tokens], beam: int, most: int) -> Searched:
        ends = self._prompting.ends
        results = self._generator.generate_batch(
            [self._pieces([*source, *start[:-1]]) for source, start in zip(sources, starts, strict=True)],
            beam_size=beam,
            num_hypotheses=beam,
            min_length=1,
            max_length=most,
            end_token=sorted(ends),
            return_end_token=True,
            include_prompt_in_result=False,
            **self.penalties,
        )
        return [
            [([*start[:-1], *ids], not ends.isdisjoint(ids)) for ids in one.sequences_ids]
            for start, one in zip(starts, results, strict=True)
        ]

    def force(self, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> list[Scored]:
        rows = [self._pieces([*source, *target]) for source, target in zip(sources, targets, strict=True)]
        results = self._generator.score_batch(rows, max_input_length=0)
        return [Scored(own, one.log_probs[-len(own) :]) for own, one in zip(targets, results, strict=True)]
