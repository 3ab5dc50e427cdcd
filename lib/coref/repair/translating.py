"""N-best lists from a Hugging Face translation model."""

from collections.abc import Sequence

import torch

from entaug.lib.coref.files.nbest import Hypothesis
from entaug.lib.models.batches import TOKENS_PER_BATCH, run_in_batches
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.seq2seq import Seq2Seq


def translate(folder: str, prefix: str, sentences: Sequence[str], beam: int) -> list[list[Hypothesis]]:
    """Each sentence by itself, from Spanish to English. The scores are mean log-probabilities."""
    model, device = Seq2Seq(folder, "es", "en", prefix), choose_device()
    precision = choose_precision("auto", device)
    # T5 overflows in fp16, and would give an empty translation.
    model.network.to(device, torch.float32 if precision == torch.float16 else precision)
    sources, _ = model.encode(sentences, [""])

    @torch.inference_mode()
    def run(rows: list[int]) -> list[list[Hypothesis]]:
        output = model.generate(
            [sources[row] for row in rows],
            num_beams=beam,
            num_return_sequences=beam,
            early_stopping=True,
            output_scores=True,
        )
        texts = model.decode(output.sequences.tolist())
        found = [
            Hypothesis(" ".join(text.split()), score)
            for text, score in zip(texts, output.sequences_scores.tolist(), strict=True)
        ]
        return [found[at : at + beam] for at in range(0, len(found), beam)]

    # Every step's scores over the vocabulary are kept, so a GPU takes no more than a CPU's batch for each beam.
    tokens = TOKENS_PER_BATCH["cpu"] * (4 if device.type == "cuda" else 2) // beam
    return run_in_batches([(len(ids),) for ids in sources], run, tokens)
