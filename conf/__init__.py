"""The typed settings, presets and Spark profiles."""
