"""Run by test_versions.py, with the lowest transformers, peft and accelerate that setup.py admits."""

import json
import sys
from pathlib import Path

import torch
import transformers

from entaug.lib.finetuning import adapter, teaching
from entaug.lib.finetuning.data import Swap, TuningData
from entaug.lib.languages import language
from entaug.lib.models.huggingface import open_model
from entaug.lib.models.scoring import Scoring

HOW = Scoring("", ("zh", "en"))
NAME, HOST = ("菲律宾", "Philippines"), ("一家在荷兰的公司", "a company in the Netherlands")


def logits(folder):
    model = open_model(str(folder), HOW)
    sources, targets = model.encode(*zip(HOST, strict=True))
    with torch.no_grad():
        return model.logits(sources, torch.tensor(targets)).flatten()[:2000].tolist()


def teach(base):
    data = TuningData([NAME], [Swap(NAME, NAME, HOST)], [HOST], [], [])
    model, steps = teaching.open_to_teach(str(base), HOW), base.with_suffix(".steps")
    last = teaching.teach(model, data, language("zh"), adapter.Schedule(0.01, 4, 1), "fp32", steps)
    teaching.save_taught(str(base), HOW, data, 1, last, base.with_suffix(".tuned"))
    return base.with_suffix(".tuned")


if __name__ == "__main__":
    folders = list(map(Path, sys.argv[1:]))
    folders += [teach(folder) for folder in folders[:2]]
    print(json.dumps([transformers.__version__, {str(folder): logits(folder) for folder in folders}]))
