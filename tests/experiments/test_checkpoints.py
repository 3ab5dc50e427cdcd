"""Scoring with checkpoints that real fairseq trained, in an environment that has no fairseq."""

import argparse
import importlib.util
import io
import math
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import sentencepiece
import torch
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from entaug import augment
from entaug.lib.errors import EntaugError
from entaug.lib.models.devices import choose_device
from entaug.lib.models.fairseq.checkpoint import load_state
from entaug.lib.models.fairseq.files import find_checkpoint
from entaug.lib.models.fairseq.model import FairseqModel
from entaug.lib.models.network import NetworkScorer
from tests.conftest import ROOT

SAMPLE, LANGS = ROOT / "examples" / "sample", ("zh", "en")
ROWS = [line.split("\t") for line in (SAMPLE / "dictionary.tsv").read_text(encoding="utf-8").splitlines()[1:]]
NAMES = {"zh": [row[0] for row in ROWS] + ["鱻鱻"], "en": [row[1] for row in ROWS] + ["Ωmega"]}


@pytest.fixture(scope="module")
def trained(fairseq, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoints")
    sides = {lang: (SAMPLE / f"sample.{lang}").read_text(encoding="utf-8").splitlines() for lang in LANGS}
    for kind in ("spm", "bpe"):
        (folder / kind).mkdir()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sides["zh"] + sides["en"]),
        model_prefix=folder / "spm" / "spm",
        vocab_size=1500,
        model_type="bpe",
        minloglevel=2,
    )
    with (folder / "bpe" / "codes").open("w+", encoding="utf-8") as codes:
        learn_bpe(io.StringIO("\n".join(sides["en"])), codes, 200)
        bpe = BPE(codes)
    pieces = sentencepiece.SentencePieceProcessor(str(folder / "spm" / "spm.model"))
    for kind, cut in (
        ("spm", lambda text: " ".join(pieces.encode(text, out_type=str))),
        ("bpe", bpe.segment),
    ):
        for part, texts in (("train", sides), ("names", NAMES)):
            for lang in LANGS:
                lines = "".join(f"{cut(text)}\n" for text in texts[lang])
                (folder / kind / f"{part}.{lang}").write_text(lines, encoding="utf-8")
    script = Path(__file__).with_name("make_checkpoints.py")
    variables = {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1", "PYTHONUTF8": "1"}
    subprocess.run([fairseq.python, script], cwd=folder, env=os.environ | variables, check=True)
    return folder


def probabilities(checkpoint, data, subwords=(), langs=LANGS):
    files = find_checkpoint(str(checkpoint), langs, str(data), subwords)
    scorer = NetworkScorer(FairseqModel(files.locations, langs), choose_device(), "fp32")
    return [1 - score for score in scorer.difficulties(NAMES["zh"], NAMES["en"])]


def by_fairseq(folder):
    rows = (line.split("\t") for line in (folder / "scores.txt").read_text(encoding="utf-8").splitlines())
    scores = {int(row[0][2:]): 2 ** float(row[1]) for row in rows if row[0].startswith("H-")}
    return [scores[row] for row in range(len(NAMES["zh"]))]


def edited(trained, tmp_path, change):
    state = load_state(str(trained / "post-norm" / "checkpoint_last.pt"), "")
    change(state)
    torch.save(state, tmp_path / "edited.pt", _use_new_zipfile_serialization=False)
    return tmp_path / "edited.pt"


@pytest.mark.parametrize(("name", "kind"), [("post-norm", "spm"), ("pre-norm", "spm"), ("learned", "bpe")])
def test_probabilities_are_those_of_fairseq_generate(trained, name, kind):
    assert not importlib.util.find_spec("fairseq")
    expected = by_fairseq(trained / name)
    assert max(expected) > 3 * min(expected)
    assert probabilities(trained / name / "checkpoint_last.pt", trained / kind) == pytest.approx(
        expected, rel=1e-4
    )


def test_fastbpe_codes_are_read_too(trained, tmp_path):
    merges = (trained / "bpe" / "codes").read_text(encoding="utf-8").splitlines()[1:]
    (tmp_path / "fast").write_text("".join(f"{merge} 7\n" for merge in merges), encoding="utf-8")
    found = probabilities(
        trained / "learned" / "checkpoint_last.pt", trained / "bpe", [str(tmp_path / "fast")]
    )
    assert found == pytest.approx(by_fairseq(trained / "learned"), rel=1e-4)


def test_the_layout_before_fairseq_0_10_is_read(trained, tmp_path):
    def age(state):
        state["args"], weights = state.pop("cfg")["model"], state["model"]
        weights["decoder.embed_out"] = weights.pop("decoder.output_projection.weight")
        for key in [key for key in weights if ".q_proj." in key]:
            parts = [weights.pop(key.replace("q_proj", f"{part}_proj")) for part in "qkv"]
            weights[key.replace("q_proj.", "in_proj_")] = torch.cat(parts)
        # As before April 2019, when the published WMT models were trained.
        for key in [key for key in weights if key.startswith("encoder.layers.")]:
            old = key.replace("self_attn_layer_norm", "layer_norms.0").replace(
                "final_layer_norm", "layer_norms.1"
            )
            weights[old] = weights.pop(key)
        for key in [key for key in weights if key.startswith("decoder.layers.0.")]:
            old = key
            for number, name in enumerate(("self_attn", "encoder_attn", "final")):
                old = old.replace(f"{name}_layer_norm", f"layer_norms.{number}")
            weights[old] = weights.pop(key)

    found = probabilities(edited(trained, tmp_path, age), trained / "spm")
    assert found == pytest.approx(by_fairseq(trained / "post-norm"), rel=1e-4)


def test_the_job_scores_with_a_checkpoint_and_the_files_beside_it(trained, spark, tmp_path):
    for name in ("spm/dict.zh.txt", "spm/dict.en.txt", "spm/spm.model", "pre-norm/checkpoint_last.pt"):
        shutil.copy(trained / name, tmp_path)
    result = augment(
        spark,
        source=SAMPLE / "sample.zh",
        target=SAMPLE / "sample.en",
        source_lang="zh",
        target_lang="en",
        dictionary=SAMPLE / "dictionary.tsv",
        model=tmp_path / "checkpoint_last.pt",
    )
    expected = dict(zip(zip(*NAMES.values(), strict=True), by_fairseq(trained / "pre-norm"), strict=True))
    rows = result.entities.collect()
    assert len(rows) == len(ROWS)
    assert all(
        math.isclose(1 - row.difficulty, expected[row.source, row.target], rel_tol=1e-3) for row in rows
    )
    assert not result.manifest["difficulty"]["estimate"]


def test_another_architecture_is_refused_by_name(trained, tmp_path):
    with pytest.raises(EntaugError, match="this has --arch lstm"):
        probabilities(trained / "lstm" / "checkpoint_last.pt", trained / "spm")
    file = edited(
        trained, tmp_path, lambda state: vars(state["cfg"]["model"]).update(cross_self_attention=True)
    )
    with pytest.raises(EntaugError, match="this has --cross-self-attention"):
        probabilities(file, trained / "spm")
    file = edited(trained, tmp_path, lambda state: state["model"].update({"decoder.c_attn": torch.ones(2)}))
    with pytest.raises(EntaugError, match=r"decoder\.c_attn is not a plain Transformer's"):
        probabilities(file, trained / "spm")


def test_files_of_another_model_are_refused(trained, tmp_path):
    checkpoint = trained / "post-norm" / "checkpoint_last.pt"
    with pytest.raises(EntaugError, match=r"needs dict\.zh\.txt.*--model-data"):
        probabilities(checkpoint, tmp_path)
    with pytest.raises(EntaugError, match=r"dict\.zh\.txt gives \d+ symbols"):
        probabilities(checkpoint, trained / "bpe")
    with pytest.raises(EntaugError, match=r"was not made with .*codes"):
        probabilities(checkpoint, trained / "spm", [str(trained / "bpe" / "codes")])
    with pytest.raises(EntaugError, match="translates zh into en, and the corpus the other way"):
        probabilities(checkpoint, trained / "spm", langs=("en", "zh"))


def test_a_checkpoint_never_runs_code(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.makedirs, (str(tmp_path / "ran"),)

    torch.save({"model": {}, "args": argparse.Namespace(arch=MakesAFolder())}, tmp_path / "a.pt")
    with pytest.raises(EntaugError, match=r"os\.makedirs, and entaug runs no code"):
        load_state(str(tmp_path / "a.pt"), "a.pt")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", [b"", b"some text\n", b"PK\x03\x04cut"])
def test_a_damaged_checkpoint_is_one_line(tmp_path, content):
    (tmp_path / "a.pt").write_bytes(content)
    with pytest.raises(EntaugError, match=r"^Cannot load a\.pt: it is damaged"):
        load_state(str(tmp_path / "a.pt"), "a.pt")
