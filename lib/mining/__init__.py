"""From a corpus to a dictionary: candidates, their translations, their tags."""
