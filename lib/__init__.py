"""The method, on plain values and Arrow arrays. Nothing here imports pyspark."""
