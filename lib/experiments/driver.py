"""What runs in fairseq's own environment, which has no entaug and may have Python 3.8.

Usage: python driver.py gpus | preprocess FLAGS | train FLAGS | train-bf16 FLAGS | translate MODEL REQUESTS RESULTS BEAM
"""

from __future__ import annotations

import importlib
import itertools
import json
import logging
import os
import sys
import threading
import time
from typing import Any

_CHUNK, _BATCH_TOKENS = 1000, 2000
_ROWS = 32


class _NewLog(logging.FileHandler):
    """fairseq-preprocess opens its log for appending, which Databricks' volumes do not allow."""

    def __init__(self, filename: str) -> None:
        super().__init__(filename, mode="w")


def _end_with_parent() -> None:
    """Standard input closes when entaug dies. An orphan would train on, beside the run that resumes."""
    os.read(0, 1)
    os._exit(1)


def _mix_precision() -> None:
    """Products in bf16, with weights and loss in fp32. fairseq's own --amp is for GPUs alone."""
    import torch
    from fairseq.tasks import FairseqTask

    step, mixed = FairseqTask.train_step, torch.autocast("cpu", torch.bfloat16)
    FairseqTask.train_step = lambda task, *, criterion, **rest: step(task, criterion=mixed(criterion), **rest)
    functional: Any = torch.nn.functional
    plain_linear, plain_attention = functional.linear, functional.scaled_dot_product_attention

    def linear(inputs: Any, weight: Any, bias: Any = None) -> Any:
        """oneDNN compiles a kernel for each shape, and no two batches would have the same."""
        rows = inputs.reshape(-1, inputs.size(-1))
        outputs = plain_linear(functional.pad(rows, (0, 0, 0, -len(rows) % _ROWS)), weight, bias)
        return outputs[: len(rows)].view(*inputs.shape[:-1], -1)

    @torch.autocast("cpu", enabled=False)
    def attention(*arguments: Any) -> Any:
        """Its gradient in bf16 would take a third of a step."""
        return plain_attention(*(one.float() if torch.is_tensor(one) else one for one in arguments))

    functional.linear, functional.scaled_dot_product_attention = linear, attention


def _translate(folder: str, requests: str, results: str, beam: str) -> None:
    """A request is a source and a prefix. Each chunk's results are a line, which is then announced."""
    import torch
    from fairseq import checkpoint_utils
    from fairseq.sequence_generator import SequenceGenerator

    (model,), _, task = checkpoint_utils.load_model_ensemble_and_task(
        [os.path.join(folder, "checkpoint.pt")], arg_overrides={"data": folder}
    )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = model.to(device).eval()
    sources, targets = task.source_dictionary, task.target_dictionary
    generator = SequenceGenerator([model], targets, beam_size=int(beam), max_len_a=2)
    longest = min(model.max_positions()) - 1

    def padded(rows: list[list[int]]) -> Any:
        tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
        return torch.nn.utils.rnn.pad_sequence(tensors, True, sources.pad()).to(device)

    def decode(batch: list[Any]) -> list[list[str]]:
        tokens = padded([[*map(sources.index, source[:longest]), sources.eos()] for source, _ in batch])
        prefixes = [[targets.index(piece) for piece in prefix[: longest - 1]] for _, prefix in batch]
        generator.max_len_b = 10 + max(map(len, prefixes))
        sample = {"net_input": {"src_tokens": tokens, "src_lengths": tokens.ne(sources.pad()).sum(1)}}
        found = generator.generate([model], sample, prefix_tokens=padded(prefixes) if any(prefixes) else None)
        outputs = [found[at][0]["tokens"].tolist()[len(prefix) : -1] for at, prefix in enumerate(prefixes)]
        return [[targets[token] for token in output] for output in outputs]

    with open(requests, encoding="utf-8") as asked, open(results, "w", encoding="utf-8") as answered:
        while chunk := [json.loads(line) for line in itertools.islice(asked, _CHUNK)]:
            started = time.perf_counter()
            waiting = sorted(range(len(chunk)), key=lambda row: -len(chunk[row][0]))
            done: dict[int, list[str]] = {}
            while waiting:
                size = max(1, _BATCH_TOKENS // (len(chunk[waiting[0]][0]) + 1))
                rows, waiting = waiting[:size], waiting[size:]
                done.update({rows[at]: output for at, output in enumerate(decode([chunk[r] for r in rows]))})
            print(json.dumps([done[row] for row in range(len(chunk))]), file=answered, flush=True)
            print(f"translated {len(chunk)} in {time.perf_counter() - started}", flush=True)


def main(command: str, *arguments: str) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if command == "gpus":
        importlib.import_module("fairseq")
        print(f"gpus {importlib.import_module('torch').cuda.device_count()}")
    elif command == "translate":
        _translate(*arguments)
    else:
        if command == "train-bf16":
            command = "train"
            _mix_precision()
        sys.argv = [f"fairseq-{command}", *arguments]
        program = importlib.import_module(f"fairseq_cli.{command}")
        if command == "preprocess":
            logging.FileHandler = _NewLog  # type: ignore[assignment, misc]
        program.cli_main()


if __name__ == "__main__":
    del sys.path[0]  # This folder's modules must not hide fairseq's own imports.
    main(*sys.argv[1:])
