"""A source document beside its translation: which words translate each mention."""
