"""Characters that a model cannot read or write, such as T5's ï, and new tokens for them."""

import json
import unicodedata
from collections.abc import Iterable
from typing import Any

import tokenizers
import torch

from entaug.lib.finetuning.data import Text
from entaug.lib.models.decoding import Request
from entaug.lib.models.huggingface import Network, NetworkDecoder

_PRIVATE = 0xF0000  # Unicode's plane for private use, which no tokenizer alters.
_UNLIKELY = -20.0  # A Unigram piece's log-probability.
_LIKENESS = (
    0.7  # Of a new token's vector to its base letter's. The rest is random, which tells the two apart.
)


def written(model: Network, text: str) -> str:
    """What is left of a text once the model has written it."""
    decoder = NetworkDecoder(model)
    return decoder.text_of(decoder.target_tokens([text])[0]).strip()


def lacking(model: Network, name: Text) -> set[str]:
    """The characters of its source that the model reads as unknown, and those of its target that it cannot write."""
    decoder, (source, target) = NetworkDecoder(model), name
    is_read, is_written = not _unknown(decoder, source), written(model, target).split() == target.split()
    return {
        *(one for one in ("" if is_read else source) if not one.isspace() and _unknown(decoder, one)),
        *(
            one
            for one in ("" if is_written else target)
            if not one.isspace() and one not in written(model, one)
        ),
    }


def _unknown(decoder: NetworkDecoder, text: str) -> bool:
    own, prompt = (
        sum(map(decoder.is_unknown, one)) for one in decoder.source_tokens([Request(text), Request("")])
    )
    return own > prompt


def can_grow(model: Network) -> bool:
    unigram = _unigram(model)
    return unigram.get("type") == "Unigram" and len(unigram["vocab"]) == len(model.tokenizer)


def _unigram(model: Network) -> dict[str, Any]:
    backend = getattr(model.tokenizer, "backend_tokenizer", None)
    return json.loads(backend.to_str())["model"] if backend else {}


class NewTokens:
    """Gives the model a token for each character that the names need, where its tokenizer is a Unigram one.

    A tokenizer may turn such a character into another before it looks it up, as T5's turns º into o. So in
    training the token has a stand-in for its text, and it gets the character itself when the model is saved.
    """

    def __init__(self, model: Network, names: Iterable[Text], seed: int) -> None:
        self._backend: Any = getattr(model.tokenizer, "backend_tokenizer", None)
        self._unigram = _unigram(model)
        self.characters = sorted(
            {one for name in names for one in lacking(model, name)} if can_grow(model) else ()
        )
        self.ids = list(range(len(model.tokenizer), len(model.tokenizer) + len(self.characters)))
        self._stand_ins = {ord(one): chr(_PRIVATE + at) for at, one in enumerate(self.characters)}
        normalizer = self._backend.normalizer if self._backend else None
        self._normalized = normalizer.normalize_str if normalizer else str
        if self.characters:
            _add_vectors(model, dict(zip(self.ids, self.characters, strict=True)), seed)
            self._spell(self._stand_ins.values())

    def with_stand_ins(self, name: str) -> str:
        return name.translate(self._stand_ins)

    def as_read(self, name: str) -> str:
        """A source name, as the saved tokenizer will read it."""
        own = self.with_stand_ins(self._normalized(name))
        return name if own == self._normalized(name) else own

    def finish(self) -> None:
        if self.characters:
            self._spell(self.characters)

    def _spell(self, texts: Iterable[str]) -> None:
        pieces = [*map(tuple, self._unigram["vocab"]), *((text, _UNLIKELY) for text in texts)]
        self._backend.model = tokenizers.models.Unigram(
            pieces, self._unigram["unk_id"], self._unigram["byte_fallback"]
        )


def is_tied(model: Network) -> bool:
    embeddings = (one for one in model.network.modules() if isinstance(one, torch.nn.Embedding))
    return any(one.weight is model.output_layer.weight for one in embeddings)


def _grow(model: Network, size: int) -> None:
    """transformers 5 would then tie the output layer of any T5 to its embeddings, also one that has its own weights."""
    own = None if is_tied(model) else model.output_layer.weight.clone()
    model.network.resize_token_embeddings(size, mean_resizing=False)
    model.output_layer = model.network.get_output_embeddings()
    if own is not None:
        model.output_layer.weight = torch.nn.Parameter(
            torch.nn.functional.pad(own, (0, 0, 0, size - len(own)))
        )


@torch.no_grad()
def _add_vectors(model: Network, characters: dict[int, str], seed: int) -> None:
    network, generator = model.network, torch.Generator().manual_seed(seed)
    if network.get_input_embeddings().num_embeddings <= max(characters):
        _grow(model, max(characters) + 1)
    for vectors in {network.get_input_embeddings().weight, network.get_output_embeddings().weight}:
        known = vectors[: min(characters)]
        mean, spread = known.mean(0), known.std(0)
        for token, character in characters.items():
            base = model.tokenizer.convert_tokens_to_ids(unicodedata.normalize("NFKD", character)[0])
            like = mean if base in (None, model.tokenizer.unk_token_id) else vectors[base]
            noise = spread * torch.randn(len(mean), generator=generator).to(vectors.device)
            vectors[token] = mean + _LIKENESS * (like - mean + noise)
