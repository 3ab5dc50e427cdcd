"""Turning what went wrong, here or on an executor, into the one line that users see."""

from collections.abc import Iterator
from contextlib import contextmanager

from entaug.conf.declaring import SettingsError
from entaug.lib.errors import EntaugError, first_line, raised_remotely


@contextmanager
def plain_errors() -> Iterator[None]:
    """Anything else is a fault of entaug's or of the cluster's, and keeps its traceback."""
    try:
        yield
    except EntaugError:
        raise
    except (SettingsError, OSError) as error:
        raise EntaugError(first_line(error)) from error
    except Exception as error:
        if ours := raised_remotely(error):
            raise ours from None
        if "No module named 'entaug'" in str(error):
            raise EntaugError(
                "The executors lack entaug. Install it there, or ship it with --archives."
            ) from None
        if "No space left on device" in str(error):
            raise EntaugError(
                "Spark's scratch disk is full. Free some space, or set SPARK_LOCAL_DIRS."
            ) from None
        if "UDF_PYSPARK_USER_CODE_ERROR.MEMORY_LIMIT" in str(error):
            raise EntaugError(
                "A task passed Databricks' memory limit for Python, which is 1 GB on serverless compute. Run on "
                "dedicated compute, or with a --dictionary that has tags, and without --mine or --model."
            ) from error
        raise
