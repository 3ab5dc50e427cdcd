"""What is done again after a change to entaug's own code."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT

# Prints the key that each of those modules would give one and the same stage.
KEYS = """
import sys
from entaug.lib.storage.cache import stage_key
for module in sys.argv[1:]:
    print(eval("stage_key(1)", {"__name__": f"entaug.{module}", "stage_key": stage_key}))
"""
# A driver under which a file is upgraded, before its executors start.
UPGRADED = """
import sys
from entaug.jobs.cli import main
from entaug.lib.storage.revision import code_revision
code_revision()
with open(sys.argv[1], "a") as file:
    file.write("# Newer.")
sys.exit(main(sys.argv[2:]))
"""
STAGES = {
    "mining": "jobs.stages.mining",
    "mentions": "udfs.mentions",
    "misses": "jobs.stages.misses",
    "swaps": "jobs.stages.swaps",
}


@pytest.fixture
def site(tmp_path):
    """A copy of the code, laid out as a wheel is."""
    ignored = shutil.ignore_patterns("__pycache__", "public")
    package = shutil.copytree(ROOT / "jobs/public", tmp_path / "site/entaug", ignore=ignored)
    for folder in ("conf", "jobs", "lib", "udfs"):
        shutil.copytree(ROOT / folder, package / folder, ignore=ignored)
    return package.parent


def change(site, name, addition="\n"):
    file = site / "entaug" / name
    file.write_bytes(file.read_bytes() + addition.encode())


def keys(site=None):
    environment = os.environ | ({"PYTHONPATH": str(site)} if site else {})
    printed = subprocess.check_output([sys.executable, "-c", KEYS, *STAGES.values()], env=environment)
    return dict(zip(STAGES, printed.split(), strict=True))


@pytest.fixture(scope="module")
def installed():
    return keys()


@pytest.mark.parametrize(
    ("files", "repeated"),
    [
        (["lib/report/page.css", "lib/translating/lines.py", "lib/version.py"], []),
        (["lib/translating/verdicts.py"], ["misses"]),
        (["lib/method/swaps/draws.py"], ["swaps"]),
        (["udfs/diversity.py"], STAGES),
        (["lib/mining/weights.json"], STAGES),
        (["lib/models/hmm.py"], STAGES),  # Nothing imports this one, nor the next: a table names them.
        (["lib/storage/stores/hdfs.py"], STAGES),
    ],
)
def test_a_change_repeats_the_stages_that_depend_on_it(site, installed, files, repeated):
    for file in files:
        change(site, file)
    assert [stage for stage, key in keys(site).items() if key != installed[stage]] == list(repeated)


def test_a_zip_with_other_line_ends_has_the_same_keys(site, installed):
    file = site / "entaug/udfs/mining.py"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert keys(shutil.make_archive(site, "zip", site)) == installed


def test_executors_with_other_code_compute_nothing(site, clean_environment, flags, out):
    line = [sys.executable, "-c", UPGRADED, site / "entaug/lib/method/swaps/draws.py", "augment"]
    done = subprocess.run(
        [*line, *flags(output=out.path)],
        env=clean_environment | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert done.returncode
    assert "An executor has another entaug than the driver" in done.stderr
    assert not list(out.path.rglob("*.parquet"))


def test_a_new_report_makes_a_new_version_from_the_old_stages(site, command, flags, reference, out):
    shutil.copytree(reference.path, out.path, symlinks=True)
    stages = sorted((out.path / "cache").rglob("*.json"))
    change(site, "lib/report/page.css", "h1 { color: teal }")
    done = command("augment", *flags(output=out.path, keep=1), "--json", PYTHONPATH=str(site))
    assert json.loads(done.stdout)["is_new"], done.stderr
    assert "h1 { color: teal }" in (out.latest / "report.html").read_text(encoding="utf-8")
    assert sorted((out.path / "cache").rglob("*.json")) == stages
    assert out.content() == reference.content()
