"""The oldest libraries that are admitted, and the models that differ from the usual ones."""

import json
import os
import subprocess
import sys
from pathlib import Path

import platformdirs
import pytest

from entaug import Translator
from entaug.lib.finetuning.saving import save
from entaug.lib.models.huggingface import open_model
from entaug.lib.models.scoring import Scoring
from tests.finetuning import lowest
from tests.models.tiny import save_tiny_model

LOWEST = [
    "transformers==4.50.0",
    "peft==0.15.0",
    "accelerate==1.0.0",
    "huggingface_hub==0.26.0",
    "tokenizers==0.21.0",
]


@pytest.mark.download
def test_the_lowest_versions_train_and_each_reads_what_the_other_saved(tmp_path):
    libraries = platformdirs.user_cache_path("entaug-tests") / "-".join(LOWEST)
    if not libraries.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", libraries, *LOWEST],
            check=True,
        )
    folders = [tmp_path / family for family in ("marian", "llama", "gemma3", "nllb", "m2m100", "gpt2")]
    for folder in folders:
        save(open_model(save_tiny_model(folder.name, folder.with_suffix(".base")), lowest.HOW), folder)
    # Today's datasets, which Trainer imports if it can, needs a newer huggingface_hub.
    start = f"import runpy, sys; sys.modules['datasets'] = None; runpy.run_path({lowest.__file__!r}, None, '__main__')"
    line = [sys.executable, "-c", start, *folders]
    done = subprocess.run(
        line, env=os.environ | {"PYTHONPATH": str(libraries)}, capture_output=True, text=True
    )
    assert not done.returncode, done.stderr[-3000:]
    version, found = json.loads(done.stdout.splitlines()[-1])
    assert (version, len(found)) == ("4.50.0", 8)
    for folder, logits in found.items():
        assert lowest.logits(folder) == pytest.approx(logits, abs=1e-3), folder
    assert json.loads((tmp_path / "llama.tuned/config.json").read_text())["use_cache"]


def prompt(folder):
    model = open_model(str(folder), Scoring("", ("zh", "en"), prompt="{source}:"))
    return model.tokenizer.decode(model.encode(["中国"], [""])[0][0])


def test_a_template_is_told_not_to_think(tmp_path):
    save_tiny_model("llama", tmp_path)
    (tmp_path / "chat_template.jinja").write_text("{{ 'New York' if enable_thinking is false else 'China' }}")
    assert prompt(tmp_path) == "New York"


def test_a_model_of_version_1_is_prompted_as_it_was_trained(tmp_path):
    assert "\n" not in prompt(save_tiny_model("gpt2", tmp_path))
    usage = {"source_lang": "zh", "target_lang": "en", "model_prefix": "", "prompt": "", "new_tokens": []}
    Path(tmp_path, "entaug.json").write_text(json.dumps(usage))
    assert prompt(tmp_path).endswith("\n")


@pytest.mark.download
def test_a_model_with_no_chat_template_answers_in_one_line():
    translator = Translator(
        "distilbert/distilgpt2", source_lang="en", target_lang="de", beam=1, check_languages=False
    )
    (line,) = translator.details(["The house is small."])
    assert len(line.text.strip().splitlines()) == 1
    assert not [fault for fault in line.faults if fault[0] == "dropped text"]
