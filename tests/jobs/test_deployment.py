"""Where the job runs. Every server here is started by the test, on the loopback address."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pyspark
import pytest
import yaml

from entaug.conf.settings import Settings
from tests.models.tiny import save_tiny_model

ROOT = Path(__file__).parents[2]
SPARK = Path(pyspark.__file__).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, process):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def server(line, environment, port=None, **options):
    process = psutil.Popen(list(map(str, line)), env=environment, **options)
    try:
        if port:
            wait_for(lambda: listens(port), process)
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for one in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    one.kill()
        process.wait()


@pytest.fixture
def environment(clean_environment):
    own = {"SPARK_HOME": str(SPARK), "SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    return clean_environment | own | {"JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1"}  # Starts sooner.


@pytest.fixture
def wheel(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "out", "*.egg-info", "__pycache__")
    )
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source], check=True
    )
    shutil.rmtree(source)
    return next(tmp_path.glob("*.whl"))


@pytest.fixture
def python_without_entaug(tmp_path):
    """This environment's Python and libraries, less entaug itself."""
    (tmp_path / "site").mkdir()
    for item in Path(sysconfig.get_paths()["purelib"]).iterdir():
        if "entaug" not in item.name:
            (tmp_path / "site" / item.name).symlink_to(item)
    script = tmp_path / "python"
    script.write_text(
        f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{tmp_path}/site" exec "{sys.executable}" -S "$@"\n'
    )
    script.chmod(0o755)
    return script


def test_a_standalone_cluster_that_has_no_checkout_and_loses_an_executor(
    environment, wheel, python_without_entaug, flags, run, out, tmp_path
):
    model = save_tiny_model("marian", tmp_path / "model")
    run(model=model, precision="fp32")
    expected = out.content()
    shutil.rmtree(out.path)

    environment.pop("PYTHONPATH", None)
    environment |= {"PYSPARK_PYTHON": str(python_without_entaug), "HF_HUB_OFFLINE": "1"}
    assert subprocess.run(
        [python_without_entaug, "-c", "import entaug"], env=environment, cwd=tmp_path
    ).returncode
    port, daemon = free_port(), [SPARK / "bin/spark-class"]
    master = f"spark://127.0.0.1:{port}"
    with ExitStack() as servers:
        line = [*daemon, "org.apache.spark.deploy.master.Master", "--port", port, "--webui-port", 0]
        servers.enter_context(
            server(line, environment | {"SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"}, port)
        )
        line = [*daemon, "org.apache.spark.deploy.worker.Worker", master, "--cores", 1, "--webui-port", 0]
        workers = [
            servers.enter_context(server([*line, "-d", tmp_path / f"worker{n}"], environment)) for n in (1, 2)
        ]
        line = [SPARK / "bin/spark-submit", "--master", master, "--conf", "spark.ui.enabled=false"]
        line += [
            "--py-files",
            wheel.rename(tmp_path / "entaug.zip"),
            shutil.copy(ROOT / "jobs/augment.py", tmp_path),
        ]
        line += flags(output=out.path, model=model, precision="fp32")
        job = servers.enter_context(server(line, environment, cwd=tmp_path))

        wait_for(lambda: list(out.path.glob("cache/models/*/tokenizer_config.json")), job)
        wait_for(lambda: list(out.path.glob("cache/mentions/*.json")), job)
        shutil.rmtree(model)  # From here on, only the shipped copy can serve.
        executor = next(child for child in workers[0].children() if child.name() == "java")
        for process in (*executor.children(recursive=True), executor):
            process.kill()
        assert job.wait(300) == 0
    assert out.content() == expected


NOTEBOOK_HOST = """
import json, runpy, sys, types
from pyspark.sql import SparkSession

values, shown = json.loads(sys.argv[3]), []
widgets = types.SimpleNamespace(text=values.setdefault, get=values.__getitem__)
spark = SparkSession.builder.remote(sys.argv[2]).getOrCreate()
sides = (open(values.pop(side), encoding="utf-8").read().splitlines() for side in ("source", "target"))
rows = [(line, *pair) for line, pair in enumerate(zip(*sides))]
spark.createDataFrame(rows, "id long, zh string, en string").repartition(3).createTempView("bitext")
names = {"spark": spark, "dbutils": types.SimpleNamespace(widgets=widgets)}
names |= {"display": lambda frame: shown.append(frame.count()), "displayHTML": lambda page: shown.append(page[:99])}
runpy.run_path(sys.argv[1], names)
print(json.dumps(shown))
"""


