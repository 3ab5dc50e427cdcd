"""The training files in each format, read back by the programs that train on them."""

import os
import subprocess
import sys
from collections import Counter

import datasets
import pytest

from entaug import EntaugError


@pytest.fixture
def expected(reference):
    return list(zip(reference.lines("zh"), reference.lines("en"), strict=True))


@pytest.fixture
def run(run, out, reference):
    """On a copy of the finished run, so that only the writing is done again."""
    subprocess.run(["cp", "-a", reference.path, out.path], check=True)
    return run


def load(kind, out, pattern):
    files = sorted(map(str, out.latest.glob(pattern)))
    return datasets.load_dataset(
        kind, data_files=files, split="train", cache_dir=str(out.path.parent / "cache")
    )


def test_datasets_reads_json_lines_chat_and_parquet(run, out, expected, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    run(format="jsonl")
    assert list(load("json", out, "train.jsonl")["translation"]) == [
        {"zh": zh, "en": en} for zh, en in expected
    ]

    run(format="chat", prompt="{x} Put {source} into {target_lang}.")
    assert list(load("json", out, "train.jsonl")["messages"]) == [
        [{"role": "user", "content": f"{{x}} Put {zh} into English."}, {"role": "assistant", "content": en}]
        for zh, en in expected
    ]

    result = run(format="Parquet", shards=True)
    rows = load("parquet", out, "train-*.parquet")
    assert list(zip(rows["source"], rows["target"], strict=True)) == expected
    assert sum(rows["synthetic"]) == result.synthetic.count() == len(expected) - 400


def test_opustrainer_reads_tsv_even_where_a_sentence_had_a_tab(run, out, expected, sample, tmp_path):
    (tmp_path / "tab.en").write_text("".join(f"{en}\n" for _, en in expected[:400]).replace(" ", "\t", 1))
    manifest = run(format="tsv", target=tmp_path / "tab.en").manifest
    assert any("tabs inside" in warning for warning in manifest["warnings"])
    (tmp_path / "plan.yml").write_text(
        f"datasets: {{clean: {out.latest}/train.tsv}}\nstages: [all]\nall: [clean 1.0, until clean 1]\n"
        "seed: 1\nnum_fields: 2\n"
    )
    line = [
        sys.executable,
        "-m",
        "opustrainer",
        "--config",
        tmp_path / "plan.yml",
        "--no-shuffle",
        "--sync",
        "cat",
    ]
    fed = subprocess.run(line, capture_output=True, text=True, check=True, env=os.environ).stdout.splitlines()
    assert fed[:400] == ["\t".join(pair) for pair in expected[:400]]
    assert set(fed) == set((out.latest / "train.tsv").read_text().splitlines())


def test_a_shuffle_is_seeded_and_keeps_every_pair_together(run, out, expected, monkeypatch):
    def shuffled(**settings):
        run(shuffle=True, **settings)
        return list(zip(*(side.decode().splitlines() for side in out.content()[:2]), strict=True))

    once = shuffled()
    assert Counter(once) == Counter(expected)
    real = set(expected[:400])
    assert 150 < sum(pair in real for pair in once[:400]) < 250
    monkeypatch.setattr("entaug.jobs.stages.mixing.BLOCK_LINES", 300)
    subprocess.run(["rm", "-r", out.path / "cache/shuffled"], check=True)
    assert shuffled(shards=True) == once
    assert len(list(out.latest.glob("train-*.zh"))) == 3


def test_a_share_of_the_originals_and_a_tag(run, out, expected):
    result = run(originals=0.25, synthetic_tag="<syn>")
    pairs, synthetic = list(zip(out.lines("zh"), out.lines("en"), strict=True)), expected[400:]
    assert pairs[100:] == [(f"<syn> {zh}", en) for zh, en in synthetic]
    rows = result.pairs.orderBy("line").collect()
    assert [(row.source, row.target) for row in rows] == pairs
    assert [expected[row.line - 1] for row in rows[:100]] == pairs[:100]
    assert result.manifest["counts"]["total"] == len(pairs)

    run(originals=0)
    assert list(zip(out.lines("zh"), out.lines("en"), strict=True)) == synthetic
    with pytest.raises(EntaugError, match="one of text, tsv"):
        run(format="xml")
