"""Translating with a served model and a glossary: the command, the Python class, and Spark."""
