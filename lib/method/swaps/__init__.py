"""Putting a name into another name's sentence without breaking it."""
