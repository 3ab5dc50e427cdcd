import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from entaug.jobs.cli import main

ROOT = Path(__file__).parents[1]
SLOW_FIXTURES = {"spark", "clean_environment", "fairseq", "tiny", "data"}

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def spark():
    from pyspark.sql import SparkSession

    from entaug.jobs.runtime.session import QUICK_JAVA

    os.environ["PYSPARK_PYTHON"] = sys.executable
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.shuffle.partitions", "3")  # One partition would hide faults of order.
        .config("spark.driver.defaultJavaOptions", QUICK_JAVA)
        .getOrCreate()
    )
    session.sparkContext.setLogLevel("OFF")
    yield session
    session.stop()


@pytest.fixture(scope="session")
def clean_environment():
    """Without what this process's own Spark session has put there."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("PYSPARK_", "SPARK_"))}


@pytest.fixture(scope="session")
def data():
    """The public data, which lies beside the checkout where it is present."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        file = tmp_path / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return file

    return write


@pytest.fixture
def entaug(capsys):
    """Runs a command. Returns what it printed, read as JSON if it was asked for."""

    def run(*arguments):
        main([*map(str, arguments)])
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


@pytest.fixture
def refusal(capsys):
    """Runs a command that must fail. Returns its one line."""

    def run(*arguments):
        with pytest.raises(SystemExit, match="1"):
            main([*map(str, arguments)])
        printed = capsys.readouterr()
        assert not printed.out
        return printed.err.splitlines()[-1]

    return run


def pytest_collection_modifyitems(items):
    """`tests/run.sh --quick` leaves out what needs Spark, a server, fairseq or a download."""
    for item in items:
        if SLOW_FIXTURES & set(item.fixturenames) or item.get_closest_marker("download"):
            item.add_marker("slow")
    # The files without such tests come last, so that no worker is left alone with a long one.
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)
