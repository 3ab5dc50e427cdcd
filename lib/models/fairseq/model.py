"""A fairseq checkpoint, with its dictionaries and subwords, as the scorer's translation model."""

from collections.abc import Mapping, Sequence

import torch

from entaug.lib.errors import EntaugError
from entaug.lib.models.batches import pad
from entaug.lib.models.devices import choose_device
from entaug.lib.models.fairseq.checkpoint import read_checkpoint
from entaug.lib.models.fairseq.files import CHECKPOINT, side_files
from entaug.lib.models.fairseq.transformer import PAD, Transformer
from entaug.lib.models.fairseq.vocabulary import EOS, Vocabulary
from entaug.lib.models.files import ModelFiles
from entaug.lib.models.network import NetworkScorer
from entaug.lib.models.scoring import Scorer, Scoring
from entaug.lib.models.tokens import Ids
from entaug.lib.storage.location import Location


class FairseqModel:
    def __init__(self, files: Mapping[str, Location], langs: tuple[str, str], prefix: str = "") -> None:
        name = str(files[CHECKPOINT])
        checkpoint = read_checkpoint(files[CHECKPOINT].path, name)
        self.network = Transformer(checkpoint, name)
        self.output_layer = self.network.decoder.output_projection
        self.forced: set[int] = set()
        self._prefix = prefix
        if (checkpoint.task.get("target_lang"), checkpoint.task.get("source_lang")) == langs:
            raise EntaugError(f"{name} translates {langs[1]} into {langs[0]}, and the corpus the other way.")

        self._vocabularies, self._limits = [], []
        for side, stack in (("source", self.network.encoder), ("target", self.network.decoder)):
            dictionary, subwords = side_files(files, side)
            vocabulary, symbols = Vocabulary(dictionary, subwords), stack.embed_tokens.num_embeddings
            if vocabulary.size != symbols:
                raise EntaugError(
                    f"{dictionary} gives {vocabulary.size} symbols, and {name} was trained with {symbols}. "
                    "Name the folder of its own dictionaries with --model-data."
                )
            self._vocabularies.append(vocabulary)
            learned = stack.embed_positions
            self._limits.append(learned.num_embeddings - PAD - 1 if learned else None)

    def encode(self, sources: Sequence[str], targets: Sequence[str]) -> tuple[Ids, Ids]:
        (source, target), limits = self._vocabularies, self._limits
        return (
            [source.encode(text, self._prefix)[: limits[0]] for text in sources],
            [target.encode(text)[: limits[1]] for text in targets],
        )

    def logits(self, sources: Ids, labels: torch.Tensor) -> torch.Tensor:
        """The scores of each next token. `labels` is padded with -100."""
        previous = labels.masked_fill(labels < 0, PAD).roll(1, dims=1)
        previous[:, 0] = EOS
        return self.network(pad(sources, PAD, labels.device), previous)


def load(files: ModelFiles, scoring: Scoring, gpu: int | None) -> Scorer:
    model = FairseqModel(files.local().locations, scoring.langs, scoring.prefix)
    return NetworkScorer(model, choose_device(gpu), scoring.precision)
