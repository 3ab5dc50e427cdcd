"""The models of the analysis: found by the driver, and loaded where they run."""

from typing import NamedTuple

from entaug.lib.coref.analysis.analyser import Analyser
from entaug.lib.coref.chains.neural import StanzaResolver
from entaug.lib.coref.parsing.spacy_parser import SpacyParser, installed_model
from entaug.lib.errors import EntaugError
from entaug.lib.models.files import ModelFiles, find_model

_BERT = "google-bert/bert-base-multilingual-cased"


class Models(NamedTuple):
    encoder: ModelFiles | None  # None for the HMM.
    resolver: str

    @staticmethod
    def find(aligner: str, resolver: str) -> "Models":
        if resolver not in ("builtin", "stanza"):
            raise EntaugError(f"The resolver must be builtin or stanza, not {resolver!r}.")
        for lang in ("es", "en"):
            installed_model(lang)
        if aligner == "hmm":
            return Models(None, resolver)
        name = _BERT if aligner == "bert" else aligner
        return Models(find_model(name, "--aligner", "--aligner hmm needs no download."), resolver)

    def load(self, gpu: int | None = None) -> Analyser:
        neural = StanzaResolver("es") if self.resolver == "stanza" else None
        parsers = SpacyParser("es"), SpacyParser("en")
        if not self.encoder:
            from entaug.lib.models import hmm

            return Analyser(*parsers, hmm.align, True, neural)
        from entaug.lib.models.bert import BertAligner
        from entaug.lib.models.devices import choose_device, choose_precision

        device = choose_device(gpu)
        aligner = BertAligner(self.encoder.on_this_machine(), device, choose_precision("auto", device))
        return Analyser(*parsers, aligner, False, neural)
