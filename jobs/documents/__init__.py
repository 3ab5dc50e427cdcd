"""The coref commands."""
