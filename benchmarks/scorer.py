"""Time the scorer beside a loop over one pair at a time, and beside plain batches of 64.

Usage: python benchmarks/scorer.py [--names N] [--model NAME --prefix TEXT --dictionary TSV]

With no --model it builds a Marian model, of Transformer-Big's size on a GPU and smaller on a CPU,
and trains it to transliterate invented names. Random weights would not do: they give every name
T = 1 in any precision. Needs no Spark.
"""

import argparse
import json
import random
import tempfile
import time
from pathlib import Path

import numpy as np
import tokenizers
import torch
import transformers

from entaug.lib.models.devices import choose_device
from entaug.lib.models.network import NetworkScorer
from entaug.lib.models.seq2seq import Seq2Seq

SIZES = {  # width, layers, vocabulary, training steps, names
    "cuda": (1024, 6, 32000, 1200, 100_000),
    "cpu": (512, 3, 8000, 0, 4_000),
}
SYLLABLES = 2000
LOOPED = 300  # The loop is timed on this many names, and scaled.


def invent_names(count, seed):
    """Names of 1 to 16 subwords, mostly short. A syllable has a usual spelling and a rare one."""
    rng = random.Random(seed)
    weights = np.cumsum(1 / (np.arange(SYLLABLES) + 10)).tolist()
    names = []
    for _ in range(count):
        length = min(16, max(1, round(rng.lognormvariate(1.1, 0.55))))
        syllables = rng.choices(range(SYLLABLES), cum_weights=weights, k=length)
        spelt = [s + SYLLABLES * (1 if rng.random() < 0.85 else 2) for s in syllables]
        names.append((" ".join(f"w{s}" for s in syllables), " ".join(f"w{s}" for s in spelt)))
    return names


def build_model(folder, device):
    width, layers, vocabulary, steps, _ = SIZES[device.type]
    words = ["<pad>", "</s>", "<unk>", *(f"w{i}" for i in range(vocabulary - 3))]
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({w: i for i, w in enumerate(words)}, "<unk>"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    core.post_processor = tokenizers.processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )
    shape = {"layers": layers, "attention_heads": width // 64, "ffn_dim": 4 * width}
    config = transformers.MarianConfig(
        vocab_size=vocabulary,
        d_model=width,
        **{f"{half}_{key}": value for half in ("encoder", "decoder") for key, value in shape.items()},
        pad_token_id=0,
        eos_token_id=1,
        decoder_start_token_id=0,
        scale_embedding=True,
    )
    torch.manual_seed(0)
    model = transformers.MarianMTModel(config).to(device).train()
    optimizer = torch.optim.AdamW(model.parameters(), lr=3e-4, betas=(0.9, 0.98))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min(1, (step + 1) / 400))
    for step in range(steps):
        sources, targets = zip(*invent_names(256, seed=step + 1), strict=True)
        batch = tokenizer(list(sources), text_target=list(targets), padding=True, return_tensors="pt")
        batch.pop("token_type_ids", None)
        batch["labels"][batch["labels"] == 0] = -100
        with torch.autocast(device.type, torch.bfloat16):
            loss = model(**batch.to(device)).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def timed(score, names):
    sources, targets = (list(side) for side in zip(*names, strict=True))
    score(sources[:128], targets[:128])
    start = time.perf_counter()
    scores = np.array(score(sources, targets))
    return time.perf_counter() - start, scores


def measure(folder, prefix, names, device):
    def load(precision):
        model = Seq2Seq(folder, "en", "fr", prefix)
        return model, NetworkScorer(model, device, precision)

    def in_fixed_batches(size, precision):
        model, scorer = load(precision)

        def score(sources, targets):
            with torch.autocast(device.type, scorer.dtype, enabled=scorer.dtype != torch.float32):
                return [
                    value
                    for at in range(0, len(sources), size)
                    for value in scorer.score_batch(
                        *model.encode(sources[at : at + size], targets[at : at + size])
                    )
                ]

        return score

    seconds = {"loop, fp32": timed(in_fixed_batches(1, "fp32"), names[:LOOPED])[0] * len(names) / LOOPED}
    seconds["batches of 64, fp32"], exact = timed(in_fixed_batches(64, "fp32"), names)
    precisions = ["auto", "fp32"]
    if device.type == "cuda":
        seconds["batches of 1024, fp32"] = timed(in_fixed_batches(1024, "fp32"), names)[0]
        seconds["batches of 1024, fp16"] = timed(in_fixed_batches(1024, "fp16"), names)[0]
        precisions.append("fp16")
    errors = {}
    for precision in precisions:
        seconds[f"entaug, {precision}"], scores = timed(load(precision)[1].difficulties, names)
        errors[precision] = float(np.abs(scores - exact).max())
    return {
        "device": torch.cuda.get_device_name() if device.type == "cuda" else "cpu",
        "names": len(names),
        "T at 5, 50 and 95%": np.percentile(exact, [5, 50, 95]).round(3).tolist(),
        "seconds": {name: round(value, 2) for name, value in seconds.items()},
        "largest error of T": errors,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--names", type=int)
    parser.add_argument("--model")
    parser.add_argument("--prefix", default="")
    parser.add_argument("--dictionary", type=Path, help="an entities.tsv, whose names --model scores")
    args = parser.parse_args()
    device = choose_device()
    with tempfile.TemporaryDirectory() as folder:
        if args.model:
            rows = args.dictionary.read_text(encoding="utf-8").splitlines()[1:]
            names = [tuple(row.split("\t")[:2]) for row in rows][: args.names]
        else:
            build_model(folder, device)
            names = invent_names(args.names or SIZES[device.type][-1], seed=0)
        print(json.dumps(measure(args.model or folder, args.prefix, names, device), indent=2))


if __name__ == "__main__":
    main()
