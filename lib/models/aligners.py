"""Word aligners. Each takes pairs of token lists, and gives each pair's links as (source, target) indices."""

from collections.abc import Callable, Sequence

from entaug.lib.languages.language import Language
from entaug.lib.models.files import ModelFiles, find_model
from entaug.lib.models.kinds import Kind, built_in, find_in

Tokens = Sequence[str]
Links = list[tuple[int, int]]
Aligner = Callable[[Sequence[tuple[Tokens, Tokens]]], list[Links]]
BERT = "google-bert/bert-base-multilingual-cased"


def _find_encoder(name: str) -> ModelFiles:
    return find_model(BERT if name == "bert" else name, "--aligner", "--aligner hmm needs no download.")


ALIGNERS = {
    "hmm": Kind(built_in("hmm"), "entaug.lib.models.hmm:load"),
    "encoder": Kind(_find_encoder, "entaug.lib.models.bert:load"),
}


def find_aligner(name: str) -> ModelFiles:
    return find_in(ALIGNERS, name)


def load_aligner(
    files: ModelFiles, languages: tuple[Language, Language] | None, gpu: int | None, precision: str = "fp32"
) -> Aligner:
    """Given the languages, an aligner may prefer to link names with names."""
    return ALIGNERS[files.kind].load(files, languages, gpu, precision)
