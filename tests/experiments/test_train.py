import json
import shutil
from dataclasses import replace

import pytest
import torch

from entaug.conf.experiments import TrainingSettings
from entaug.conf.presets import Preset
from entaug.jobs.cli import main
from entaug.lib.experiments import trainer
from entaug.lib.experiments.environment import Environment
from entaug.lib.experiments.folder import ModelFolder
from entaug.lib.experiments.translator import Decoding
from entaug.lib.models.fairseq.checkpoint import load_state, read_checkpoint
from entaug.lib.storage.folders import alone_in
from tests.stores.volume import as_a_volume

PAIRS = [
    ("布什访问了墨西哥。", "Bush visited Mexico."),
    ("你好，世界！", "Hello, world!"),
    ("谢谢", "Thanks"),
]


def refusal(capsys, *arguments):
    with pytest.raises(SystemExit):
        main(list(map(str, arguments)))
    return capsys.readouterr().err.splitlines()[-1]


def weights(file):
    return read_checkpoint(str(file), "").weights


@pytest.fixture(scope="module")
def flags(tiny, tmp_path_factory):
    """A corpus that a tiny model learns by heart."""
    file = tmp_path_factory.mktemp("corpus") / "pairs.tsv"
    file.write_text("".join(f"{source}\t{target}\n" for source, target in PAIRS * 51), encoding="utf-8")
    return [*tiny[2:], f"--input={file}", "--steps=47", "--fairseq-args=--max-tokens 100"]


@pytest.fixture(scope="module")
def model(flags, spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    with as_a_volume(folder):
        main(["train", *flags, f"--output={folder}"])
    return ModelFolder(folder)


def test_a_trained_model_translates_to_plain_text_line_for_line(model, tmp_path):
    (tmp_path / "in").write_text(
        f"\ufeff{PAIRS[2][0]}\r\n\r\n{PAIRS[0][0]}\r\n{PAIRS[1][0]}", encoding="utf-8"
    )
    files = [f"--source={tmp_path / 'in'}", f"--output={tmp_path / 'out'}"]
    with as_a_volume(tmp_path):
        main(["translate", f"--model={model.path}", *files])
    assert (tmp_path / "out").read_text() == "Thanks\n\nBush visited Mexico.\nHello, world!\n"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in", "out"]


def test_the_log_holds_every_step_of_fairseqs(model):
    assert all(f"fairseq_cli.{step}" in model.log.read_text() for step in ("preprocess", "train"))


def test_the_checkpoint_is_the_mean_of_the_last_five(model):
    saved = trainer._checkpoints(model)
    assert list(saved)[-1] == 47
    key, last = "decoder.layers.0.fc1.weight", [weights(file) for file in list(saved.values())[-5:]]
    assert len(last) == 5
    assert torch.allclose(weights(model.checkpoint)[key], sum(one[key] for one in last) / 5, atol=1e-6)


def test_training_resumes_after_a_kill_in_the_middle_of_a_save(model, fairseq, tmp_path):
    killed = ModelFolder(shutil.copytree(model.path, tmp_path / "killed"))
    killed.checkpoint.unlink()
    killed.log.unlink()
    for file in killed.checkpoints.glob("*_47.pt"):
        file.unlink()
    (killed.checkpoints / "checkpoint_last.pt").write_bytes(model.checkpoint.read_bytes()[:1000])
    trainer.train(killed, fairseq)
    assert "Loaded checkpoint" in killed.log.read_text()
    assert all(
        torch.allclose(a, b, atol=1e-5)
        for a, b in zip(*(weights(m.checkpoint).values() for m in (model, killed)), strict=True)
    )


def test_training_in_the_other_precision_goes_on_to_nearly_the_same_model(model, fairseq, tmp_path):
    other = ModelFolder(shutil.copytree(model.path, tmp_path / "other"))
    for file in (other.checkpoint, *other.checkpoints.glob("*_47.pt"), *other.checkpoints.glob("*_last.pt")):
        file.unlink()
    trainer.train(other, replace(fairseq, bf16=not fairseq.bf16))
    key, saved = "decoder.layers.0.fc1.weight", trainer._checkpoints(model)
    start, usual, found = (
        weights(file)[key] for file in (saved[44], saved[47], trainer._checkpoints(other)[47])
    )
    assert 0 < (found - usual).norm() < 0.1 * (usual - start).norm()


def test_translating_resumes_after_a_kill(model, fairseq, tmp_path):
    translation = Decoding(model, [source for source, _ in PAIRS], 2, tmp_path)
    translation.file_from(0).write_text(json.dumps([["▁Bush"]]) + '\n[["▁Hel')
    assert translation.run(fairseq) == ["Bush", "Hello, world!", "Thanks"]


def test_a_trained_model_is_never_overwritten(model, flags, fairseq, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(Environment, "find", lambda given: fairseq)  # Spares three starts.
    before, output = model.checkpoint.stat().st_mtime_ns, f"--output={model.path}"
    assert "its seed differs" in refusal(capsys, "train", *flags, output, "--seed=2")
    with alone_in(model.path):
        assert "Another run is at work" in refusal(capsys, "train", *flags, output)
    main(["train", *flags, output])
    assert model.checkpoint.stat().st_mtime_ns == before

    (tmp_path / "checkpoint.pt").write_text("mine")
    assert "is not empty" in refusal(capsys, "train", *flags, f"--output={tmp_path}")


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--preset=huge", "Cannot read --preset huge"),
        ("--fairseq=/nowhere", "neither an environment"),
        ("--fairseq=python", "No module named 'fairseq'"),
        ("--method=other", "one of plain, placeholder"),
        ("--output=s3://bucket/model", "must be a folder on this machine"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_written(flag, message, tiny, capsys, tmp_path):
    assert message in refusal(capsys, "train", *tiny, f"--output={tmp_path / 'model'}", flag)
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("gpus", "expected"), [(1, (4096, 32)), (8, (4096, 4)), (3, (3971, 11)), (64, (2048, 1))]
)
def test_the_papers_step_has_its_tokens_on_any_number_of_gpus(gpus, expected):
    preset = Preset.of(TrainingSettings(preset="paper"))
    assert trainer.batches(preset.tokens, preset.batch, gpus) == expected


def test_fairseq_takes_the_papers_preset(model, fairseq, tmp_path):
    """With its widths cut down, for one step."""
    folder = ModelFolder(
        shutil.copytree(model.path, tmp_path / "paper", ignore=shutil.ignore_patterns("check*"))
    )
    sizes = ("embed-dim 32", "ffn-embed-dim 32", "layers 1")
    small = " ".join(f"--{side}-{size}" for side in ("encoder", "decoder") for size in sizes)
    preset = Preset.of(TrainingSettings(preset="paper", fairseq_args=small))
    (folder.path / folder.RECIPE).write_text(
        json.dumps({"format_version": 1, **model.recipe, **vars(preset), "steps": 1})
    )
    trainer.train(folder, fairseq)
    config = load_state(str(folder.checkpoint), "")["cfg"]
    assert config["optimization"]["update_freq"] == [32]
    assert config["lr_scheduler"]["warmup_updates"] == 10_000
