import csv
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest

SAMPLE = Path(__file__).parents[2] / "examples" / "sample"


class Folder:
    """An output folder, read as a user's program would."""

    def __init__(self, path):
        self.path, self.latest = path, path / "latest"

    def lines(self, lang):
        return (self.latest / f"train.{lang}").read_bytes().decode().split("\n")[:-1]

    def entities(self):
        with (self.latest / "entities.tsv").open(encoding="utf-8", newline="") as file:
            return {
                row["target"]: row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            }

    def synthetic(self):
        return pq.read_table(self.latest / "synthetic").to_pylist()

    def content(self):
        """What must be the same, byte for byte. Shards are joined."""
        patterns = ("train*.zh", "train*.en", "entities.tsv")
        return [b"".join(file.read_bytes() for file in sorted(self.latest.glob(glob))) for glob in patterns]

    def snapshot(self):
        return {file: file.stat().st_mtime_ns for file in self.path.rglob("*") if file.is_file()}


@pytest.fixture(scope="session")
def sample():
    """The settings of a run on the bundled sample."""
    return {
        "source": str(SAMPLE / "sample.zh"),
        "target": str(SAMPLE / "sample.en"),
        "dictionary": str(SAMPLE / "dictionary.tsv"),
        "source_lang": "zh",
        "target_lang": "en",
        "budget": "1",
    }


@pytest.fixture(scope="session")
def sample_pairs(sample):
    sides = (Path(sample[side]).read_text(encoding="utf-8").splitlines() for side in ("source", "target"))
    return list(zip(*sides, strict=True))


@pytest.fixture
def out(tmp_path):
    return Folder(tmp_path / "out")


@pytest.fixture
def run(spark, sample, out):
    from entaug import augment

    return lambda pairs=None, **settings: augment(spark, pairs, **{**sample, "output": out.path, **settings})


@pytest.fixture(scope="session")
def reference(spark, sample, tmp_path_factory):
    """One run on the sample, which every other way of running must equal."""
    from entaug import augment

    folder = Folder(tmp_path_factory.mktemp("reference"))
    folder.result = augment(spark, output=folder.path, **sample)
    return folder


@pytest.fixture(scope="session")
def flags(sample):
    return lambda **settings: [
        f"--{name.replace('_', '-')}={value}" for name, value in {**sample, **settings}.items()
    ]


@pytest.fixture(scope="session")
def command(clean_environment):
    def run(*arguments, **environment):
        line = [sys.executable, "-m", "entaug", *map(str, arguments)]
        return subprocess.run(
            line, env=clean_environment | environment, capture_output=True, text=True, timeout=300
        )

    return run
