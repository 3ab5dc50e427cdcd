"""The subwords of the models that entaug trains: one SentencePiece model for both languages."""

import io
import re
from collections.abc import Iterable, Sequence

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.models.fairseq.vocabulary import load_sentencepiece
from entaug.lib.storage.location import Location

SAMPLE_PAIRS = 500_000
_SPACES = re.compile(r"\s+")


def learn_subwords(sentences: Iterable[str], size: int) -> bytes:
    """Text comes back from them as it went in, but for runs of spaces: no normalizing, no unknown."""
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(" ".join(sentence.split()) for sentence in sentences),
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=0.9999,
            byte_fallback=True,
            normalization_rule_name="identity",
            minloglevel=2,
        )
    except (RuntimeError, ValueError) as error:
        if "smaller than required_chars" in str(error):
            raise EntaugError(
                f"The corpus has too many different characters for {size:,} subwords. Raise the preset's vocabulary."
            ) from None
        raise EntaugError(f"Cannot learn subwords from this corpus: {first_line(error)}") from None
    return model.getvalue()


class Subwords:
    """Keeps a space at either end of its text, so that a sentence can be cut around its names."""

    def __init__(self, file: Location) -> None:
        model = ModelProto.FromString(load_sentencepiece(file).serialized_model_proto())
        model.normalizer_spec.add_dummy_prefix = model.normalizer_spec.remove_extra_whitespaces = False
        self._model = sentencepiece.SentencePieceProcessor(model_proto=model.SerializeToString())

    def of_fragment(self, text: str) -> list[str]:
        return self._model.encode(_SPACES.sub(" ", text), out_type=str)

    def of_sentence(self, text: str) -> list[str]:
        return self.of_fragment(f" {text.strip()}") if text.strip() else []

    def text(self, pieces: Sequence[str]) -> str:
        return self._model.decode([piece for piece in pieces if piece != "<unk>"])
