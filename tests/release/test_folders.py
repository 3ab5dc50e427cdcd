"""Today's code over what commits b5afbac (format-1) and d2cb663 (release-0.2) stored."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from entaug import augment
from tests.jobs.conftest import Folder

SETTINGS = {"source": "sample.zh", "target": "sample.en", "dictionary": "dictionary.tsv", "output": "out"}
SETTINGS |= {"source_lang": "zh", "target_lang": "en", "budget": 1}


@pytest.fixture(params=["format-1", "release-0.2"])
def release(request, tmp_path, monkeypatch):
    """Its folders are in the working directory."""
    with tarfile.open(Path(__file__).parent / f"{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return request.param


def contents(*folders):
    return {
        file: file.read_bytes() for folder in folders for file in Path(folder).rglob("*") if file.is_file()
    }


def test_an_upgrade_computes_everything_again_and_leaves_the_old_versions_whole(spark, release):
    out = Path("out")
    old, before = json.loads((out / "manifest.json").read_bytes()), contents(out / "versions", out / "shards")
    originals = Folder(out).lines("en")[:400]
    for file in (out / "cache").rglob("*.parquet"):
        file.unlink()  # The version's synthetic/ may be a hard link to it.
        file.write_bytes(b"A stale stage, which would stop the run if it were read.")

    new = augment(spark, **SETTINGS).manifest
    assert new["changes"]["since"] == old["version"]
    assert not new["changes"]["settings"].keys() & SETTINGS.keys()
    assert not new["changes"]["lists"].keys() & {"entities_added", "entities_removed"}
    assert new["work"] == {"pairs_scanned": 400}
    assert new["counts"]["mentions"] == old["counts"]["mentions"]
    assert Folder(out).lines("en")[:400] == originals
    assert old.keys() - {"names"} <= new.keys()
    assert before.items() <= contents(out / "versions", out / "shards").items()

    assert augment(spark, **SETTINGS).manifest == new
    augment(spark, **SETTINGS, shards=True, keep=1)
    assert len(list((out / "versions").iterdir())) == 1
    assert not [data for data in contents(out / "cache").values() if data.startswith(b"A stale")]


@pytest.mark.parametrize("release", ["release-0.2"], indirect=True)
def test_a_row_that_was_deleted_from_an_old_missed_list_is_rejected(spark, release):
    missed = Path("out/latest/missed.tsv")
    header, deleted, *rest = missed.read_text(encoding="utf-8").splitlines(keepends=True)
    missed.write_text("".join([header, *rest]), encoding="utf-8")
    changes = augment(spark, **SETTINGS | {"budget": 0}).manifest["changes"]
    assert changes["lists"]["entities_removed"]["first"] == [" → ".join(deleted.split("\t")[:2])]


def test_an_old_version_is_previewed_and_not_touched(release, entaug):
    before = contents("out")
    said = entaug("preview", "--output=out", "--name=World Health Organization")
    assert said.startswith("世界卫生组织 → World Health Organization (ORG)\n7 mentions")
    assert "in place of" in said
    assert contents("out") == before


@pytest.mark.parametrize("release", ["release-0.2"], indirect=True)
@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("out/manifest.json", ["preview", "--output=out", "--name=China"]),
        ("model/model.json", ["translate", "--model=model", "--source=test.zh"]),
    ],
)
def test_a_later_format_is_refused(release, refusal, file, command):
    Path(file).write_text(Path(file).read_text().replace('"format_version": 1', '"format_version": 99'))
    assert "in format 99, from a later entaug" in refusal(*command)


def test_a_copy_of_an_old_version_is_no_corpus(release, refusal):
    shutil.copytree("out/latest", "copy")
    flags = ["--source=copy/train.zh", "--target=copy/train.en", "--source-lang=zh", "--target-lang=en"]
    assert "written by an earlier run" in refusal("augment", *flags, "--output=new")


def test_an_old_split_is_scored_with_an_old_entity_table(release, entaug):
    flags = ["--holdout=split", "--hypothesis=split/test.en", "--dictionary=out/latest/entities.tsv"]
    result = entaug("evaluate", *flags, "--target-lang=en", "--json")
    assert (result["accuracy"], result["bleu"]) == (100, 100)
    assert result["systems"][0]["accuracy_groups"][-1]["names"] == result["segments"] / 5


def test_an_old_model_translates_and_scores(spark, release, entaug, write):
    before = contents("model")
    entaug(
        "translate",
        "--model=model",
        f"--source={write('in.zh', '谢谢', '布什访问了墨西哥。')}",
        "--output=in.en",
    )
    assert Path("in.en").read_text() == "Thanks\nBush visited.\n"  # As with the code that trained it.
    scored = augment(spark, **SETTINGS | {"budget": 0}, model="model")
    assert scored.manifest["work"]["names_scored"] == 36
    assert contents("model") == before
