"""Difficulty from a CTranslate2 model, by that library's own scoring."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ctranslate2
import pyarrow as pa

from entaug.lib.errors import EntaugError, first_line
from entaug.lib.method.difficulty import difficulty
from entaug.lib.models.converted.files import SUBWORDS, TOKENIZER
from entaug.lib.models.fairseq.vocabulary import load_sentencepiece
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.tokens import Tokenizing
from entaug.lib.storage.location import Location

Pieces = list[list[str]]
_TYPES = {"auto": "default", "fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}
_TOKENS_PER_BATCH = 2048


class _HuggingFace:
    def __init__(self, files: dict[str, Location], scoring: Scoring) -> None:
        import transformers

        with tempfile.TemporaryDirectory() as folder:
            for name, file in files.items():
                if name.startswith(TOKENIZER):
                    file.copy_to(Location.of(folder) / name.removeprefix(TOKENIZER))
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self._tokens = Tokenizing(self._tokenizer, scoring.langs, scoring.prefix)
        self.forced = set(self._tokenizer.convert_ids_to_tokens(list(self._tokens.forced)))

    def pieces(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Pieces, Pieces]:
        spell, given = (
            self._tokenizer.convert_ids_to_tokens,
            {*self._tokens.forced, self._tokenizer.eos_token_id},
        )
        source_ids, target_ids = self._tokens.encode(sources, targets)
        # The language's tag goes first, and CTranslate2 adds the end of the sentence itself.
        bare = ([token for token in ids if token not in given] for ids in target_ids)
        return [spell(ids) for ids in source_ids], [[*self.forced, *spell(ids)] for ids in bare]


class _SentencePiece:
    def __init__(self, files: dict[str, Location], scoring: Scoring) -> None:
        self._source, self._target = (
            load_sentencepiece(files[SUBWORDS + side]) for side in ("source", "target")
        )
        self._prefix = scoring.prefix.split()  # Tokens of the model's own, such as >>fra<<.
        self.forced: set[str] = set()

    def pieces(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Pieces, Pieces]:
        cut = self._source.encode(list(sources), out_type=str)
        return [[*self._prefix, *own] for own in cut], self._target.encode(list(targets), out_type=str)


@dataclass(frozen=True)
class _Converted:
    translator: Any
    cutter: _HuggingFace | _SentencePiece

    def __call__(self, names: pa.Table) -> list[float]:
        pieces = self.cutter.pieces(names["source"].to_pylist(), names["target"].to_pylist())
        results = self.translator.score_batch(*pieces, max_batch_size=_TOKENS_PER_BATCH, batch_type="tokens")
        return [
            difficulty(
                [
                    log
                    for token, log in zip(one.tokens, one.log_probs, strict=True)
                    if token not in self.cutter.forced
                ]
            )
            for one in results
        ]


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    local = files.local()
    device = "cuda" if gpu is not None or ctranslate2.get_cuda_device_count() else "cpu"
    try:
        translator = ctranslate2.Translator(
            local.folder.path, device, device_index=gpu or 0, compute_type=_TYPES[scoring.precision]
        )
    except (RuntimeError, ValueError) as error:
        raise EntaugError(
            f"Cannot load {files.name} as a CTranslate2 translator: {first_line(error)}"
        ) from error
    cutter = _SentencePiece if f"{SUBWORDS}source" in files.files else _HuggingFace
    return _Converted(translator, cutter(local.locations, scoring))
