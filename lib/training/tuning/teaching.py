"""From the material to a saved model."""

import math
import shutil
from pathlib import Path

import torch
import transformers

from entaug.lib.languages.language import Language
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Request
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.huggingface import Network, NetworkDecoder
from entaug.lib.text.marks import LOST_LETTER
from entaug.lib.training.tuning import adapter
from entaug.lib.training.tuning.lessons import Lesson, as_before, as_given, swapped
from entaug.lib.training.tuning.material import FEWEST_NAMES, Material, Text, decoys
from entaug.lib.training.tuning.vocabulary import NewTokens

# For each synthetic pair. A bare name is cheap, and helps to learn its spelling.
BARE, _DECOYS = 0.5, 0.25


def teach(
    model: Network,
    material: Material,
    source: Language,
    how: adapter.Schedule,
    precision: str,
    checkpoints: Path,
) -> list[str]:
    """Changes the model in place. Returns the characters that got new tokens."""
    device = choose_device()
    # fp16 overflows in T5, and its gradients would need scaling.
    has_bf16 = (
        device.type == "cuda"
        and precision != "fp32"
        and torch.cuda.is_bf16_supported(including_emulation=False)
    )
    dtype = (
        torch.bfloat16 if has_bf16 or choose_precision(precision, device) == torch.bfloat16 else torch.float32
    )
    torch.set_flush_denormal(
        True
    )  # The gradients of unlikely tokens are that small, and would halve a CPU's speed.
    model.network.to(device)
    for part in model.network.modules() if device.type == "cpu" else ():
        if isinstance(part, transformers.PreTrainedModel):
            part.set_attn_implementation("eager")  # On a CPU, the fused kind is slower for sentences.
    new = NewTokens(model, [target for _, target in material.names], how.seed)
    with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
        lessons = _lessons(model, material, source, new, how.seed)
    adapter.train(model, lessons, how, dtype, checkpoints)
    new.finish()
    return new.characters


def _lessons(model: Network, material: Material, source: Language, new: NewTokens, seed: int) -> list[Lesson]:
    def spelled(pair: Text, name: Text) -> Text:
        return pair[0].replace(name[0], new.as_read(name[0])), pair[1].replace(
            name[1], new.with_stand_ins(name[1])
        )

    repeats = math.ceil(FEWEST_NAMES / len(material.names))
    sentences = decoys(material, source, round(_DECOYS * len(material.swaps) * repeats), seed)
    meter = Meter("decoys", "Translating sentences with names that only look taught", len(sentences))
    drafts = NetworkDecoder(model).translate(list(map(Request, sentences)), 1, meter)
    kept = [
        *material.real,
        *zip(sentences, (own[0].text.replace(LOST_LETTER, "") for own in drafts), strict=True),
    ]
    hosts = list(dict.fromkeys(swap.host for swap in material.swaps))
    meter = Meter("memory", "Noting what the model predicts today", len(hosts) + len(kept))
    before = as_before(model, hosts + kept, new.ids, meter)
    of_host = dict(zip(hosts, before, strict=False))
    given = as_given(model, [spelled(swap.pair, swap.name) for swap in material.swaps])
    bare = as_given(model, [spelled(name, name) for name in material.names])
    taught = [swapped(lesson, of_host[swap.host]) for lesson, swap in zip(given, material.swaps, strict=True)]
    taught += bare * max(1, round(BARE * len(given) / len(bare)))
    return taught * repeats + before[len(hosts) :]


def save(model: Network, folder: Path, notes: dict[str, bytes]) -> None:
    """The folder appears whole or not at all. `notes` are further files for it."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    model.network.save_pretrained(partial)
    model.tokenizer.save_pretrained(partial)
    for name, data in notes.items():
        (partial / name).write_bytes(data)
    partial.rename(folder)
