"""Reruns: reuse, guards, pruning, and faults on the way."""

import gzip
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from entaug import EntaugError
from entaug.lib.storage.stores import store_at
from tests.jobs.conftest import Folder


@pytest.fixture
def shards(tmp_path, sample_pairs):
    """Writes one shard of the sample, and returns the settings that read them all."""

    def write(number, pairs=None):
        pairs = pairs or sample_pairs[100 * number : 100 * (number + 1)]
        for side, lang in enumerate(("zh", "en")):
            data = "".join(pair[side] + "\n" for pair in pairs).encode()
            (tmp_path / lang).mkdir(exist_ok=True)
            (tmp_path / lang / (f"{number}.gz" if number == 1 else f"{number}")).write_bytes(
                gzip.compress(data) if number == 1 else data
            )
        return {"source": tmp_path / "zh", "target": tmp_path / "en", "shards": True}

    return write


def test_a_refresh_scans_only_what_is_new_and_equals_a_run_from_nothing(
    run, out, reference, shards, sample_pairs, tmp_path
):
    for number in range(3):
        settings = shards(number)
    first = run(**settings).manifest
    first_shard = (out.latest / "train-00000.zh").stat().st_ino

    shards(3)
    result = run(**settings)
    assert result.manifest["work"] == {"pairs_scanned": 100}
    assert out.content() == reference.content()
    assert (out.latest / "train-00000.zh").stat().st_ino == first_shard
    assert result.manifest["train"]["zh"][:3] == first["train"]["zh"][:3]
    assert result.manifest["changes"]["counts"]["pairs"] == [300, 400]
    assert "Files added: 2" in result.report

    before = out.snapshot()
    assert run(**settings).manifest == result.manifest
    assert out.snapshot() == before

    assert run(n=10, **settings).manifest["work"] == {}

    # The same size and time, but other text.
    file = tmp_path / "en" / "0"
    stat = file.stat()
    file.write_bytes(file.read_bytes().replace(b"China", b"Chile"))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    for lang in ("zh", "en"):
        (tmp_path / lang / "2").unlink()
    assert run(keep=1, max_shrink=None, **settings).manifest["work"] == {"pairs_scanned": 100}
    assert len(list((out.path / "versions").iterdir())) == 1
    assert len(list((out.path / "shards").iterdir())) == len(list(out.latest.glob("train-*")))
    fresh = Folder(tmp_path / "fresh")
    run(output=fresh.path, **settings)
    assert out.content() == fresh.content()


def test_a_grown_dictionary_equals_a_run_from_nothing(run, out, reference, sample, tmp_path):
    # The longer names are the new ones, and a name that hid mentions goes.
    rows = Path(sample["dictionary"]).read_text(encoding="utf-8").splitlines()
    fewer = [row for row in rows if "Times" not in row and "Indonesia" not in row] + [
        "在北京\tin Beijing\tLOC"
    ]
    (tmp_path / "names").write_text("\n".join(fewer), encoding="utf-8")
    run(dictionary=tmp_path / "names")
    manifest = run().manifest
    assert manifest["work"] == {"pairs_searched_for_changed_names": 400}
    assert manifest["changes"]["lists"]["entities_removed"]["first"] == ["在北京 → in Beijing"]
    assert out.content() == reference.content()


@pytest.fixture
def stored(reference, out):
    """An output folder that has been moved."""
    shutil.copytree(reference.path, out.path, symlinks=True)
    return out


def test_the_guard_keeps_the_last_version(run, stored, reference, shards, tmp_path):
    (tmp_path / "names").write_text("中国\tChina\tLOC\n", encoding="utf-8")
    with pytest.raises(EntaugError, match=r"corpus shrank from 400 to 100 pairs.*--max-shrink none"):
        run(**shards(0))
    with pytest.raises(EntaugError, match="dictionary shrank from 36 to 1 entities"):
        run(dictionary=tmp_path / "names")
    with pytest.raises(EntaugError, match=r"corpus shrank from 400 to \d+ usable pairs"):
        run(exclude=[tmp_path / "zh/0"])
    assert stored.content() == reference.content()


def test_pruning_deletes_nothing_of_the_users(run, stored):
    old = stored.latest.resolve()
    own = [
        old / "train.bpe.zh",
        stored.path / "cache/swaps/notes.txt",
        stored.path / "versions/mine/train.zh",
        old / "entities.tsv",
    ]
    for file in own:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    swaps = set((stored.path / "cache/swaps").iterdir())
    run(seed=2, keep=1)
    assert all(file.read_text() == "mine" for file in own)
    assert {file.name for file in old.iterdir()} == {"train.bpe.zh", "entities.tsv"}
    assert swaps & set((stored.path / "cache/swaps").iterdir()) == {own[1]}


def test_a_damaged_version_is_written_again(run, stored, reference):
    (stored.latest / "train.en").write_text("cut short")
    assert run().manifest["work"] == {}
    assert stored.content() == reference.content()


def test_a_shard_that_was_shuffled_in_place_is_not_shared_again(run, out, reference):
    run(shards=True)
    shard = out.latest / "train-00000.en"
    shard.write_bytes(b"".join(reversed(shard.read_bytes().splitlines(keepends=True))))
    run(shards=True)
    assert out.content() == reference.content()

    shard.unlink()  # As `sed -i` does, before it puts another file in its place.
    shard.write_text("One line\n")
    run(shards=True)
    assert out.content() == reference.content()


def test_filtering_synthetic_in_place_does_not_reach_the_next_version(run, out, reference):
    run()
    for part in (out.latest / "synthetic").iterdir():
        pq.write_table(pq.read_table(part).slice(1), part)
    assert run().manifest["work"] == {}
    assert (out.content(), out.synthetic()) == (reference.content(), reference.synthetic())


