"""The pages that a run leaves for people to read."""
