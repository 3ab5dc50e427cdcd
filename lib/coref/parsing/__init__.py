"""A sentence's words and their syntax."""