def flip(file):
    """One bit, with the same size and time."""
    stat, data = file.stat(), bytearray(file.read_bytes())
    data[len(data) // 3] ^= 1
    file.write_bytes(data)
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_a_flipped_bit_in_the_cache_or_the_output_is_never_published(run, out, reference, shards):
    for number in range(4):
        settings = shards(number)
    run(**settings)
    for pattern in ("*.parquet", "*.txt", "*.json"):
        for file in (out.path / "cache").glob(f"*/{pattern}"):
            flip(file)
        flip(out.latest / "train-00000.en")
        run(**settings)
        assert out.content() == reference.content()


def test_a_version_is_on_the_disk_before_it_is_current(run, out, monkeypatch):
    flushed, fsync = set(), os.fsync

    def noted(descriptor):
        if not (out.path / "manifest.json").exists():
            flushed.add(os.fstat(descriptor).st_ino)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", noted)
    run()
    assert {one.stat().st_ino for one in (out.latest, *out.latest.rglob("*"))} <= flushed


def test_cut_cache_files_are_computed_again(run, out, reference, shards):
    for number in range(4):
        settings = shards(number)
    run(**settings)
    for pattern in ("*.json", "*.[pt]*"):
        for file in (out.path / "cache").glob(f"*/{pattern}"):
            os.truncate(file, file.stat().st_size // 2)
        (out.latest / "report.html").unlink()
        assert run(**settings).manifest["work"] == {"pairs_scanned": 400}
        assert out.content() == reference.content()


def test_a_rerun_returns_the_entities_that_it_used_and_keeps_the_edits(run, stored, reference):
    (stored.latest / "entities.tsv").write_text(edited := "source\ttarget\n月球\tMoon\n", encoding="utf-8")
    assert run().entities.collect() == reference.result.entities.collect()
    assert (stored.latest / "entities.tsv").read_text(encoding="utf-8") == edited


def test_a_run_does_not_read_its_own_output(run, stored, spark, tmp_path):
    (tmp_path / "link").symlink_to(stored.path)
    before = stored.snapshot()
    for folder in (stored.latest, tmp_path / "link/latest"):
        with pytest.raises(EntaugError, match=r"train.zh was written by an earlier run"):
            run(source=folder / "train.zh", target=folder / "train.en")
    with pytest.raises(EntaugError, match="written by an earlier run"):
        run(source="", target="", input=stored.path)
    with pytest.raises(EntaugError, match=r"The DataFrame reads .*synthetic"):
        run(spark.read.parquet(str(stored.latest / "synthetic")), source="", target="")
    assert stored.snapshot() == before


def test_a_copy_of_the_output_is_not_read_either(run, reference, sample, tmp_path):
    copy = shutil.copytree(reference.latest, tmp_path / "copy")
    for lang in ("zh", "en"):
        shutil.copy(copy / f"train.{lang}", copy / f"corpus.{lang}")
    for name in ("train", "corpus"):
        with pytest.raises(EntaugError, match="was written by an earlier run"):
            run(source=copy / f"{name}.zh", target=copy / f"{name}.en")
    for frame in (reference.result.pairs, reference.result.pairs.toPandas(), reference.result.synthetic):
        with pytest.raises(EntaugError, match="pile up"):
            run(frame, source="", target="")
    real = reference.result.pairs.where("not synthetic")
    assert run(real, source="", target="").manifest["counts"]["pairs"] == 400


def test_a_file_too_large_for_the_store_is_refused_before_the_work(run, out, sample, monkeypatch):
    monkeypatch.setattr(store_at(""), "largest_file", Path(sample["target"]).stat().st_size - 1)
    with pytest.raises(EntaugError, match="Pass --shards"):
        run()
    assert not out.path.exists()
    assert run(shards=True).manifest["counts"]["pairs"] == 400


def test_two_runs_into_one_folder(run, out, reference):
    with ThreadPoolExecutor(2) as threads:
        manifests = [result.manifest for result in threads.map(lambda _: run(keep=1), range(2))]
    current = json.loads((out.path / "manifest.json").read_text())
    assert current in manifests
    assert out.latest.resolve().name == current["version"]
    assert out.content() == reference.content()


def test_a_full_disk_leaves_the_last_version(run, out, reference):
    out.path.mkdir()
    if (
        not shutil.which("mount")
        or subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", out.path], capture_output=True
        ).returncode
    ):
        pytest.skip("needs the right to mount a small disk")
    try:
        shutil.copytree(reference.path, out.path, symlinks=True, dirs_exist_ok=True)
        # Room for the stages, but not for the version.
        (out.path / "filler").write_bytes(bytes(shutil.disk_usage(out.path).free - 130_000))
        with pytest.raises(EntaugError, match=r"Cannot write .*/versions/.*No space left"):
            run(seed=2)
        assert out.content() == reference.content()
        assert len(list((out.path / "versions").glob("*/train.*"))) == 2
    finally:
        subprocess.run(["umount", "--lazy", out.path], check=True)


def test_someone_elses_folder_is_refused(run, out):
    out.path.mkdir()
    (out.path / "manifest.json").write_text('{"name": "my project"}')
    with pytest.raises(EntaugError, match="is not entaug's"):
        run()
    assert [file.name for file in out.path.iterdir()] == ["manifest.json"]


def test_more_shards_than_one_task_totals(run, out, reference, shards, sample_pairs):
    for number in range(25):
        settings = shards(10 + number, sample_pairs[16 * number : 16 * (number + 1)])
    run(**settings)
    assert len(list((out.path / "cache/contexts").glob("*.parquet"))) > 1
    assert out.content() == reference.content()
