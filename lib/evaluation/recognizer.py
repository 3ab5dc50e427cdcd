"""The names in whole sentences, from a Hugging Face NER model."""

from collections.abc import Sequence

import torch
import transformers

from entaug.lib.entries import LOC, ORG, PER
from entaug.lib.errors import EntaugError
from entaug.lib.models.batches import TOKENS_PER_BATCH, pad, run_in_batches
from entaug.lib.models.devices import choose_device
from entaug.lib.models.pretrained import load_pretrained

Tagged = tuple[int, int, str]  # A span of characters and its tag.
_TAGS = {"PER": PER, "PERSON": PER, "LOC": LOC, "GPE": LOC, "LOCATION": LOC, "ORG": ORG, "ORGANIZATION": ORG}


class Recognizer:
    """Persons, places and organizations: the kinds of name that entaug augments."""

    def __init__(self, folder: str) -> None:
        self._model, self._tokenizer = load_pretrained(
            transformers.AutoModelForTokenClassification, folder, "a NER model"
        )
        self._device = choose_device()
        self._model.to(self._device)
        labels = [label.upper().rpartition("-") for _, label in sorted(self._model.config.id2label.items())]
        self._labels = [(place in ("B", "S", "U"), _TAGS.get(kind, "")) for place, _, kind in labels]
        if not any(tag for _, tag in self._labels):
            raise EntaugError(
                f"{folder} has no label for persons, places or organizations. Pass a NER model."
            )

    def __call__(self, sentences: Sequence[str]) -> list[list[Tagged]]:
        # A sentence past the model's length goes on in further rows.
        encoded = self._tokenizer(
            list(sentences),
            return_offsets_mapping=True,
            truncation=True,
            max_length=min(self._tokenizer.model_max_length, 512),
            return_overflowing_tokens=True,
        )

        @torch.no_grad()
        def run(rows: list[int]) -> list[list[int]]:
            inputs = pad([encoded["input_ids"][row] for row in rows], -1, self._device)
            logits = self._model(input_ids=inputs.clamp(min=0), attention_mask=inputs >= 0).logits
            return logits.argmax(-1).tolist()

        lengths = [(len(ids),) for ids in encoded["input_ids"]]
        words: list[dict[int, tuple[int, int, int]]] = [{} for _ in sentences]
        for row, labels in enumerate(run_in_batches(lengths, run, TOKENS_PER_BATCH[self._device.type])):
            own = words[encoded["overflow_to_sample_mapping"][row]]
            subwords = zip(encoded.word_ids(row), encoded["offset_mapping"][row], labels, strict=False)
            for word, (start, end), label in subwords:
                if word is not None:
                    # Only the first subword of a word has a label that the model was trained on.
                    start, _, label = own.get(word, (start, end, label))
                    own[word] = start, end, label
        return [self._names(text, list(own.values())) for text, own in zip(sentences, words, strict=True)]

    def _names(self, text: str, words: list[tuple[int, int, int]]) -> list[Tagged]:
        names: list[Tagged] = []
        previous = ""
        for start, end, label in words:
            begins, tag = self._labels[label]
            if tag and tag == previous and not begins:
                names[-1] = names[-1][0], end, tag
            elif tag:
                names.append((end - len(text[start:end].lstrip()), end, tag))
            previous = tag
        return [name for name in names if any(map(str.isalnum, text[name[0] : name[1]]))]
