"""The floor: a Spark job that only copies a corpus through Python.

python -m benchmarks.floor SOURCE TARGET OUT
"""

import os
import sys

from pyspark.sql import SparkSession

if __name__ == "__main__":
    *sides, out = sys.argv[1:]
    os.environ["PYSPARK_PYTHON"] = sys.executable
    spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
    text = spark.read.option("lineSep", "\n").text(sides)
    text.mapInArrow(lambda rows: rows, "value string").write.mode("overwrite").text(out)
