"""A model from `entaug train`, behind the interface of those that are served. Each call runs fairseq once."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from entaug.lib.experiments.environment import Environment
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.experiments.subwords import Subwords
from entaug.lib.experiments.translator import Decoding
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Decoded, Decoder, Request, Tokens


class FairseqDecoder(Decoder):
    can_score = False

    def __init__(self, folder: ModelFolder, fairseq: str) -> None:
        self._folder, self._subwords, self._fairseq = (
            folder,
            Subwords(folder.subwords),
            Environment.find(fairseq),
        )

    def source_tokens(self, requests: Sequence[Request]) -> Sequence[Tokens]:
        return [self._subwords.of_sentence(request.source) for request in requests]

    def translate(
        self, requests: Sequence[Request], beam: int, meter: Meter | None = None
    ) -> list[list[Decoded]]:
        if not requests:
            return []
        with tempfile.TemporaryDirectory() as scratch:
            decoding = Decoding(self._folder, [request.source for request in requests], beam, Path(scratch))
            return [[Decoded(text, is_whole=True)] for text in decoding.run(self._fairseq)]

    def reads(self, character: str) -> bool:
        return self.writes(character)

    def writes(self, character: str) -> bool:
        return self._subwords.text(self._subwords.of_fragment(character)) == character
