"""A Hugging Face NER model as a tagger."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.errors import EntaugError
from entaug.lib.mining.tagging import Snippet
from entaug.lib.models.batches import TOKENS_PER_BATCH, pad, run_in_batches
from entaug.lib.models.pretrained import load_pretrained

_TAGS = {"PER": PER, "PERSON": PER, "LOC": LOC, "GPE": LOC, "LOCATION": LOC, "ORG": ORG, "ORGANIZATION": ORG}


class NerTagger:
    def __init__(self, folder: str, device: torch.device) -> None:
        self._model, self._tokenizer = load_pretrained(
            transformers.AutoModelForTokenClassification, folder, "a NER model"
        )
        self._model.to(device)
        self._device = device
        labels = [label.upper() for _, label in sorted(self._model.config.id2label.items())]
        tags = [_TAGS.get(label.rpartition("-")[2]) for label in labels]
        if not any(tags):
            raise EntaugError(
                f"{folder} has no label for persons, places or organizations. Pass a NER model."
            )
        self._labels_of = {tag: np.array([own == tag for own in tags]) for tag in (PER, LOC, ORG)}
        self._inside = np.array([label.startswith(("I-", "E-", "L-")) for label in labels])

    def __call__(self, snippets: Sequence[Snippet]) -> list[dict[str, float]]:
        if not snippets:
            return []
        encoded = self._tokenizer([s.text for s in snippets], return_offsets_mapping=True, truncation=True)

        @torch.no_grad()
        def run(rows: list[int]) -> list[dict[str, float]]:
            inputs = pad([encoded["input_ids"][row] for row in rows], -1, self._device)
            # Always in full precision, so that the same corpus gives the same dictionary on any machine.
            logits = self._model(input_ids=inputs.clamp(min=0), attention_mask=inputs >= 0).logits
            return [
                self._chances(snippets[row], encoded["offset_mapping"][row], encoded.word_ids(row), labels)
                for row, labels in zip(rows, logits.softmax(-1).cpu().numpy(), strict=True)
            ]

        lengths = [(len(ids),) for ids in encoded["input_ids"]]
        return run_in_batches(lengths, run, TOKENS_PER_BATCH[self._device.type])

    def _chances(
        self,
        snippet: Snippet,
        offsets: list[tuple[int, int]],
        words: list[int | None],
        labels: NDArray[np.float32],
    ) -> dict[str, float]:
        # Only the first subword of a word has a label that the model was trained on.
        firsts = [
            at for at, word in enumerate(words) if word is not None and (not at or words[at - 1] != word)
        ]
        inside = [at for at in firsts if offsets[at][1] > snippet.start and offsets[at][0] < snippet.end]
        after = [at for at in firsts if offsets[at][0] >= snippet.end][:1]
        lettered = [at for at in inside if snippet.text[slice(*offsets[at])].strip().isalnum()]
        if not lettered:
            return {}
        named = np.any(list(self._labels_of.values()), axis=0)
        # A whole name: each word is in one, the first starts it, and the next word does not go on with it.
        whole = labels[lettered][:, named].sum(axis=1).min()
        # Taggers disagree on whether an article is part of the name, as in The Washington Post.
        after_article = snippet.text[: snippet.start].lower().split()[-1:] == ["the"]
        for edge in after if after_article else (*inside[:1], *after):
            whole *= 1 - labels[edge][self._inside].sum()
        shares = {tag: labels[lettered][:, own].sum() for tag, own in self._labels_of.items()}
        return {tag: float(whole * share / (sum(shares.values()) + 1e-9)) for tag, share in shares.items()}
