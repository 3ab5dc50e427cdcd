"""Commands about single names and lists of them. No Spark."""
