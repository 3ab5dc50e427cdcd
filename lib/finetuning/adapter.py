"""Training a low-rank adapter on examples, with transformers' Trainer, and merging it into the model."""

import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence
from transformers.pytorch_utils import Conv1D

from entaug.lib.finetuning.examples import Example, loss
from entaug.lib.finetuning.whitening import Whitening, lora_layers
from entaug.lib.memory import keep_freed_memory
from entaug.lib.meter import Meter
from entaug.lib.models.batches import pad
from entaug.lib.models.devices import choose_device
from entaug.lib.models.huggingface import Network
from entaug.lib.models.network import IGNORED
from entaug.lib.rows import batches

TOKENS_PER_STEP, _FEWEST_STEPS = 320, 160  # On each side. Names are learnt by many small steps.
_LARGEST_STEP, _ENOUGH_STEPS = 2560, 500
_EXAMPLES_SORTED = (
    400  # So many are sorted by length together, which spares padding and keeps the order random.
)
_USUAL_WEIGHT = 0.5
_CHECKPOINTS = 10
_USUAL, _USUAL_TOKENS = 100, 6000  # The sentences that show what the inputs of a layer have in common.
_USUAL_BACKWARD, _BACKWARD_AT_ONCE = 64, 8  # Those of them that show it for its outputs.
_ALWAYS_KEPT = 2000  # Tokens. A vocabulary starts with its special and its commonest ones.


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    rank: int
    seed: int
    start: Path | None = None  # An adapter to train further, in place of a new one.


def train(
    model: Network, examples: Sequence[Example], how: Schedule, dtype: torch.dtype, checkpoints: Path
) -> Path:
    """One pass, which goes on from the checkpoint in that folder. Returns its last one; the model is spent."""
    torch.manual_seed(how.seed)
    keep_freed_memory()
    model.network.to(choose_device())
    if how.start:
        adapted = peft.PeftModel.from_pretrained(model.network, str(how.start), is_trainable=True)
    else:
        adapted = peft.get_peft_model(model.network, _adapter_for(model, how.rank))
    # With a grown vocabulary, PEFT would save the output layer too, which is cut down here.
    adapted.save_pretrained = partial(adapted.save_pretrained, save_embedding_layers=False)
    _halve_frozen_weights(adapted, dtype)
    size = step_size(sum(map(_length, examples)), model.network.device.type)
    steps = _steps(_with_fewer_outputs(model, examples), size, how.seed)
    count, vocabulary = len(steps), len({token for one in examples for token in one.target})
    # In older releases of torch, a cache would keep the weights' casts without their gradients.
    with torch.autocast(model.network.device.type, dtype, dtype != torch.float32, cache_enabled=False):
        usual = _usual(examples, how.seed)
        small = (_inputs(model, some) for some in batches(usual[:_USUAL_BACKWARD], _BACKWARD_AT_ONCE))
        whitening = Whitening(adapted, _inputs(model, usual), small, vocabulary)
    if not how.start:
        whitening.start()
    arguments = _OnOneDevice(
        str(checkpoints),
        num_train_epochs=1,
        per_device_train_batch_size=1,
        learning_rate=how.learning_rate * max(size / TOKENS_PER_STEP, 1) ** 0.5,
        adam_beta2=0.98,
        lr_scheduler_type="warmup_stable_decay",
        lr_scheduler_kwargs={"num_decay_steps": int(0.6 * count), "decay_type": "linear"},
        warmup_steps=max(1, count // 20),
        bf16=dtype == torch.bfloat16,
        use_cpu=not torch.cuda.is_available(),
        save_steps=1 / _CHECKPOINTS,
        logging_steps=10,
        seed=how.seed,
        report_to="none",
        disable_tqdm=True,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )
    trainer = _Trainer(
        adapted, arguments, partial(_collated, model), steps, callbacks=[whitening, _Progress()]
    )
    trainer.remove_callback(transformers.PrinterCallback)
    for folder in checkpoints.glob("checkpoint-*"):
        if not (folder / "whole").exists():  # A kill cut it short.
            shutil.rmtree(folder)
    trainer.train(resume_from_checkpoint=any(checkpoints.glob("checkpoint-*")))
    return checkpoints / f"checkpoint-{trainer.state.global_step}"


def step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.partition("-")[2])


def merge(model: Network, checkpoint: Path, strength: float = 1) -> None:
    """A `strength` below 1 gives the weights that far along the line from the old model to the new."""
    adapted = peft.PeftModel.from_pretrained(model.network, str(checkpoint), torch_device="cpu")
    for layer in lora_layers(adapted):
        layer.scale_layer(strength)
    adapted.merge_and_unload().eval()


class _OnOneDevice(transformers.TrainingArguments):
    """A step is too small to share, and DataParallel's threads would turn bf16 into fp16."""

    @property
    def n_gpu(self) -> int:
        return min(super().n_gpu, 1)


