"""Finding the model that is to translate, once, and loading it wherever it runs."""

from dataclasses import dataclass, replace

from entaug.lib.languages import language
from entaug.lib.models.converted.files import find_converted
from entaug.lib.models.decoding import Decoder
from entaug.lib.models.files import ModelFiles, find_model
from entaug.lib.models.kinds import Kind, find_in
from entaug.lib.models.probing import check_output
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.served.endpoint import Endpoint, find_served, is_served
from entaug.lib.models.usage import as_json, with_prefix


def _find_transformers(how: Scoring) -> ModelFiles:
    return find_model(how.model, "--model", "Name a Hugging Face model, or a CTranslate2 folder.")


SERVED = "served"
DECODERS = {
    SERVED: Kind(find_served, "entaug.lib.models.served.decoder:load_decoder"),
    "ctranslate2": Kind(find_converted, "entaug.lib.models.converted.model:load_decoder"),
    "transformers": Kind(_find_transformers, "entaug.lib.models.engines:load_decoder"),
}


@dataclass(frozen=True)
class ChosenDecoder:
    files: ModelFiles
    how: Scoring  # With the languages and the prefix that the model's files supply.

    @staticmethod
    def find(how: Scoring) -> "ChosenDecoder":
        for code in filter(None, how.langs):
            language(code)  # It refuses what is no code.
        how = replace(how, served_model=Endpoint(how).model) if is_served(how.model) else how
        files = find_in(DECODERS, how)
        return ChosenDecoder(files, with_prefix(files.on_this_machine(), how) if files.files else how)

    @property
    def langs(self) -> tuple[str, str]:
        return self.how.langs

    @property
    def is_served(self) -> bool:
        return self.files.kind == SERVED

    @property
    def key(self) -> list[object]:
        """All that its translations depend on, but the sources."""
        return [self.files.kind, self.files.key, as_json(self.how), self.how.precision]

    def load(self, gpu: int | None = None) -> Decoder:
        decoder: Decoder = DECODERS[self.files.kind].load(self.files, self.how, gpu)
        if self.how.check_languages:
            check_output(decoder, self.how)
        return decoder
