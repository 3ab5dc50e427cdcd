"""Parallel corpora and translation memories. Some of these formats can hold a glossary or a test set too."""
