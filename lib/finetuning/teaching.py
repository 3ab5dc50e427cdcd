"""From the data to a saved model."""

import json
import math
from pathlib import Path

import torch

from entaug.lib.finetuning import adapter
from entaug.lib.finetuning.data import FEWEST_NAMES, Swap, Text, TuningData
from entaug.lib.finetuning.examples import Example, as_before, as_given, swapped
from entaug.lib.finetuning.lookalikes import LookAlikes, with_names
from entaug.lib.finetuning.saving import save
from entaug.lib.finetuning.vocabulary import NewTokens
from entaug.lib.languages.language import Language
from entaug.lib.meter import Meter
from entaug.lib.models.decoding import Request
from entaug.lib.models.devices import choose_device, choose_precision
from entaug.lib.models.files import USAGE
from entaug.lib.models.huggingface import Network, NetworkDecoder, open_model
from entaug.lib.models.scoring import Scoring
from entaug.lib.models.usage import as_json, remembered_by
from entaug.lib.storage.upgrades import USAGE_FORMAT
from entaug.lib.text.marks import LOST_LETTER

_UNKNOWN = "\U00013000"  # A hieroglyph, which no Unigram tokenizer has.
# For each synthetic pair. A name alone is cheap, and helps to learn its spelling.
BARE, LOOK_ALIKES, BARE_LOOK_ALIKES = 0.5, 0.3, 0.4
_CONTRASTED = 2  # One look-alike in so many is held along the taught translation, not along its own.


def open_to_teach(folder: str, how: Scoring) -> Network:
    """On a CPU, fused attention is slower for sentences."""
    return open_model(
        folder, how, **({"attn_implementation": "eager"} if choose_device().type == "cpu" else {})
    )


def training_precision(precision: str) -> torch.dtype:
    """Never fp16, which overflows in T5, and whose gradients would need scaling."""
    device = choose_device()
    if device.type == "cuda" and precision != "fp32":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    return torch.bfloat16 if choose_precision(precision, device) == torch.bfloat16 else torch.float32


def teach(
    model: Network,
    data: TuningData,
    source: Language,
    how: adapter.Schedule,
    precision: str,
    checkpoints: Path,
    part: TuningData | None = None,
) -> Path:
    """Returns the last of the `checkpoints`, for `save_taught`. With a `part` of the data, it trains on that alone."""
    device, dtype = choose_device(), training_precision(precision)
    new = NewTokens(model, data.names, how.seed)
    model.network.to(device)
    # The gradients of unlikely tokens are that small, and would halve a CPU's speed.
    torch.set_flush_denormal(True)
    try:
        with torch.autocast(device.type, dtype, enabled=dtype != torch.float32):
            some, seed = (part, how.seed + 2) if part else (data, how.seed)
            examples = _examples(model, some, [*data.names, *data.earlier], source, new, seed)
        return adapter.train(model, examples, how, dtype, checkpoints)
    finally:
        torch.set_flush_denormal(False)


def _examples(
    model: Network, data: TuningData, known: list[Text], source: Language, new: NewTokens, seed: int
) -> list[Example]:
    def spelled(pair: Text, name: Text) -> Text:
        return pair[0].replace(name[0], new.as_read(name[0])), pair[1].replace(
            name[1], new.with_stand_ins(name[1])
        )

    repeats = math.ceil(FEWEST_NAMES / len(data.names))
    others = LookAlikes(known, [text for text, _ in data.real], source, seed)
    sentences, unlikely = _to_hold(
        data, others, data.look_alike_share * len(data.swaps) * repeats / len(data.names), seed
    )
    sentences = list(map(new.as_read, sentences))
    contrasts = [(new.as_read(text), new.with_stand_ins(taught)) for text, taught in unlikely]
    # A name that has new tokens must not capture the text that is still unknown.
    strange = [swap for swap in data.swaps if new.as_read(swap.name[0]) != swap.name[0]]
    sentences += [swap.pair[0].replace(swap.name[0], _UNKNOWN) for swap in strange * repeats][::2]
    meter = Meter("look-alikes", "Translating sentences with look-alikes", len(sentences))
    drafts = NetworkDecoder(model).translate(list(map(Request, sentences)), 1, meter)
    kept = [
        *data.real,
        *contrasts,
        *zip(sentences, (own[0].text.replace(LOST_LETTER, "") for own in drafts), strict=True),
    ]
    hosts = list(dict.fromkeys(swap.host for swap in data.swaps))
    meter = Meter("old model", "Recording what it predicts today", len(hosts) + len(kept))
    before = as_before(model, hosts + kept, new.ids, meter)
    of_host = dict(zip(hosts, before, strict=False))
    given = as_given(model, [spelled(swap.pair, swap.name) for swap in data.swaps])
    bare = as_given(model, [spelled(name, name) for name in data.names])
    taught = [swapped(example, of_host[swap.host]) for example, swap in zip(given, data.swaps, strict=True)]
    taught += bare * max(1, round(BARE * len(given) / len(bare)))
    # The more look-alikes pull the other way, the more the names must weigh.
    weighted = [one._replace(weight=min(max(1, data.look_alike_share), 2)) for one in taught]
    return weighted * repeats + before[len(hosts) :]


def _to_hold(
    data: TuningData, others: LookAlikes, pairs_per_name: float, seed: int
) -> tuple[list[str], list[Text]]:
    """Sentences that the model should go on translating as it does, and pairs that it should go on finding unlikely."""
    alone = [Swap(name, name, name) for name in data.names]
    probes = others.in_sentences(data.swaps, round(LOOK_ALIKES * pairs_per_name))
    probes += others.in_sentences(alone, round(BARE_LOOK_ALIKES * pairs_per_name))
    contrasts = [(probe.sentence, probe.taught) for probe in probes[::_CONTRASTED]]
    del probes[::_CONTRASTED]
    probes += with_names(data.earlier, data.swaps, data.pairs_per_earlier_name, seed)
    return [
        *(probe.sentence for probe in probes),
        *(name for name, _ in data.earlier * (data.pairs_per_earlier_name // 4)),
    ], contrasts


def earlier_names(base: str) -> list[Text]:
    """Those that `finetune` has taught the model."""
    return [(source, target) for source, target in remembered_by(base, with_names=True).get("names", [])]


def save_taught(
    base: str, how: Scoring, data: TuningData, seed: int, checkpoint: Path, folder: Path, strength: float = 1
) -> None:
    """The base model with its adapter merged in."""
    model = open_model(base, how)
    new = NewTokens(model, data.names, seed)
    adapter.merge(model, checkpoint, strength)
    new.finish()
    save(model, folder)
    before = remembered_by(base)
    usage = as_json(how) | {
        "format_version": USAGE_FORMAT,
        "answers_below": before.get("answers_below", False),
        "new_tokens": [*before.get("new_tokens", []), *new.characters],
        "names": [*data.earlier, *data.names],
    }
    (folder / USAGE).write_text(json.dumps(usage))
