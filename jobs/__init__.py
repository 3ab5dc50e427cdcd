"""DataFrame stages and entry points."""
