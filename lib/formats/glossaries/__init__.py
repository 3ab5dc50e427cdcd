"""Glossaries, term bases and gazetteers."""
