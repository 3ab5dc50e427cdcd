"""A Hugging Face NER model: it types given names, and finds the names of a sentence."""

import json
import pkgutil
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
from numpy.typing import NDArray
from scipy.special import softmax

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.errors import EntaugError
from entaug.lib.models.batches import TOKENS_PER_BATCH, run_in_batches
from entaug.lib.models.converted.converting import converted, has_gpu
from entaug.lib.models.converted.encoder import Labeller
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.taggers import Snippet, Tagger

TOKENIZER, LABELS = "tokenizer.json", "labels.json"  # In a converted model's folder.
_TORCH = "entaug.lib.models.ner_network"
Tagged = tuple[int, int, str]  # A span of characters and its tag.
_TAGS = {
    **dict.fromkeys(("PER", "PERS", "PERSON"), PER),
    **dict.fromkeys(("LOC", "GPE", "LOCATION"), LOC),
    **dict.fromkeys(("ORG", "ORGANIZATION", "ORGANISATION"), ORG),
}
_LABEL = re.compile(r"(?:([BIESULM])[-_])?(?:.*-)?(.*)")  # A word's place in its name, and the name's type.


class Ner:
    def __init__(
        self,
        folder: str,
        tokenizer: Any,
        names: Sequence[str],
        logits: Callable[[list[list[int]]], NDArray[np.float32]],
        device: str = "cpu",
    ) -> None:
        self.tokenizer, self._logits, self._device = tokenizer, logits, device
        labels = [_LABEL.findall(name.upper())[0] for name in names]
        self._tags = tags = [_TAGS.get(kind, "") for _, kind in labels]
        if not any(tags):
            raise EntaugError(
                f"{folder} has no label for persons, places or organizations. Pass a NER model."
            )
        self._labels_of = {tag: np.array([own == tag for own in tags]) for tag in (PER, LOC, ORG)}
        self._begins = [place in ("B", "S", "U") for place, _ in labels]

    def chances(self, snippets: Sequence[Snippet]) -> list[dict[str, float]]:
        """As a tagger: the chance of each tag for each snippet's name."""
        encoded = self.tokenizer.encode_batch([one.text for one in snippets])
        # Padding would make an answer's last digits depend on the other snippets, and a refresh has fewer.
        ids, labels = [one.ids for one in encoded], dict[int, NDArray[np.float32]]()
        for length in set(map(len, ids)):
            rows = [row for row, own in enumerate(ids) if len(own) == length]
            labels.update(zip(rows, self.probabilities([ids[row] for row in rows]), strict=True))
        return [
            self._chances(snippet, encoded[row].offsets, encoded[row].word_ids, labels[row])
            for row, snippet in enumerate(snippets)
        ]

    def names(self, sentences: Sequence[str]) -> list[list[Tagged]]:
        """The persons, places and organizations in whole sentences."""
        # A sentence past the model's length goes on in further rows.
        encoded = self.tokenizer.encode_batch(list(sentences))
        rows = [(at, part) for at, one in enumerate(encoded) for part in (one, *one.overflowing)]
        words: list[dict[int, tuple[int, int, int]]] = [{} for _ in sentences]
        for (at, part), labels in zip(rows, self.probabilities([part.ids for _, part in rows]), strict=True):
            own, subwords = words[at], zip(part.word_ids, part.offsets, labels.argmax(-1), strict=False)
            for word, (start, end), label in subwords:
                if word is not None:
                    start, _, label = own.get(word, (start, end, label))  # The first subword's label.
                    own[word] = start, end, label
        return [self._names(text, list(own.values())) for text, own in zip(sentences, words, strict=True)]

    def probabilities(self, ids: list[list[int]]) -> list[NDArray[np.float32]]:
        """Of each label for each subword. Only a word's first subword was trained to have one."""

        def run(rows: list[int]) -> list[NDArray[np.float32]]:
            return list(softmax(self._logits([ids[row] for row in rows]), -1))

        return run_in_batches([(len(row),) for row in ids], run, TOKENS_PER_BATCH[self._device])

    def _names(self, text: str, words: list[tuple[int, int, int]]) -> list[Tagged]:
        names: list[Tagged] = []
        previous = ""
        for start, end, label in words:
            begins, tag = self._begins[label], self._tags[label]
            if tag and tag == previous and not begins:
                names[-1] = names[-1][0], end, tag
            elif tag:
                names.append((end - len(text[start:end].lstrip()), end, tag))
            previous = tag
        return [name for name in names if any(map(str.isalnum, text[name[0] : name[1]]))]

    def _chances(
        self,
        snippet: Snippet,
        offsets: list[tuple[int, int]],
        word_ids: list[int | None],
        labels: NDArray[np.float32],
    ) -> dict[str, float]:
        firsts = _first_subwords(word_ids)
        inside = [at for at in firsts if offsets[at][1] > snippet.start and offsets[at][0] < snippet.end]
        words = [at for at in inside if snippet.text[slice(*offsets[at])].strip().isalnum()]
        return {
            tag: float(labels[words][:, own].sum(axis=1).mean())
            for tag, own in self._labels_of.items()
            if words
        }


def _first_subwords(words: list[int | None]) -> list[int]:
    return [at for at, word in enumerate(words) if word is not None and (not at or words[at - 1] != word)]


def open_converted(folder: Path) -> Ner:
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
    return Ner(str(folder), tokenizer, json.loads((folder / LABELS).read_bytes()), Labeller(folder))


def load(files: ModelFiles, languages: object, gpu: int | None) -> Tagger:
    def with_torch(function: str, *arguments: Any) -> Any:
        return pkgutil.resolve_name(f"{_TORCH}:{function}")(files.on_this_machine(), *arguments)

    folder = None if has_gpu(gpu) else converted(files, partial(with_torch, "make_copy"))
    ner: Ner = open_converted(folder) if folder else with_torch("load", gpu)
    return ner.chances