def test_the_notebook_against_spark_connect(environment, clean_environment, sample, out, reference, tmp_path):
    if pyspark.__version__ < "4":
        pytest.skip("pyspark 3.5 does not ship the Connect server")
    port = free_port()
    line = [SPARK / "bin/spark-submit", "--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    for setting in (
        f"connect.grpc.binding.port={port}",
        "connect.grpc.binding.address=127.0.0.1",
        "ui.enabled=false",
    ):
        line += ["--conf", f"spark.{setting}"]
    values = json.dumps({**sample, "table": "bitext", "order_by": "id", "output": str(out.path)})
    with server([*line, "--master", "local[2]", "spark-internal"], environment, port, cwd=tmp_path):
        line = [
            sys.executable,
            "-c",
            NOTEBOOK_HOST,
            ROOT / "examples/notebook.py",
            f"sc://127.0.0.1:{port}",
            values,
        ]
        done = subprocess.run(line, env=clean_environment, stdout=subprocess.PIPE, check=True, timeout=300)
    page, entities, synthetic = json.loads(done.stdout)
    assert ("<!doctype html>" in page, entities, synthetic) == (True, 36, 50)
    assert out.content() == reference.content()


@pytest.mark.skipif(not shutil.which("weed"), reason="needs SeaweedFS, which conda-forge has")
def test_an_s3_store_for_input_and_output(command, flags, sample, reference, tmp_path):
    from pyarrow import fs

    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    line = [
        "weed",
        "server",
        "-s3",
        f"-dir={tmp_path}",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.volumeSizeLimitMB=16",
    ]
    line += [
        f"-{name}.port{kind}={free_port() if kind else port}"
        for name, port in ports.items()
        for kind in ("", ".grpc")
    ]
    endpoint = f"http://127.0.0.1:{ports['s3']}"
    keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"}
    keys |= {"AWS_ENDPOINT_URL": endpoint, "AWS_REGION": "us-east-1"}
    with pytest.MonkeyPatch.context() as patch, server(line, os.environ | keys, ports["s3"]):
        for name, value in keys.items():
            patch.setenv(name, value)
        store = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
        store.create_dir("bitext")
        for name in ("source", "target", "dictionary"):
            with store.open_output_stream(f"bitext/in/{name}.txt") as file:
                file.write(Path(sample[name]).read_bytes())

        def read(path):
            return store.open_input_file(f"bitext/out/{path}").read()

        files = {
            "source": "s3a://bitext/in/s*.txt",
            "target": "s3://bitext/in/target.txt",
            "dictionary": "s3://bitext/in/dictionary.txt",
        }
        for seed in (2, 1):
            done = command(
                "augment", *flags(output="s3://bitext/out", shards=True, keep=1, seed=seed, **files), **keys
            )
            assert done.returncode == 0, done.stderr
        manifest = json.loads(read("manifest.json"))
        train = [b"".join(map(read, manifest["train"][lang])) for lang in ("zh", "en")]
        assert [*train, read(f"{manifest['path']}/entities.tsv")] == reference.content()
        stored = [
            info.path
            for info in store.get_file_info(fs.FileSelector("bitext/out", recursive=True))
            if info.is_file
        ]
        assert sum("/shards/" in path for path in stored) == 2 * len(manifest["train"]["zh"])
        assert sum(path.endswith("report.html") for path in stored) == 1


def test_the_bundle_fits_the_models_that_databricks_generates_from_its_schema():
    jobs = pytest.importorskip("databricks.bundles.jobs")
    job = yaml.safe_load((ROOT / "conf/databricks.yml").read_text())["resources"]["jobs"]["refresh"]
    assert [task.python_wheel_task.parameters[0] for task in jobs.Job.from_dict(job).tasks] == [
        "prepare",
        "score",
        "augment",
    ]
    job["job_clusters"][0]["new_cluster"]["no_such_key"] = 1
    with pytest.raises(ValueError, match="no_such_key"):
        jobs.Job.from_dict(job)


def test_the_example_settings_are_valid():
    assert Settings.read({"config": ROOT / "examples/nightly.yaml"}).max_shrink == 0.05
