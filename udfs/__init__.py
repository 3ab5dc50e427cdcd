"""What runs on the executors: Spark's wrappers of lib, their schemas, and once-per-worker loading."""