def _adapter_for(model: Network, rank: int) -> Any:
    """Each layer's adapter is scaled to its weights, which are ten times larger in some models than in others."""
    output = model.network.get_output_embeddings()
    layers = {
        name: layer
        for name, layer in model.network.named_modules()
        if isinstance(layer, torch.nn.Linear | Conv1D) and layer is not output and "vision" not in name
    }
    return peft.LoraConfig(
        r=rank,
        target_modules=list(layers),
        alpha_pattern={
            name: rank * layer.weight.std().item() / _USUAL_WEIGHT for name, layer in layers.items()
        },
        fan_in_fan_out=any(isinstance(layer, Conv1D) for layer in layers.values()),
    )


def _halve_frozen_weights(adapted: Any, dtype: torch.dtype) -> None:
    """Autocast would convert them anew in each step."""
    for layer in lora_layers(adapted):
        layer.get_base_layer().to(dtype)


def _with_fewer_outputs(model: Network, examples: Sequence[Example]) -> list[Example]:
    """Cuts the output layer down to the tokens that some example expects, and numbers them accordingly.

    Most of a vocabulary is for other languages, and scoring it would take much of each step.
    """
    first = torch.arange(min(_ALWAYS_KEPT, len(model.output_layer.weight)), dtype=torch.int32)
    kept = torch.cat([first, *(one.tokens.flatten() for one in examples)]).unique()
    output, rows = model.output_layer, kept.to(model.network.device).long()
    for layer, name, axis in (
        (output, "weight", 0),
        (output, "bias", 0),
        (model.network, "final_logits_bias", 1),
    ):
        if (values := getattr(layer, name, None)) is not None:
            setattr(layer, name, torch.nn.Parameter(values.index_select(axis, rows), requires_grad=False))
    return [one._replace(tokens=torch.searchsorted(kept, one.tokens)) for one in examples]


def _usual(examples: Sequence[Example], seed: int) -> list[Example]:
    """Sentences that are about as long as each other, so that little is padding."""
    some = sorted(random.Random(seed).sample(examples, min(len(examples), 4 * _USUAL)), key=_length)
    some = some[len(some) * 5 // 8 :][:_USUAL]
    return some[: int(_USUAL_TOKENS / _length(some[-1])) + 1]


def _inputs(model: Network, examples: Sequence[Example]) -> dict[str, Any]:
    sources, targets, *_ = zip(*examples, strict=True)
    return model.inputs(sources, pad(targets, IGNORED, model.network.device))


def step_size(tokens: float, device: str) -> float:
    """In tokens, of all that there are. A GPU takes no longer for a larger step, so there fewer steps save time."""
    larger = min(tokens / _ENOUGH_STEPS, _LARGEST_STEP) if device == "cuda" else 0
    return max(min(TOKENS_PER_STEP, tokens / _FEWEST_STEPS), larger)


def _steps(examples: Sequence[Example], tokens: float, seed: int) -> list[list[Example]]:
    mixed = random.Random(seed).sample(examples, len(examples))
    steps: list[list[Example]] = []
    for start in range(0, len(mixed), _EXAMPLES_SORTED):
        steps.append([])
        for example in sorted(mixed[start : start + _EXAMPLES_SORTED], key=_length):
            if len(steps[-1]) * _length(example) >= tokens:
                steps.append([])
            steps[-1].append(example)
    return steps


def _length(example: Example) -> float:
    return (len(example.source) + len(example.target)) / 2


def _collated(model: Network, steps: list[list[Example]]) -> dict[str, Any]:
    (step,) = steps
    sources, targets, tokens, chances, weights = zip(*step, strict=True)
    labels = pad(targets, IGNORED, torch.device("cpu"))
    return model.inputs(sources, labels) | {
        "tokens": pad_sequence(list(tokens), batch_first=True),
        "chances": pad_sequence(list(chances), batch_first=True),
        "weights": torch.tensor(weights)[:, None] * (labels != IGNORED) / TOKENS_PER_STEP,
    }


class _Trainer(transformers.Trainer):
    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> torch.Tensor:
        tokens, chances, weights = (inputs.pop(name) for name in ("tokens", "chances", "weights"))
        model.eval()  # With dropout, the model would differ from its old self before it has learnt anything.
        return (loss(model(**inputs).logits[:, -tokens.shape[1] :], tokens, chances) * weights).sum()


class _Progress(transformers.TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        doing = (
            f"Going on from step {state.global_step}" if state.global_step else f"{state.max_steps:,} steps"
        )
        self._meter = Meter("train", doing, state.max_steps, state.global_step)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        losses = [f"loss {facts['loss']:.3f}" for facts in state.log_history[-1:] if "loss" in facts]
        self._meter.set_postfix_str("".join(losses), refresh=False)
        self._meter.update()

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        *earlier, last = sorted(Path(args.output_dir).glob("checkpoint-*"), key=step_of)
        (last / "whole").touch()
        for folder in earlier:
            shutil.rmtree(folder)
