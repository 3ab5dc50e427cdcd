"""Translating a document as a document: an entity keeps its gender and its word from sentence to sentence."""
