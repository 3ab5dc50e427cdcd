"""Characters and words, whatever the language."""
