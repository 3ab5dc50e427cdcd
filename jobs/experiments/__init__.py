"""Training models, translating with them, and experiments."""
