"""What runs a Hugging Face model: CTranslate2 on a CPU, where it gives the model's own scores, or else transformers."""

import pkgutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from entaug.lib.hashing import fingerprint
from entaug.lib.models.converted.converting import converted, has_gpu
from entaug.lib.models.converted.copies import open_copy
from entaug.lib.models.converted.model import Converted
from entaug.lib.models.decoding import Decoder
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.probing import loses_nothing
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.usage import as_json
from entaug.lib.storage.location import Location

_TORCH = "entaug.lib.models.huggingface"  # Importing it takes seconds, so it waits until it is needed.


def _copy(files: ModelFiles, how: Scoring, gpu: int | None, cache: Path | None = None) -> Path | None:
    if has_gpu(gpu) or how.precision in ("bf16", "fp16"):
        return None

    def fill(folder: Path) -> None:
        pkgutil.resolve_name(f"{_TORCH}:make_copy")(files, how, folder)

    return converted(files, fill, cache)


def load_decoder(files: ModelFiles, how: Scoring, gpu: int | None, cache: Path | None = None) -> Decoder:
    """`cache` takes the place of the machine's, for a model that will not be run again."""
    if not (folder := _copy(files, how, gpu, cache)):
        decoder: Decoder = pkgutil.resolve_name(f"{_TORCH}:load_decoder")(files, how, gpu)
        return decoder
    return _quickest(files, folder, how)


def _quickest(files: ModelFiles, folder: Path, how: Scoring) -> Converted:
    load = partial(open_copy, files, folder)
    if how.precision != "auto":
        return load(how)
    quick, full = replace(how, precision="int8"), replace(how, precision="fp32")
    verdict = Location.of(folder) / f"precision-{fingerprint(as_json(how))}"
    if not verdict.exists():
        verdict.write((quick if loses_nothing(load(quick), load(full), how) else full).precision.encode())
    return load(replace(how, precision=verdict.read().decode()))


def load_scorer(files: ModelFiles, how: Scoring, gpu: int | None) -> Scorer:
    """Where T gives names their sizes, `auto` is never int8, which moves it by a hundredth."""
    if not (folder := _copy(files, how, gpu)):
        scorer: Scorer = pkgutil.resolve_name(f"{_TORCH}:load")(files, how, gpu)
        return scorer
    is_exact = how.precision == "auto" and not how.only_ranks
    return _quickest(files, folder, replace(how, precision="fp32") if is_exact else how).difficulties
