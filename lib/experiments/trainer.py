"""From a folder's text in subwords to its checkpoint: binarize, train, average."""

import json
import logging
import math
import shutil
import time
import zipfile
from collections.abc import Iterable
from pathlib import Path

import torch

from entaug.lib.errors import EntaugError
from entaug.lib.experiments.environment import Environment
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.models.fairseq.checkpoint import load_state
from entaug.lib.storage.location import Location

log = logging.getLogger(__name__)
AVERAGED = 5
_SECONDS_BETWEEN_LINES = 30


def train(folder: ModelFolder, fairseq: Environment, label: str = "train") -> None:
    """Whatever an earlier run left to do. `label` opens each line of progress."""
    if folder.checkpoint.exists():
        return
    if not folder.binarized.exists():
        log.info("%-11s Binarizing", label)
        _binarize(folder, fairseq)
    recipe, last = folder.recipe, _restart_point(folder)
    where = f"{fairseq.gpus} GPUs" if fairseq.gpus else f"{fairseq.threads} CPU threads"
    where = where.removesuffix("s") if (fairseq.gpus or fairseq.threads) == 1 else where
    where += " in bf16" if fairseq.bf16 else ""
    log.info("%-11s Training on %s, from step %d to %d", label, where, last, recipe["steps"])
    if last < recipe["steps"]:
        command = "train-bf16" if fairseq.bf16 else "train"
        lines = fairseq.run(command, *_flags(folder, fairseq.gpus), transcript=folder.log)
        _show_progress(lines, label, recipe["steps"])
    log.info("%-11s Averaging the last checkpoints", label)
    average(list(_checkpoints(folder).values())[-AVERAGED:], folder.checkpoint)


def batches(tokens: int, batch: int, devices: int) -> tuple[int, int]:
    """The tokens in each batch, and the batches that each device sums, so that a step keeps its size."""
    summed = math.ceil(tokens / (batch * devices))
    return tokens // (summed * devices), summed


def _binarize(folder: ModelFolder, fairseq: Environment) -> None:
    (source, target), partial = folder.langs, folder.work / "data-bin.partial"
    shutil.rmtree(partial, ignore_errors=True)
    text = folder.text(source).parent
    flags = ["-s", source, "-t", target, "--trainpref", text / "train", "--destdir", partial]
    flags += ["--joined-dictionary"] if "--share-all-embeddings" in folder.recipe["fairseq_args"] else []
    list(fairseq.run("preprocess", *flags, "--workers", fairseq.threads, transcript=folder.log))
    for lang in folder.langs:
        shutil.copyfile(partial / f"dict.{lang}.txt", folder.path / f"dict.{lang}.txt")
    partial.rename(folder.binarized)
    shutil.rmtree(text.path)


def _flags(folder: ModelFolder, gpus: int) -> list[object]:
    recipe = folder.recipe
    tokens, summed = batches(recipe["tokens"], recipe["batch"], max(1, gpus))
    values = {
        "source-lang": recipe["source_lang"],
        "target-lang": recipe["target_lang"],
        "seed": recipe["seed"] % 2**31,
        "max-update": recipe["steps"],
        "max-tokens": tokens,
        "update-freq": summed,
        "save-dir": folder.checkpoints,
        # A short run still has five checkpoints, and all from its second half.
        "save-interval-updates": max(1, min(recipe["save_every"], recipe["steps"] // (2 * AVERAGED))),
        "keep-interval-updates": AVERAGED,
        "valid-subset": "train",  # fairseq opens one even where it validates nothing.
        "log-format": "json",
        "log-interval": 20,
    }
    switches = ["--no-epoch-checkpoints", "--disable-validation", "--fp16" if gpus else "--cpu"]
    flags = [part for name, value in values.items() for part in (f"--{name}", value)]
    return [folder.binarized, *flags, *switches, *recipe["fairseq_args"]]


def _checkpoints(folder: ModelFolder) -> dict[int, Path]:
    """By step, in order. A step that ends an epoch is saved as checkpoint_last.pt alone."""
    whole = filter(zipfile.is_zipfile, sorted(folder.checkpoints.glob("checkpoint_*.pt")))
    steps = {load_state(str(file), str(file))["optimizer_history"][-1]["num_updates"]: file for file in whole}
    return dict(sorted(steps.items()))


def _restart_point(folder: ModelFolder) -> int:
    """fairseq goes on from checkpoint_last.pt, which it writes in place: a kill can leave half of it."""
    saved, last = _checkpoints(folder), folder.checkpoints / "checkpoint_last.pt"
    if not saved:
        last.unlink(missing_ok=True)
    elif saved[max(saved)] != last:
        Location.of(saved[max(saved)]).copy_to(Location.of(last))
    return max(saved, default=0)


def _show_progress(lines: Iterable[str], label: str, steps: int) -> None:
    shown = time.monotonic()
    for line in lines:
        if "| train_inner | {" in line and time.monotonic() - shown >= _SECONDS_BETWEEN_LINES:
            facts, shown = json.loads(line[line.index("{") :]), time.monotonic()
            step = int(facts["num_updates"])
            minutes = (steps - step) / max(float(facts["ups"]), 0.01) / 60
            log.info(
                "%-11s   step %d of %d, loss %s, %.0f min left", label, step, steps, facts["loss"], minutes
            )


def average(checkpoints: list[Path], file: Path) -> None:
    if not checkpoints:
        raise EntaugError(
            f"fairseq saved no checkpoint for {file.parent}. Does --fairseq-args hold --no-save?"
        )
    states = [load_state(str(path), str(path)) for path in checkpoints]
    last = states[-1]
    mean = {key: torch.stack([s["model"][key].float() for s in states]).mean(0) for key in last["model"]}
    kept = {key: last[key] for key in ("args", "cfg", "optimizer_history")}
    with Location.of(file).create() as stream:
        extra = {"train_iterator": last["extra_state"]["train_iterator"]}
        torch.save({**kept, "model": mean, "extra_state": extra}, stream)
