"""The Spark session of a command: the one that is there, or a quiet new one."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import resources

from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from entaug.lib.errors import EntaugError, first_line

# For a session on this machine. On a cluster, the profiles in conf/ apply.
_LOCAL = {
    "spark.ui.enabled": "false",
    "spark.driver.memory": "2g",
    "spark.driver.host": "127.0.0.1",  # Whatever a VPN or a wrong host name says.
    "spark.sql.shuffle.partitions": str(4 * (os.cpu_count() or 1)),
}
# Java does little here but move rows, and its optimizing compiler would take the cores from Python.
# Those rows die young, and would fill a third of the heap.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseParallelGC -XX:MaxNewSize=256m"
_ALWAYS = {"spark.ui.showConsoleProgress": "false", "spark.sql.execution.arrow.pyspark.enabled": "true"}


@contextmanager
def session(master: str) -> Iterator[SparkSession]:
    if active := SparkSession.getActiveSession():
        yield active
    elif "DATABRICKS_RUNTIME_VERSION" in os.environ:
        yield SparkSession.builder.getOrCreate()  # The platform's. Stopping it would fail the task.
    else:
        spark = _start(master)
        try:
            yield spark
        finally:
            spark.stop()


def _start(master: str) -> SparkSession:
    if master.startswith("sc://") or (not master and "SPARK_REMOTE" in os.environ):
        return (SparkSession.builder.remote(master) if master else SparkSession.builder).getOrCreate()
    builder = SparkSession.builder.appName("entaug").config(map=dict(_ALWAYS))
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        # Under spark-submit, Java already runs and has its settings.
        builder = builder.config("spark.log.level", _submitted_log_level())
        return (builder.master(master) if master else builder).getOrCreate()

    _check_java()
    master, java = master or "local[*]", ""
    if master.partition("[")[0] in ("local", "local-cluster"):
        os.environ["PYSPARK_PYTHON"] = sys.executable  # Any other lacks entaug.
        builder = builder.config(map=dict(_LOCAL))
        java = QUICK_JAVA
    log4j = resources.files("entaug.conf") / "log4j2.properties"
    builder = builder.master(master).config(
        "spark.driver.defaultJavaOptions", f'{java} "-Dlog4j2.configurationFile={log4j}"'
    )
    with _java_output_aside() as said:
        try:
            return builder.getOrCreate()
        except Exception as error:  # Py4J's and PySpark's errors share no class.
            cause = next(
                (line for line in said() if "Error" in line or "Exception" in line), first_line(error)
            )
            raise EntaugError(
                f"Spark did not start. It needs Java 17 or 21, and a valid --master: {cause}"
            ) from error


def _submitted_log_level() -> str:
    """The user's, or else WARN: Spark's own INFO would bury the progress, and OFF a cluster's faults."""
    java = launch_gateway()  # Under spark-submit, this only connects.
    try:
        return str(java.jvm.System.getProperty("spark.log.level", "WARN"))
    finally:
        java.close()


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=os.path.join(home, "bin") if home else None):
        where = f"in JAVA_HOME ({home})" if home else "on PATH"
        raise EntaugError(
            f"Java was not found {where}. Spark needs Java 17 or 21: install it, or set JAVA_HOME."
        )


@contextmanager
def _java_output_aside() -> Iterator[Callable[[], list[str]]]:
    """Java inherits standard error as it starts, and its Python workers from Java. Give them a file."""
    path = os.environ.get("ENTAUG_SPARK_LOG")
    with open(path, "w+b") if path else tempfile.TemporaryFile() as log:

        def said() -> list[str]:
            log.seek(0)
            return log.read().decode(errors="replace").splitlines()

        sys.stderr.flush()
        own = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield said
        finally:
            os.dup2(own, 2)
            os.close(own)
