"""The main job, from the command line to the published files, once on each remote store."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

import entaug
from entaug.lib.storage.cache import digests_here
from entaug.lib.storage.location import Location
from entaug.lib.storage.versions import ENTITIES, Output
from tests.jobs.conftest import SAMPLE
from tests.stores import programs
from tests.stores.conftest import ROOTS, new_folder

# One Spark for all the commands, since starting it takes longer than a job on the sample.
COMMANDS = """
import json, sys
from entaug.jobs.cli import main
from entaug.jobs.runtime.session import session

with session("local[1]"):
    for flags in json.loads(sys.argv[1]):
        main(["augment", "--source-lang=zh", "--target-lang=en", "--budget=1", *flags])
"""


def job_in(folder):
    """Puts the sample there, in subfolders and partly compressed. Returns the flags that read it."""
    for lang in ("zh", "en"):
        lines = (SAMPLE / f"sample.{lang}").read_bytes().splitlines(keepends=True)
        (folder / lang / "2025/news").write(b"".join(lines[:300]))
        (folder / lang / "2026/news.gz").write(gzip.compress(b"".join(lines[300:])))
    (folder / "names.tsv").write((SAMPLE / "dictionary.tsv").read_bytes())
    paths = {"source": "z*", "target": "en", "dictionary": "names.tsv", "output": "out"}
    return [*(f"--{name}={folder / path}" for name, path in paths.items()), "--shards", "--keep=1"]


def content(folder):
    manifest = Output(out := folder / "out").current()
    assert len(Output(out).intact(manifest, digests_here)) == len(manifest["files"])
    assert list((out / "cache/swaps").files())
    train = [b"".join((out / path).read() for path in paths) for paths in manifest["train"].values()]
    return [*train, (out / manifest["path"] / ENTITIES).read()]


@pytest.fixture(scope="module")
def run(stores, clean_environment):
    def run(python, *commands, **variables):
        line = [python, "-c", COMMANDS, json.dumps(commands)]
        done = subprocess.run(
            line, env=clean_environment | stores | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr

    return run


@pytest.fixture(scope="module")
def folders(run, tmp_path_factory):
    folders = {"disk": Location.of(tmp_path_factory.mktemp("disk"))} | {one: new_folder(one) for one in ROOTS}
    run(sys.executable, *map(job_in, folders.values()))
    return folders


@pytest.mark.parametrize("name", ROOTS)
def test_a_store_gives_what_a_disk_gives(folders, name):
    assert content(folders[name]) == content(folders["disk"])
    assert content(folders[name])[1].startswith((SAMPLE / "sample.en").read_bytes())


def test_the_oldest_libraries_give_the_same_and_can_mine(run, folders, tmp_path):
    """On Azure, for which that pyarrow has no client of its own."""
    (tmp_path / "entaug").symlink_to(Path(entaug.__file__).parent)
    folder = new_folder("azure")
    mining = [f"--source={SAMPLE}/sample.zh", f"--target={SAMPLE}/sample.en", "--tagger=builtin"]
    mining += [f"--output={tmp_path}/mined"]
    run(programs.oldest_python(), job_in(folder), mining, PYTHONPATH=str(tmp_path), **programs.oldest_java())
    assert content(folder) == content(folders["disk"])
    assert "中国\tChina\tLOC" in (tmp_path / "mined/latest" / ENTITIES).read_text(encoding="utf-8")
