"""Coreference-aware translation from Spanish to English, after Miculicich and Popescu-Belis."""
