"""Correcting a translation, by post-editing and by re-ranking."""
