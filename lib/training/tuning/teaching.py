"""From the material to a saved model."""

import json
import math
from pathlib import Path

import torch

from entaug.lib.languages.language import Language
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Request
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.files import USAGE
from entaug.lib.models.huggingface import Network, NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import FORMAT_VERSION, as_json, read_json
from entaug.lib.text.marks import LOST_LETTER
from entaug.lib.training.tuning import adapter
from entaug.lib.training.tuning.lessons import Lesson, as_before, as_given, swapped
from entaug.lib.training.tuning.material import FEWEST_NAMES, Material, Text, decoys
from entaug.lib.training.tuning.saving import save
from entaug.lib.training.tuning.vocabulary import NewTokens

_UNKNOWN = "\U00013000"  # A hieroglyph, which no Unigram tokenizer has.
# For each synthetic pair. A bare name is cheap, and helps to learn its spelling.
BARE, _DECOYS = 0.5, 0.25


def open_to_teach(folder: str, how: Scoring) -> Network:
    """On a CPU, fused attention is slower for sentences."""
    return open_model(
        folder, how, **({"attn_implementation": "eager"} if choose_device().type == "cpu" else {})
    )


def teach(
    model: Network,
    material: Material,
    source: Language,
    how: adapter.Schedule,
    precision: str,
    checkpoints: Path,
) -> None:
    """The result is the adapters in `checkpoints`, for `save_taught`."""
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
    # The gradients of unlikely tokens are that small, and would halve a CPU's speed.
    torch.set_flush_denormal(True)
    new = NewTokens(model, material.names, how.seed)
    model.network.to(device)
    with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
        lessons = _lessons(model, material, source, new, how.seed)
    adapter.train(model, lessons, how, dtype, checkpoints)


def _lessons(model: Network, material: Material, source: Language, new: NewTokens, seed: int) -> list[Lesson]:
    def spelled(pair: Text, name: Text) -> Text:
        return pair[0].replace(name[0], new.as_read(name[0])), pair[1].replace(
            name[1], new.with_stand_ins(name[1])
        )

    repeats = math.ceil(FEWEST_NAMES / len(material.names))
    sentences = decoys(material, source, round(_DECOYS * len(material.swaps) * repeats), seed)
    # A name that has new tokens must not capture the text that is still unknown.
    strange = [swap for swap in material.swaps if new.as_read(swap.name[0]) != swap.name[0]]
    sentences += [swap.pair[0].replace(swap.name[0], _UNKNOWN) for swap in strange * repeats][::2]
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


def save_taught(
    base: str, how: Scoring, material: Material, seed: int, checkpoint: Path, folder: Path
) -> None:
    """The base model with one of its adapters merged in."""
    model = open_model(base, how)
    new = NewTokens(model, material.names, seed)
    adapter.merge(model, checkpoint)
    new.finish()
    save(model, folder)
    # A model that version 1 made keeps the way in which it was prompted.
    version = (
        read_json(base, USAGE).get("format_version", 1) if Path(base, USAGE).exists() else FORMAT_VERSION
    )
    usage = as_json(how) | {"format_version": version, "new_tokens": new.characters}
    (folder / USAGE).write_text(json.dumps(usage))
