"""Finding the mentions of a parsed sentence, in each language."""
