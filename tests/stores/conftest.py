"""The stores. Each listens on loopback, and its client is given the address and the keys outright."""

import base64
import os
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack, nullcontext
from pathlib import Path

import pytest
from azure.storage.blob import ContainerClient
from pyarrow import fs

from entaug.lib.storage.location import Location
from entaug.lib.storage.stores import store_at
from tests.servers import free_port, listens, server, wait_for
from tests.stores import programs
from tests.stores.volume import as_a_volume

ROOTS = {
    "gcs": "gs://bitext",
    "azure": "abfss://bitext@entaug.dfs.core.windows.net",
    "hdfs": "hdfs://",
    "s3": "s3://bitext",  # Last, since SeaweedFS stores nothing in its first 15 seconds.
}


def seaweedfs(folder):
    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    line = [*programs.weed(), "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"]
    line += [
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=64",
        "-volume.max=50",
        "-s3.port.iceberg=0",
    ]
    for name, port in ports.items():
        line += [f"-{name}.port={port}", f"-{name}.port.grpc={free_port()}"]
    variables = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_REGION": "us-east-1"}
    variables |= {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3']}", "AWS_EC2_METADATA_DISABLED": "true"}
    variables["AWS_ENDPOINT_URL_S3"] = variables["AWS_ENDPOINT_URL"]  # The user's own would win over that.
    variables |= dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1")
    return line, ports["s3"], variables


def gcs_emulator(folder):
    line = [sys.executable, "-m", "gcp_storage_emulator", "start", "--in-memory", "--quiet"]
    line += ["--default-bucket=bitext", "--host=127.0.0.1", f"--port={(port := free_port())}"]
    return line, port, {"STORAGE_EMULATOR_HOST": f"http://127.0.0.1:{port}"}


def azurite(folder):
    port, key = free_port(), base64.b64encode(b"a key for the tests").decode()
    line = [*programs.azurite(), "--blobHost", "127.0.0.1", "--blobPort", port, "--inMemoryPersistence"]
    line += ["--disableTelemetry", "--skipApiVersionCheck", "--silent"]
    connection = f"AccountName=entaug;AccountKey={key};BlobEndpoint=http://127.0.0.1:{port}/entaug"
    return line, port, {"AZURITE_ACCOUNTS": f"entaug:{key}", "AZURE_STORAGE_CONNECTION_STRING": connection}


def hdfs_stand_in(folder):
    source = Path(__file__).with_name("libhdfs.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", folder / "libhdfs.so", source], check=True)
    (folder / "hdfs").mkdir()
    # Arrow loads Java's library first, though the stand-in never calls it.
    java = os.environ.get("JAVA_HOME") or str(Path(shutil.which("java")).resolve().parents[1])
    return {"ARROW_LIBHDFS_DIR": str(folder), "STAND_IN_HDFS": str(folder / "hdfs"), "JAVA_HOME": java}


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """Starts them all, and returns the variables that lead a client to them. They are set here too."""
    folder = tmp_path_factory.mktemp("stores")
    servers = [describe(folder) for describe in (seaweedfs, gcs_emulator, azurite)]
    variables = hdfs_stand_in(folder) | {name: value for *_, own in servers for name, value in own.items()}
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        for name, value in variables.items():
            patch.setenv(name, value)
        log = stack.enter_context((folder / "log").open("w"))
        running = {
            port: stack.enter_context(server(line, os.environ, cwd=folder, stdout=log, stderr=log))
            for line, port, _ in servers
        }
        for port, process in running.items():
            wait_for(lambda port=port: listens(port), process)
        stack.callback(store_at.cache_clear)
        s3 = fs.S3FileSystem(
            endpoint_override=variables["AWS_ENDPOINT_URL"], region="us-east-1", allow_bucket_creation=True
        )
        s3.create_dir("bitext")
        connection = variables["AZURE_STORAGE_CONNECTION_STRING"]
        ContainerClient.from_connection_string(connection, "bitext").create_container()
        yield variables


def new_folder(store):
    return Location.of(f"{ROOTS[store]}/{uuid.uuid4().hex[:8]}")


@pytest.fixture(scope="module", params=["disk", "volume", *ROOTS])
def store(request, stores):
    return request.param


@pytest.fixture
def place(store, tmp_path):
    """A folder that does not exist yet, on each store in turn."""
    with as_a_volume(tmp_path) if store == "volume" else nullcontext():
        yield new_folder(store) if store in ROOTS else Location.of(tmp_path / "place")
