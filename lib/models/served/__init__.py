"""Models behind an OpenAI-compatible endpoint. They give translations, and no scores."""
