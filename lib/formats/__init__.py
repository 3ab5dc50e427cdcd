"""A file for each format that is read or written, whichever command uses it."""
